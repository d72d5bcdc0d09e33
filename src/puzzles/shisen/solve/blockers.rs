//! What stands in the way of each pair.
//!
//! A pair has two candidate paths, one through each free corner of its rectangle. Each path is one
//! lane of a vector, so a few comparisons find all the paths that a piece lies on. A lane counts the
//! letters on its path, and is open when only its own is left.
//!
//! ```text
//! a ────── top        lanes  0 to 31: each letter's path that turns at `top`
//! │         │         lanes 32 to 63: the one that turns at `bottom`
//! bottom ── b
//! ```

use fearless_simd::{mask8x64, prelude::*, u8x64};

use crate::base::{bits, live_lanes};
use crate::puzzles::common::{Grid, Point, WALL};
use crate::puzzles::shisen::board::{LETTERS, Shisen};

/// More than all letters together, so that a path with a wall never opens.
const WALLED: u8 = 64;
/// Up to this many cells, walls are few, and every place fits a byte.
const SMALL: usize = 255;

pub struct Blockers {
    /// By letter: 1 for each path that it lies on.
    on_paths: [[u8; 64]; 32],
    /// The row and the column of each letter's first tile, and then of its second.
    rows: [u16; 64],
    cols: [u16; 64],
}

impl Default for Blockers {
    fn default() -> Self {
        Self { on_paths: [[0; _]; _], rows: [0; _], cols: [0; _] }
    }
}

/// Each path is a stretch of its corner's row, and one of its corner's column.
struct PathLanes<S: Simd> {
    corner_row: u8x64<S>,
    corner_col: u8x64<S>,
    top: u8x64<S>,
    height: u8x64<S>,
    left: u8x64<S>,
    width: u8x64<S>,
}

impl<S: Simd> PathLanes<S> {
    #[inline(always)]
    fn new(simd: S, rows: &[u8; 64], cols: &[u8; 64]) -> Self {
        let rows = u8x64::load_array_ref(simd, rows);
        let cols = u8x64::load_array_ref(simd, cols);
        let other_rows = rows.rotate_elements_left::<32>();
        let other_cols = cols.rotate_elements_left::<32>();
        let (top, left) = (rows.min(other_rows), cols.min(other_cols));
        let (height, width) = (rows.max(other_rows) - top, cols.max(other_cols) - left);
        Self { corner_row: rows, corner_col: other_cols, top, height, left, width }
    }

    /// A place before a stretch wraps around, and so lies past it too.
    #[inline(always)]
    fn through(&self, simd: S, row: u8, col: u8) -> mask8x64<S> {
        let (row, col) = (u8x64::splat(simd, row), u8x64::splat(simd, col));
        let on_row = self.corner_row.simd_eq(row) & (col - self.left).simd_le(self.width);
        let on_col = self.corner_col.simd_eq(col) & (row - self.top).simd_le(self.height);
        on_row | on_col
    }
}

impl Blockers {
    /// Returns each path's count on the whole board.
    #[inline(always)]
    pub fn find<S: Simd>(&mut self, simd: S, Shisen { grid, pairs }: Shisen<'_>) -> u8x64<S> {
        let places = RowFinder::of(grid);
        for lane in 0..64 {
            (self.rows[lane], self.cols[lane]) = places.of_cell(pairs.cells[lane / 32][lane % 32]);
        }
        let is_small = grid.rows().max(grid.cols()) <= SMALL;
        let (rows, cols) = match is_small {
            true => (self.rows.map(|row| row as u8), self.cols.map(|col| col as u8)),
            false => (ranks(&self.rows), ranks(&self.cols)),
        };
        let paths = PathLanes::new(simd, &rows, &cols);
        let [zero, one] = [u8x64::splat(simd, 0), u8x64::splat(simd, 1)];
        let mut counts = zero;
        for letter in bits(pairs.letters.into()).map(|letter| letter % 32) {
            let first = paths.through(simd, rows[letter], cols[letter]);
            let second = paths.through(simd, rows[letter + 32], cols[letter + 32]);
            let on_paths = (first | second).select(one, zero);
            on_paths.store_array(&mut self.on_paths[letter]);
            counts += on_paths;
        }
        if !pairs.has_walls {
            return counts;
        }
        let walled = match grid.len() {
            ..=SMALL => paths_of_walls(simd, grid, &paths),
            _ => mask8x64::from_bitmask(simd, self.walled_paths(simd, grid, pairs.letters, counts)),
        };
        walled.select(counts + WALLED, counts)
    }

