//! Stencils: a board's exact spelling, with holes where the cells are.
//!
//! ```text
//! text     [[0, 3], [2, 1]]
//! stencil  [[#, #], [#, #]]      every other byte must be the same
//! ```
//!
//! One mechanism thus covers every spelling in which a cell is one byte, whatever the brackets,
//! quotes, escapes and line breaks around it.

use std::ops::{Range, RangeInclusive};

use fearless_simd::{prelude::*, u8x64};

use crate::notation::spelling;
use crate::notation::{Extent, Form, Notation, Spelled};
use crate::puzzles::{Grid, Kind, SLACK, Stack, WALL};

const MAX_STENCILS: usize = 128;
/// All stencils together; each window is 256 bytes.
const MAX_WINDOWS: usize = 4096;

/// 64 bytes of a spelling.
///
/// ```text
/// text     [ [ 0 , 3 ] , …     one 16-byte block
/// low      [ [ 0 , 0 ] , …
/// range    0 0 9 0 9 0 0 …
/// shuffle  2 4 …               so the block becomes 0 3 …, and is stored at its offset
/// ```
#[derive(Clone, PartialEq)]
#[repr(align(64))]
struct Window {
    /// A byte fits if it is from `low` to `low + range`.
    low: [u8; 64],
    range: [u8; 64],
    /// Moves the cells of each 16-byte block to its front.
    shuffle: [u8; 64],
    /// The cells before each block, within the window.
    offsets: [u32; 4],
    first_cell: u32,
}

#[derive(PartialEq)]
pub struct Stencil {
    windows: Vec<Window>,
    length: usize,
    rows: usize,
    cols: usize,
    pub spelled: Spelled,
    /// How the text is to be read as a value, and the quotes to leave off each end.
    form: Form,
    quotes: usize,
    /// The stencil spells a small board of digits with row breaks, which can share a series with other shapes.
    mixes: bool,
    letters: Letters,
}

pub struct Stencils {
    stencils: Vec<Stencil>,
    /// The stencil that last fitted, by the low byte of the length left in the record.
    guesses: [u8; 256],
    /// The stencil that fitted last of all.
    latest: usize,
    pub streaks: Streaks,
}

/// How many boards in a row have had one stencil, and how many a stencil that mixes.
#[derive(Default)]
pub struct Streaks {
    pub same: u32,
    pub mixed: u32,
}

impl Default for Stencils {
    fn default() -> Self {
        Self { stencils: Vec::new(), guesses: [0; 256], latest: 0, streaks: Streaks::default() }
    }
}

/// Where a board is expected: at the start of `rest`, which must end with it or go on with `follower`.
pub struct BoardStart<'a> {
    pub buffer: &'a [u8],
    pub rest: Range<usize>,
    pub follower: u8,
}

/// The step of a layout that reads the board.
pub trait BoardReader {
    /// Returns the offset after the board, and the board as a value.
    fn read<S: Simd>(&mut self, simd: S, spot: BoardStart<'_>) -> Option<(usize, Extent)>;
}

/// Tries every known stencil, the likeliest first.
pub struct AnyStencil<'a> {
    pub stencils: &'a mut Stencils,
    pub grid: &'a mut Grid,
}

impl BoardReader for AnyStencil<'_> {
    #[inline(always)]
    fn read<S: Simd>(&mut self, simd: S, spot: BoardStart<'_>) -> Option<(usize, Extent)> {
        let stencils = &mut *self.stencils;
        for index in stencils.likeliest_first(&spot.rest) {
            let stencil = &stencils.stencils[index];
            let cells = self.grid.reshape(stencil.rows, stencil.cols);
            if let Some(read) = stencil.read(simd, &spot, cells) {
                let Streaks { same, mixed } = &mut stencils.streaks;
                *same = if index == stencils.latest { same.saturating_add(1) } else { 0 };
                *mixed = if stencil.mixes { mixed.saturating_add(1) } else { 0 };
                stencils.guesses[spot.rest.len() % 256] = index as u8;
                stencils.latest = index;
                return Some(read);
            }
        }
        None
    }
}

/// Reads one board of a [`Stack`]: by the `only` stencil, or else by any that mixes.
pub struct Stacked<'a> {
    pub stencils: &'a Stencils,
    pub only: Option<&'a Stencil>,
    pub cells: &'a mut [u8],
    pub size: &'a mut (usize, usize),
}

