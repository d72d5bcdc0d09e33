//! Solves shisen by blocker masks.

use fearless_simd::Simd;

use super::blockers::Blockers;
use super::pairs::Shisen;
use crate::puzzles::common::solution::{Detail, Move, Solution, Status};
use crate::vector::bits::bits;

#[derive(Default)]
pub struct ShisenSolver {
    blockers: Blockers,
}

impl ShisenSolver {
    #[inline(always)]
    pub fn solve<S: Simd>(
        &mut self,
        simd: S,
        board: Shisen<'_>,
        detail: Detail,
        solution: &mut Solution,
    ) {
        let all_pieces = self.blockers.find(simd, board);
        solution.start(Status::Solved);
        // A removal never blocks anything, so the smallest free letter is always the right one.
        let mut letters = board.pairs.letters;
        let mut pieces = all_pieces;
        while letters != 0 {
            let free = self.blockers.open(simd, pieces) & letters;
            if free == 0 {
                solution.start(Status::Impossible);
                if detail.proof {
                    solution.proof.extend(bits(letters.into()).map(name_of));
                }
                return;
            }
            let letter = free.trailing_zeros() as usize;
            solution.answer.push(name_of(letter));
            if detail.moves {
                solution.moves.push(self.path(board, letter, pieces));
            }
            letters ^= 1 << letter;
            pieces ^= self.blockers.tiles[letter];
        }
        if detail.difficulty {
            solution.difficulty = self.rounds(simd, board.pairs.letters, all_pieces);
        }
    }

    /// How many rounds clear a solvable board, when each removes every free pair.
    #[inline(always)]
    fn rounds<S: Simd>(&self, simd: S, mut letters: u32, mut pieces: u64) -> u32 {
        let mut rounds = 0;
        while letters != 0 {
            let free = self.blockers.open(simd, pieces) & letters;
            for letter in bits(free.into()) {
                pieces ^= self.blockers.tiles[letter];
            }
            letters ^= free;
            rounds += 1;
        }
        rounds
    }

    /// When both paths are open, the one that starts along the row.
    #[inline(always)]
    fn path(&self, board: Shisen<'_>, letter: usize, pieces: u64) -> Move {
        let [from, to] = board.pairs.ends(board.grid, letter);
        let along_row = self.blockers.paths[0][letter] & pieces == 0;
        let corner = if along_row { (from.0, to.1) } else { (to.0, from.1) };
        Move::Remove { from, bend: (corner != from && corner != to).then_some(corner), to }
    }
}

#[inline(always)]
fn name_of(letter: usize) -> char {
    char::from(b'A' + (letter % 32) as u8)
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;
    use proptest::prelude::*;

    use super::*;
    use crate::puzzles::common::grid::Grid;
    use crate::puzzles::shisen::pairs::Pairs;
    use crate::testing::{levels, seeded};

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn every_instruction_set_gives_the_same_solution(
            cells in (1..=26u8, 0..12usize).prop_flat_map(|(pairs, rows)| {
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
                dispatch!(level, simd => ShisenSolver::default().solve(simd, board, Detail::ALL, &mut solution));
                format!("{solution:?}")
            }).collect();
            solutions.dedup();
            prop_assert_eq!(solutions.len(), 1);
        }
    }
}
