//! Solves shisen by blocker masks.
//!
//! A pair has two candidate paths, one through each free corner of its rectangle. Each is blocked
//! by a fixed set of letters, so once those sets are known the grid is not needed again.

use fearless_simd::{prelude::*, u32x16};

use super::{Shisen, WALL, bits};
use crate::puzzles::grid::{Grid, Point};
use crate::puzzles::{Detail, Move, Solution, Status};

/// A blocker that is never removed.
const WALLED: u32 = 1 << 31;

#[derive(Default)]
pub struct Solver {
    /// Entry `n` holds the tiles in rows before `n`. Letter `l` has bits `l` and `l + 32`.
    above: Vec<u64>,
    /// The same for columns.
    left: Vec<u64>,
    ends: [[Point; 2]; 32],
    /// By letter: what blocks the path that starts along the row, and the one down the column.
    blockers: [[u32; 32]; 2],
}

impl Solver {
    #[inline(always)]
    pub fn solve<S: Simd>(
        &mut self,
        simd: S,
        board: Shisen<'_>,
        detail: Detail,
        solution: &mut Solution,
    ) {
        self.locate_tiles(board);
        self.find_blockers(board);
        solution.start(Status::Solved);
        // A removal never blocks anything, so the smallest free letter is always the right one.
        let mut remaining = board.pairs.letters;
        while remaining != 0 {
            let free = self.free(simd, remaining);
            if free == 0 {
                solution.start(Status::Impossible);
                if detail.proof {
                    solution
                        .proof
                        .extend(bits(remaining.into()).map(|l| char::from(b'A' + l as u8)));
                }
                return;
            }
            let letter = free.trailing_zeros() as usize;
            solution.answer.push(b'A' + letter as u8);
            if detail.moves {
                solution.moves.push(self.path(letter, remaining));
            }
            remaining ^= free & free.wrapping_neg();
        }
        if detail.difficulty {
            remaining = board.pairs.letters;
            while remaining != 0 {
                remaining ^= self.free(simd, remaining);
                solution.difficulty += 1;
            }
        }
    }

    #[inline(always)]
    fn locate_tiles(&mut self, Shisen { grid, pairs }: Shisen<'_>) {
        for (before, lines) in [(&mut self.above, grid.rows()), (&mut self.left, grid.cols())] {
            before.clear();
            before.resize(lines + 1, 0);
        }
        // Exact for every cell of a board within the limits, and far cheaper than dividing.
        let reciprocal = (1u64 << 40).div_ceil(grid.cols() as u64);
        for letter in bits(pairs.letters.into()) {
            for end in 0..2 {
                let cell = pairs.cells[letter % 32][end];
                let row = ((u64::from(cell) * reciprocal) >> 40) as usize;
                let col = cell as usize - row * grid.cols();
                self.ends[letter % 32][end] = (row, col);
                self.above[row + 1] |= 1 << (letter + 32 * end);
                self.left[col + 1] |= 1 << (letter + 32 * end);
            }
        }
        for before in [&mut self.above, &mut self.left] {
            let mut so_far = 0;
            for tiles in before {
                so_far |= *tiles;
                *tiles = so_far;
            }
        }
    }

    #[inline(always)]
    fn find_blockers(&mut self, Shisen { grid, pairs }: Shisen<'_>) {
        let is_small = grid.len() <= 64;
        let first_column = match is_small {
            true => (0..grid.rows()).fold(0, |column, row| column | 1u64 << (row * grid.cols())),
            false => 0,
        };
        let between = |before: &[u64], first: usize, last: usize| before[last + 1] ^ before[first];
        for letter in bits(pairs.letters.into()) {
            let [(top, from), (bottom, to)] = self.ends[letter % 32];
            let (low, high) = (from.min(to), from.max(to));
            let rectangle = between(&self.above, top, bottom) & between(&self.left, low, high);
            for (path, (row, col)) in [(top, to), (bottom, from)].into_iter().enumerate() {
                let cross = between(&self.above, row, row) | between(&self.left, col, col);
                let tiles = rectangle & cross;
                let along = [row * grid.cols() + low, row * grid.cols() + high];
                let down = [top * grid.cols() + col, bottom * grid.cols() + col];
                let walled = match is_small {
                    true => pairs.walls & (span(along) | span(down) & first_column << col) != 0,
                    false => pairs.walls != 0 && meets_wall(grid, along, down),
                };
                let letters = (tiles | tiles >> 32) as u32 & !(1 << letter);
                self.blockers[path][letter % 32] = letters | (u32::from(walled) * WALLED);
            }
        }
    }

    /// The letters among `remaining` that can be removed now.
    #[inline(always)]
    fn free<S: Simd>(&self, simd: S, remaining: u32) -> u32 {
        let mut free = 0;
        for first in [0, 16] {
            let [along, down] = &self.blockers;
            let along = u32x16::from_slice(simd, &along[first..first + 16]) & (remaining | WALLED);
            let down = u32x16::from_slice(simd, &down[first..first + 16]) & (remaining | WALLED);
            free |= (along.min(down).simd_eq(0).to_bitmask() as u32) << first;
        }
        free & remaining
    }

    /// When both paths are open, the one that starts along the row.
    fn path(&self, letter: usize, remaining: u32) -> Move {
        let [from, to] = self.ends[letter];
        let along_row = self.blockers[0][letter] & (remaining | WALLED) == 0;
        let corner = if along_row { (from.0, to.1) } else { (to.0, from.1) };
        Move::Remove { from, bend: (corner != from && corner != to).then_some(corner), to }
    }
}

/// The bits from `first` to `last`.
#[inline(always)]
fn span([first, last]: [usize; 2]) -> u64 {
    (u64::MAX << first) & (u64::MAX >> (63 - last))
}

#[inline(always)]
fn meets_wall(grid: &Grid, along: [usize; 2], down: [usize; 2]) -> bool {
    memchr::memchr(WALL, &grid.cells()[along[0]..=along[1]]).is_some()
        || grid.cells()[down[0]..=down[1]].iter().step_by(grid.cols()).any(|&cell| cell == WALL)
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;
    use proptest::prelude::*;

    use super::super::Pairs;
    use super::*;
    use crate::testing::{levels, seeded};

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn every_instruction_set_gives_the_same_solution(
            cells in (1..=26u8, 1..12usize).prop_flat_map(|(pairs, rows)| {
                let mut cells: Vec<u8> = (b'A'..b'A' + pairs).flat_map(|l| [l, l]).chain(*b"**").collect();
                cells.resize((cells.len() + 9 * rows).next_multiple_of(9), b'.');
                Just(cells).prop_shuffle()
            })
        ) {
            let grid = Grid::new(cells.len() / 9, 9, &cells);
            let mut solutions: Vec<String> = levels().into_iter().map(|level| {
                let (mut pairs, mut solution) = (Pairs::default(), Solution::default());
                dispatch!(level, simd => pairs.find(simd, &grid)).unwrap();
                let board = Shisen { grid: &grid, pairs: &pairs };
                dispatch!(level, simd => Solver::default().solve(simd, board, Detail::ALL, &mut solution));
                format!("{solution:?}")
            }).collect();
            solutions.dedup();
            prop_assert_eq!(solutions.len(), 1);
        }
    }
}