impl BoardReader for Stacked<'_> {
    #[inline(always)]
    fn read<S: Simd>(&mut self, simd: S, spot: BoardStart<'_>) -> Option<(usize, Extent)> {
        if let Some(stencil) = self.only {
            return stencil.read(simd, &spot, self.cells);
        }
        for index in self.stencils.likeliest_first(&spot.rest) {
            let stencil = &self.stencils.stencils[index];
            if stencil.mixes
                && let Some(read) = stencil.read(simd, &spot, self.cells)
            {
                *self.size = (stencil.rows, stencil.cols);
                return Some(read);
            }
        }
        None
    }
}

impl Stencils {
    #[inline(always)]
    pub fn latest(&self) -> &Stencil {
        &self.stencils[self.latest]
    }

    /// The index of each stencil, for the board at the start of `rest`.
    #[inline(always)]
    fn likeliest_first(&self, rest: &Range<usize>) -> impl Iterator<Item = usize> + use<> {
        let guess = usize::from(self.guesses[rest.len() % 256]);
        let count = self.stencils.len();
        (guess..guess + count).map(move |index| if index < count { index } else { index - count })
    }

    /// Learns the spelling of `raw`. `as_value` says what value some raw text is, if it is one.
    pub fn learn(&mut self, raw: &[u8], notation: Notation, as_value: fn(&[u8]) -> Option<Extent>) {
        let Some(stencil) =
            Stencil::new(raw, notation, as_value).filter(|new| !self.stencils.contains(new))
        else {
            return;
        };
        let windows: usize = self.stencils.iter().chain([&stencil]).map(|s| s.windows.len()).sum();
        if self.stencils.len() == MAX_STENCILS || windows > MAX_WINDOWS {
            *self = Self::default();
        }
        self.stencils.push(stencil);
    }
}

impl Stencil {
    fn new(raw: &[u8], notation: Notation, as_value: fn(&[u8]) -> Option<Extent>) -> Option<Self> {
        // A hole could not tell a mark from a tile.
        if raw.len() > 64 * MAX_WINDOWS || notation.marks.is_some() {
            return None;
        }
        let mut grid = Grid::default();
        let mut probed = Grid::default();
        let extent = as_value(raw)?;
        let spelled = spelling::parse(extent.value(raw), notation, &mut grid).ok()?;
        let letters = Letters::new(spelled.kind, notation)?;
        let holes: Vec<usize> =
            (0..raw.len()).filter(|&at| letters.cell_of(raw[at]).is_some()).collect();
        let has_cells_of = |text: &[u8], grid: &Grid| {
            holes
                .iter()
                .filter_map(|&at| letters.cell_of(text[at]))
                .eq(grid.cells().iter().copied())
        };
        if !has_cells_of(raw, &grid) {
            return None;
        }

        // Some cells change how a text is read: a number's leading zero, numpy's dots, DuckDB's
        // NULL. A spelling is learned only if the general parser takes those as cells too.
        for probe in letters.risky_runs() {
            let mut text = raw.to_vec();
            for (&at, &cell) in holes.iter().zip(probe.iter().cycle()) {
                text[at] = cell;
            }
            let read =
                spelling::parse(as_value(&text)?.value(&text), notation, &mut probed).ok()?;
            if read != spelled || probed.cols() != grid.cols() || !has_cells_of(&text, &probed) {
                return None;
            }
        }

        // The span may be wider than the cells; the board's own check rejects the rest.
        let (low, high) = letters.span().into_inner();
        let mut holes = holes.into_iter().peekable();
        let mut cells = 0;
        let windows = raw.chunks(64).enumerate().map(|(index, text)| {
            let mut window = Window {
                low: [0; 64],
                range: [u8::MAX; 64],
                shuffle: [0; 64],
                offsets: [0; 4],
                first_cell: cells,
            };
            window.low[..text.len()].copy_from_slice(text);
            window.range[..text.len()].fill(0);
            for block in 0..4 {
                window.offsets[block] = cells - window.first_cell;
                let mut front = 16 * block;
                while let Some(at) = holes.next_if(|at| at / 16 == 4 * index + block) {
                    window.low[at % 64] = low;
                    window.range[at % 64] = high - low;
                    window.shuffle[front] = (at % 16) as u8;
                    front += 1;
                    cells += 1;
                }
            }
            window
        });
        Some(Self {
            windows: windows.collect(),
            length: raw.len(),
            rows: grid.rows(),
            cols: grid.cols(),
            spelled,
            form: extent.form,
            quotes: extent.start as usize,
            letters,
            mixes: spelled.kind.descriptor().has_hands
                && !spelled.flat
                && grid.rows().max(grid.cols()) <= Stack::MIXED_SIDE,
        })
    }

