//! Finds the first removal order by always taking the smallest free letter.
//!
//! A removal never blocks a pair, so that greed is exact. `blockers` counts what lies on each path
//! of one board, and `side_by_side` plays eight small boards at once. Start with `solve`.

pub mod blockers;
pub mod side_by_side;

use std::hint::select_unpredictable;

use fearless_simd::{prelude::*, u8x64};

use self::blockers::Blockers;
use super::board::Shisen;
use crate::base::bits;
use crate::puzzles::common::{Detail, Move, Point, Solution, Status};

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
        let mut counts = self.blockers.find(simd, board);
        // A removal never blocks anything, so the smallest free letter is always the right one.
        let mut order = [0; 32];
        let mut along_rows = 0;
        let mut letters = board.pairs.letters;
        let order = &mut order[..letters.count_ones() as usize];
        // Each step waits for the one before, so the rounds are counted meanwhile.
        let mut rounds = Rounds { letters, counts, round: 0, count: 0 };
        for name in &mut *order {
            if detail.difficulty {
                rounds.take_one(simd, &self.blockers);
            }
            let (free, along_row) = open(counts, letters);
            if free == 0 {
                solution.start(Status::Impossible);
                if detail.proof {
                    solution.proof.extend(bits(letters.into()).map(name_of).map(char::from));
                }
                return;
            }
            let letter = free.trailing_zeros() as usize;
            *name = name_of(letter);
            along_rows |= along_row & 1 << letter;
            letters ^= 1 << letter;
            counts -= self.blockers.of_letter(simd, letter);
        }
        solution.start(Status::Solved);
        solution.answer += str::from_utf8(order).unwrap_or_default();
        if detail.moves {
            let letters = order.iter().map(|name| usize::from(name - b'A'));
            solution.moves.extend(letters.map(|letter| {
                path_between(self.blockers.ends(letter), along_rows >> letter & 1 == 1)
            }));
        }
        solution.difficulty = rounds.count;
    }
}

/// When both paths are open, the move takes the one that starts along the row.
#[inline(always)]
pub fn path_between([from, to]: [Point; 2], is_along_row: bool) -> Move {
    let corner = (
        select_unpredictable(is_along_row, from.0, to.0),
        select_unpredictable(is_along_row, to.1, from.1),
    );
    let is_bent = (from.0 != to.0) & (from.1 != to.1);
    Move::Remove { from, bend: is_bent.then_some(corner), to }
}

/// Plays a board in rounds, each of which removes every pair that was free at its start.
struct Rounds<S: Simd> {
    letters: u32,
    counts: u8x64<S>,
    /// What is left of the latest round.
    round: u32,
    count: u32,
}

impl<S: Simd> Rounds<S> {
    /// A letter at a time, so that the length of a round is no branch to be guessed. On an impossible
    /// board, it means nothing.
    #[inline(always)]
    fn take_one(&mut self, simd: S, blockers: &Blockers) {
        self.count += u32::from(self.round == 0);
        self.round =
            select_unpredictable(self.round == 0, open(self.counts, self.letters).0, self.round);
        let letter = self.round.trailing_zeros() as usize % 32;
        self.round ^= 1 << letter;
        self.letters ^= 1 << letter;
        self.counts -= blockers.of_letter(simd, letter);
    }
}

/// The `letters` that have an open path, and all whose path along the row is open.
#[inline(always)]
fn open<S: Simd>(counts: u8x64<S>, letters: u32) -> (u32, u32) {
    let paths = counts.simd_eq(1).to_bitmask();
    ((paths as u32 | (paths >> 32) as u32) & letters, paths as u32)
}

#[inline(always)]
fn name_of(letter: usize) -> u8 {
    b'A' + (letter % 32) as u8
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;
    use proptest::prelude::*;

    use super::*;
    use crate::puzzles::common::grid::Grid;
    use crate::puzzles::shisen::board::Pairs;
    use crate::puzzles::shisen::grade::Position;
    use crate::testing::{levels, seeded};

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn every_instruction_set_plays_as_the_rules_do(
            (cols, cells) in (1..=26u8, 0..12usize, 0..9usize, prop_oneof![1..20usize, 250..300usize]).prop_flat_map(|(pairs, spare, walls, cols)| {
                let mut cells: Vec<u8> = (b'A'..b'A' + pairs).flat_map(|l| [l, l]).chain(vec![b'*'; walls]).collect();
                cells.resize((cells.len() + cols * spare).next_multiple_of(cols), b'.');
                (Just(cols), Just(cells).prop_shuffle())
            })
        ) {
            let grid = Grid::new(cells.len() / cols, cols, &cells);
            let mut game = Position::new(&grid, Default::default());
            let mut order = String::new();
            while let Some(letter) = game.letters().bytes().find(|&letter| game.blockers(letter).is_none()) {
                game.remove(letter);
                order.push(letter.into());
            }
            let mut solutions: Vec<Solution> = levels().into_iter().map(|level| {
                let (mut pairs, mut solution) = (Pairs::default(), Solution::default());
                dispatch!(level, simd => pairs.find(simd, &grid)).unwrap();
                let board = Shisen { grid: &grid, pairs: &pairs };
                dispatch!(level, simd => ShisenSolver::default().solve(simd, board, Detail::ALL, &mut solution));
                solution
            }).collect();
            solutions.dedup();
            prop_assert_eq!(solutions.len(), 1);
            prop_assert_eq!(solutions[0].proof(), game.letters());
            prop_assert!(!game.letters().is_empty() || solutions[0].answer() == order);
        }
    }
}