    /// On a large board, each path is searched for a wall.
    #[inline(always)]
    fn walled_paths<S: Simd>(&self, simd: S, grid: &Grid, letters: u32, counts: u8x64<S>) -> u64 {
        let mut walled = 0;
        for letter in bits(letters.into()) {
            let [(top, from), (bottom, to)] = self.ends(letter);
            for (lane, (row, col)) in [(letter, (top, to)), (letter + 32, (bottom, from))] {
                let has_wall = row_has_wall(simd, grid, (row, from.min(to)), from.max(to))
                    || column_has_wall(grid, (top, col), bottom);
                walled |= u64::from(has_wall) << lane;
                // The second path does not matter when the first is always open.
                if !has_wall && counts[lane] == 1 {
                    break;
                }
            }
        }
        walled
    }

    /// The places of a letter's tiles, in reading order.
    #[inline(always)]
    pub fn ends(&self, letter: usize) -> [Point; 2] {
        debug_assert!(letter < LETTERS);
        [letter % 32, letter % 32 + 32].map(|lane| (self.rows[lane].into(), self.cols[lane].into()))
    }

    /// What the counts lose when `letter` goes.
    #[inline(always)]
    pub fn of_letter<S: Simd>(&self, simd: S, letter: usize) -> u8x64<S> {
        u8x64::load_array_ref(simd, &self.on_paths[letter % 32])
    }
}

/// Finds a cell's row by a multiplication, which vectors have.
#[derive(Clone, Copy)]
struct RowFinder {
    cols: u32,
    reciprocal: u32,
}

impl RowFinder {
    /// Rounding up errs by less than a row for each of a million cells, in up to 1,000 columns.
    #[inline(always)]
    fn of(grid: &Grid) -> Self {
        let cols = grid.cols() as u32;
        Self { cols, reciprocal: (1u32 << 31).div_ceil(cols) }
    }

    #[inline(always)]
    fn of_cell(self, cell: u32) -> (u16, u16) {
        let row = ((u64::from(cell) * u64::from(self.reciprocal)) >> 31) as u32;
        (row as u16, cell.wrapping_sub(row.wrapping_mul(self.cols)) as u16)
    }
}

/// Smaller numbers in the same order, which is all that tells whether a tile lies on a path.
#[inline(always)]
fn ranks(lines: &[u16; 64]) -> [u8; 64] {
    lines.map(|line| lines.iter().map(|&other| u8::from(other < line)).sum())
}

#[inline(always)]
fn paths_of_walls<S: Simd>(simd: S, grid: &Grid, paths: &PathLanes<S>) -> mask8x64<S> {
    let places = RowFinder::of(grid);
    let mut walled = mask8x64::from_bitmask(simd, 0);
    for first in (0..grid.len()).step_by(64) {
        let cells = u8x64::from_slice(simd, &grid.padded()[first..first + 64]);
        for lane in bits(cells.simd_eq(WALL).to_bitmask() & live_lanes(grid.len() - first)) {
            let (row, col) = places.of_cell((first + lane) as u32);
            walled |= paths.through(simd, row as u8, col as u8);
        }
    }
    walled
}

#[inline(always)]
fn row_has_wall<S: Simd>(simd: S, grid: &Grid, (row, first): Point, last: usize) -> bool {
    let mut at = row * grid.cols() + first;
    let end = row * grid.cols() + last + 1;
    let mut walls = 0;
    while at < end {
        walls |= u8x64::from_slice(simd, &grid.padded()[at..at + 64]).simd_eq(WALL).to_bitmask()
            & live_lanes(end - at);
        at += 64;
    }
    walls != 0
}

#[inline(always)]
fn column_has_wall(grid: &Grid, (first, col): Point, last: usize) -> bool {
    let cells = &grid.cells()[..=last * grid.cols() + col];
    let mut at = first * grid.cols() + col;
    while at < cells.len() && cells[at] != WALL {
        at += grid.cols();
    }
    at < cells.len()
}