    /// `cells` has room for its cells and a grid's slack.
    #[inline(always)]
    fn read<S: Simd>(
        &self,
        simd: S,
        spot: &BoardStart<'_>,
        cells: &mut [u8],
    ) -> Option<(usize, Extent)> {
        let Range { start, end } = spot.rest;
        let stop = start + self.length;
        let ends_here = stop == end || stop < end && spot.buffer[stop] == spot.follower;
        let fits = ends_here && self.gather(simd, &spot.buffer[start..], cells);
        fits.then(|| (stop, Extent::new(start + self.quotes..stop - self.quotes, self.form)))
    }

    /// Copies the cells out of `text` if it fits. `text` must run on for a window past the board.
    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, text: &[u8], cells: &mut [u8]) -> bool {
        debug_assert!(cells.len() >= self.rows * self.cols + SLACK, "whole blocks are stored");
        for (window, text) in
            self.windows.iter().zip(&text.as_chunks::<64>().0[..self.windows.len()])
        {
            let text = u8x64::load_array_ref(simd, text);
            let offset = text - u8x64::load_array_ref(simd, &window.low);
            if !offset.simd_le(u8x64::load_array_ref(simd, &window.range)).all_true() {
                return false;
            }
            let picked =
                text.swizzle_dyn_within_blocks(u8x64::load_array_ref(simd, &window.shuffle));
            let (front, back) = picked.split();
            let (a, b) = front.split();
            let (c, d) = back.split();
            let cells = &mut cells[window.first_cell as usize..][..63 + 16];
            for (block, offset) in [a, b, c, d].into_iter().zip(window.offsets) {
                block.store_slice(&mut cells[offset as usize % 64..][..16]);
            }
        }
        self.letters.translate(simd, cells, self.rows * self.cols);
        true
    }
}

/// No puzzle's check lets this pass.
const NO_CELL: u8 = 0xFF;

#[derive(PartialEq)]
pub enum Letters {
    /// The puzzle's own cells.
    Cells(Kind),
    /// Digits, and `*` for a missing cell.
    HandsAndWalls,
    /// The symbol of each hand, from 0 up.
    Symbols(Vec<u8>),
}

impl Letters {
    /// `None` unless each cell is one byte.
    pub fn new(kind: Kind, notation: Notation) -> Option<Self> {
        let Some(symbols) = notation.symbols else {
            let letters = if notation.has_holes { Self::HandsAndWalls } else { Self::Cells(kind) };
            return (!kind.descriptor().cells.are_words).then_some(letters);
        };
        let text = symbols.to_string();
        text.is_ascii().then(|| Self::Symbols(text.into()))
    }

    pub fn cell_of(&self, byte: u8) -> Option<u8> {
        match self {
            Self::Cells(kind) => (Kind::of_cell(byte) == Some(*kind)).then_some(byte),
            Self::HandsAndWalls => (byte.is_ascii_digit() || byte == WALL).then_some(byte),
            Self::Symbols(symbols) => memchr::memchr(byte, symbols).map(|hand| b'0' + hand as u8),
        }
    }

    /// Runs that may mean something else in some spelling.
    pub fn risky_runs(&self) -> Vec<&[u8]> {
        match self {
            Self::Cells(kind) => kind.descriptor().cells.risky_runs.to_vec(),
            Self::HandsAndWalls => vec![b"0", &[WALL]],
            Self::Symbols(symbols) => symbols.chunks(1).collect(),
        }
    }

    /// The narrowest range that holds them all.
    pub fn span(&self) -> RangeInclusive<u8> {
        match self {
            Self::Cells(kind) => kind.descriptor().cells.span(),
            Self::HandsAndWalls => WALL..=b'9',
            Self::Symbols(symbols) => {
                let all = || symbols.iter().copied();
                all().min().unwrap_or(0)..=all().max().unwrap_or(0)
            }
        }
    }

    /// Turns the first `count` bytes into their cells. Whole vectors are stored.
    #[inline(always)]
    pub fn translate<S: Simd>(&self, simd: S, bytes: &mut [u8], count: usize) {
        let Self::Symbols(symbols) = self else { return };
        for block in bytes[..count.next_multiple_of(64)].chunks_exact_mut(64) {
            let written = u8x64::from_slice(simd, block);
            let mut cells = u8x64::splat(simd, NO_CELL);
            for (&symbol, digit) in symbols.iter().zip(b'0'..) {
                cells = written.simd_eq(symbol).select(u8x64::splat(simd, digit), cells);
            }
            cells.store_slice(block);
        }
    }
}
