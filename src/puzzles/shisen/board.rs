//! The cells and limits of a shisen board. One pass checks a grid and finds its tiles.

use fearless_simd::{prelude::*, u8x64};

use crate::base::{Flaw, bits, counted, live_lanes};
use crate::puzzles::common::{
    Alphabet, CellCodes, Descriptor, EMPTY, FIRST_NAME, Grid, GridView, WALL,
};

pub const MAX_SIDE: usize = 1000;
pub const LETTERS: usize = 26;

pub const SHISEN: Descriptor = Descriptor {
    name: "shisen",
    max_side: MAX_SIDE,
    cells: Alphabet {
        ranges: &[b'A'..=b'Z', EMPTY..=EMPTY, WALL..=WALL],
        words: &["letters", "'.'", "'*'"],
        are_words: false,
        kind_with_holes: None,
        risky_runs: &[b".", b"NULL"],
    },
    has_hands: false,
    usual_size: (8, 8),
    quick_search: 0,
    recipe_flags: &["--pairs", "--walls"],
    cell_codes,
};

/// An empty row or column blocks no path and opens none, so it is left out.
fn cell_codes(grid: GridView<'_>) -> CellCodes {
    let is_used = |row: &&[u8]| row.iter().fold(false, |any, &cell| any | (cell != EMPTY));
    let rows: Vec<_> = grid.cells.chunks(grid.cols).filter(is_used).collect();
    let cols: Vec<_> =
        (0..grid.cols).filter(|&col| rows.iter().any(|row| row[col] != EMPTY)).collect();
    let code = |cell: u8| {
        if cell.is_ascii_uppercase() { FIRST_NAME + u16::from(cell - b'A') } else { cell.into() }
    };
    let mut codes = Vec::with_capacity(rows.len() * cols.len());
    for row in rows {
        codes.extend(cols.iter().map(|&col| code(row[col])));
    }
    CellCodes { codes, cols: cols.len() }
}

/// A valid board, and where its tiles are.
#[derive(Clone, Copy)]
pub struct Shisen<'a> {
    pub grid: &'a Grid,
    pub pairs: &'a Pairs,
}

#[derive(Clone, Debug, Default)]
pub struct Pairs {
    /// Bit `n` is set if letter `n` is on the board.
    pub(crate) letters: u32,
    /// For each such letter, its first cell in reading order; and then its second.
    pub(crate) cells: [[u32; 32]; 2],
    pub(crate) has_walls: bool,
}

impl Pairs {
    #[inline(always)]
    pub fn find<S: Simd>(&mut self, simd: S, grid: &Grid) -> Result<(), Flaw> {
        // A bit for each letter that has come once or more, and twice or more.
        let mut seen = 0u32;
        let mut twice = 0u32;
        let mut tiles = 0;
        // A bit for each lane in which some block had a wall, or no cell at all.
        let mut walls = 0;
        let mut strange = 0;
        let blocks = grid.padded().as_chunks::<64>().0;
        for (index, block) in blocks[..grid.len().div_ceil(64)].iter().enumerate() {
            let cells = u8x64::load_array_ref(simd, block);
            let live = live_lanes(grid.len() - 64 * index);
            let letter = (cells - b'A').simd_lt(LETTERS as u8).to_bitmask() & live;
            let wall = cells.simd_eq(WALL).to_bitmask() & live;
            strange |= live & !(letter | wall | cells.simd_eq(EMPTY).to_bitmask());
            walls |= wall;
            tiles += letter.count_ones();
            for lane in bits(letter) {
                let letter = usize::from(block[lane % 64].wrapping_sub(b'A')) % 32;
                let which_tile = (seen >> letter & 1) as usize;
                self.cells[which_tile][letter] = (64 * index + lane) as u32;
                twice |= seen & 1 << letter;
                seen |= 1 << letter;
            }
        }
        self.letters = seen;
        self.has_walls = walls != 0;
        let paired = twice == seen && tiles == 2 * seen.count_ones();
        if strange != 0 || !paired || grid.rows().max(grid.cols()) > MAX_SIDE {
            return Err(explain(grid));
        }
        Ok(())
    }
}

#[cold]
fn explain(grid: &Grid) -> Flaw {
    if let Err(flaw) = SHISEN.check_size(grid.size()) {
        return flaw;
    }
    for letter in 'A'..='Z' {
        let count = memchr::memchr_iter(letter as u8, grid.cells()).count();
        if count != 0 && count != 2 {
            let times = counted(count, "time", "times");
            return format!("tile {letter} appears {times}; each tile must appear exactly twice");
        }
    }
    "a cell is not a letter, '.' or '*'".into()
}
