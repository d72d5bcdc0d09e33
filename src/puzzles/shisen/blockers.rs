//! What stands in the way of each pair.
//!
//! A pair has two candidate paths, one through each free corner of its rectangle. Each is blocked
//! by a fixed set of pieces, so once those sets are known the grid is not needed again. A set is a
//! `u64`: a bit per cell on a board of up to 64 cells, and a bit per tile on a larger one.

use fearless_simd::{prelude::*, u8x64, u64x8};

use super::pairs::Shisen;
use crate::puzzles::common::grid::{Grid, Point};
use crate::puzzles::common::names::WALL;
use crate::vector::bits::{bits, live_lanes};

/// On a large board, letter `l` has bits `l` and `l + 32`, and this bit stands for any wall.
const ANY_WALL: u64 = 1 << 31;

#[derive(Default)]
pub struct Blockers {
    /// By letter: what blocks the path that starts along the first tile's row, and the other one.
    pub paths: [[u64; 32]; 2],
    /// By letter: its own two pieces.
    pub tiles: [u64; 32],
    /// Entry `n` holds the tiles in the rows, or the columns, before `n`.
    before: [Vec<u64>; 2],
}

impl Blockers {
    /// Returns every piece on the board.
    #[inline(always)]
    pub fn find<S: Simd>(&mut self, simd: S, board: Shisen<'_>) -> u64 {
        if board.grid.len() <= 64 {
            self.find_by_cell(board);
            board.pairs.occupied
        } else {
            self.find_by_tile(simd, board);
            u64::MAX
        }
    }

    /// The letters whose pairs can be joined while `pieces` are on the board. The bits of letters
    /// that are not there mean nothing.
    #[inline(always)]
    pub fn open<S: Simd>(&self, simd: S, pieces: u64) -> u32 {
        let none = u64x8::splat(simd, 0);
        let mut open = u64x8::splat(simd, 0);
        for first in [0, 8, 16, 24] {
            let along = u64x8::from_slice(simd, &self.paths[0][first..first + 8]) & pieces;
            let down = u64x8::from_slice(simd, &self.paths[1][first..first + 8]) & pieces;
            let letters = u64x8::from_fn(simd, |lane| 1 << (first + lane));
            open |= (along.simd_eq(0) | down.simd_eq(0)).select(letters, none);
        }
        open.reduce_sum() as u32
    }

    /// All letters at once and without a branch, absent ones too, so that it becomes vector code.
    ///
    /// ```text
    /// a ────── top        Path 0 turns at `top`, and path 1 at `bottom`.
    /// │         │         A leg along a row is a span of bits. A leg down a column is
    /// bottom ── b         a span too, less all that lies in other columns.
    /// ```
    #[inline(always)]
    fn find_by_cell(&mut self, Shisen { grid, pairs }: Shisen<'_>) {
        debug_assert!(grid.len() <= 64);
        let cols = grid.cols() as u32;
        let first_column =
            (0..grid.rows()).fold(0, |column, row| column | 1u64 << (row * grid.cols()));
        // Multiplying by this and shifting divides exactly, for numbers as small as these.
        let reciprocal = (1u32 << 16).div_ceil(cols);
        let column_of = |cell: u32| cell - ((cell * reciprocal) >> 16) * cols;
        let bit = |cell: u32| 1u64 << (cell % 64);
        // The cells from one to the other in reading order, without the later one.
        let span = |a: u32, b: u32| bit(a).wrapping_sub(1) ^ bit(b).wrapping_sub(1);
        for letter in 0..32 {
            let [a, b] = pairs.cells[letter].map(|cell| cell % 64);
            let [col_a, col_b] = [a, b].map(column_of);
            let top = a - col_a + col_b;
            let bottom = b - col_b + col_a;
            let down_to_b = span(top, b) & first_column << (col_b % 64);
            let down_from_a = span(a, bottom) & first_column << (col_a % 64);
            let tiles = bit(a) | bit(b);
            self.tiles[letter] = tiles;
            self.paths[0][letter] = (span(a, top) | bit(top) | down_to_b) & !tiles;
            self.paths[1][letter] = (down_from_a | bit(bottom) | span(bottom, b)) & !tiles;
        }
    }

    /// The tiles on a path are those in the pair's rectangle that share the corner's row or column.
    #[inline(always)]
    fn find_by_tile<S: Simd>(&mut self, simd: S, Shisen { grid, pairs }: Shisen<'_>) {
        for (before, lines) in self.before.iter_mut().zip([grid.rows(), grid.cols()]) {
            before.clear();
            before.resize(lines + 1, 0);
        }
        let [above, left] = &mut self.before;
        let mut ends = [[(0, 0); 2]; 32];
        for letter in bits(pairs.letters.into()) {
            ends[letter] = pairs.ends(grid, letter);
            for (end, (row, col)) in ends[letter].into_iter().enumerate() {
                above[row + 1] |= 1 << (letter + 32 * end);
                left[col + 1] |= 1 << (letter + 32 * end);
            }
        }
        for before in [&mut *above, &mut *left] {
            let mut so_far = 0;
            for tiles in before {
                so_far |= *tiles;
                *tiles = so_far;
            }
        }
        let between = |before: &[u64], first: usize, last: usize| before[last + 1] ^ before[first];
        for letter in bits(pairs.letters.into()) {
            let [(top, from), (bottom, to)] = ends[letter];
            let (low, high) = (from.min(to), from.max(to));
            self.tiles[letter] = (1 | 1 << 32) << letter;
            let rectangle =
                between(above, top, bottom) & between(left, low, high) & !self.tiles[letter];
            for (path, (row, col)) in [(top, to), (bottom, from)].into_iter().enumerate() {
                // The second path does not matter when the first is always open.
                let matters = pairs.has_walls && (path == 0 || self.paths[0][letter] != 0);
                let walled = matters
                    && (row_has_wall(simd, grid, (row, low), high)
                        || column_has_wall(grid, (top, col), bottom));
                let tiles = rectangle & (between(above, row, row) | between(left, col, col));
                self.paths[path][letter] = tiles | if walled { ANY_WALL } else { 0 };
            }
        }
    }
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
