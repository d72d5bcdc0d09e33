//! The batch kernel for boards of up to 64 cells.
//!
//! One board's steps each wait for the one before. Those of eight boards fill that time.

use fearless_simd::{prelude::*, u64x8};

use super::board::LETTERS;
use super::lanes::{EightBoards, Geometry, LANES, LetterLanes, MOST_STACKED_CELLS};
use crate::puzzles::common::stack::{Stack, StackAnswers};
use crate::vector::bits::live_lanes;

/// Solves boards up to the first that is not valid.
#[inline(always)]
pub fn solve_side_by_side<S: Simd>(simd: S, stack: &Stack, answers: &mut StackAnswers) {
    let (rows, cols) = stack.sizes[0];
    debug_assert!(rows * cols <= MOST_STACKED_CELLS && !stack.is_mixed);
    answers.start(true, LETTERS);
    let geometry = Geometry::new(cols);
    let mut boards = EightBoards::default();
    let none = u64x8::splat(simd, 0);
    let mut pairs = [LetterLanes { tiles: none, paths: [none; 2] }; LETTERS];
    let mut removed = [[0; LANES]; LETTERS];
    for first in (0..stack.len).step_by(LANES) {
        let valid = boards.read(simd, stack, first, live_lanes(rows * cols)).min(stack.len - first);
        let letters = boards.find_pairs(simd, geometry, &mut pairs);
        let left = boards.play(simd, &pairs[..letters], &mut removed);
        for lane in 0..valid {
            let board = first + lane;
            let cells = &stack.padded(board)[..64];
            for (letter, removed) in answers.bytes_mut(board)[..LETTERS].iter_mut().zip(&removed) {
                *letter = cells[removed[lane].trailing_zeros() as usize % 64];
            }
            let pairs = boards.all_tiles[lane].count_ones() as u16 / 2;
            answers.numbers[board] =
                if left[lane] == boards.walls[lane] { pairs } else { StackAnswers::IMPOSSIBLE };
        }
        answers.len += valid;
        if valid < LANES {
            break;
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::puzzles::common::grid::Grid;
    use crate::puzzles::common::names::{EMPTY, WALL};

    use crate::puzzles::shisen::rules::Position;

    use crate::testing::{levels, seeded};

    fn boards(cells: usize) -> impl Strategy<Value = Vec<u8>> {
        let letters = Just(Vec::from_iter(b'A'..=b'Z')).prop_shuffle();
        (letters, 0..=LETTERS.min(cells / 2), 0..3usize).prop_flat_map(
            move |(letters, pairs, walls)| {
                let mut board = letters[..pairs].repeat(2);
                board.resize(board.len() + walls, WALL);
                board.resize(cells, EMPTY);
                Just(board).prop_shuffle()
            },
        )
    }

    /// The plain twin, by the rules.
    fn first_order(grid: &Grid) -> Option<Vec<u8>> {
        let mut game = Position::new(grid, Default::default());
        let mut order = Vec::new();
        while let Some(letter) =
            game.letters().bytes().find(|&letter| game.blockers(letter).is_none())
        {
            game.remove(letter);
            order.push(letter);
        }
        game.letters().is_empty().then_some(order)
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn a_stack_gets_the_answers_of_its_boards_up_to_an_invalid_one(
            (cols, boards) in prop_oneof![1..=10usize, 1..=64usize]
                .prop_flat_map(|cols| (Just(cols), 1..=64 / cols))
                .prop_flat_map(|(cols, rows)| (Just(cols), vec(boards(rows * cols), 1..=Stack::CAPACITY))),
            invalid in 0..2 * Stack::CAPACITY, flaw in prop::sample::select(&b"A+"[..]),
        ) {
            let rows = boards[0].len() / cols;
            let mut stack = Stack::default();
            for (index, ((cells, _), board)) in stack.refill(Some((rows, cols))).zip(&boards).enumerate() {
                cells.fill(b'A');
                cells[..board.len()].copy_from_slice(board);
                if index == invalid {
                    cells[0] = if cells[0] == flaw { EMPTY } else { flaw };
                }
            }
            stack.len = boards.len();
            let expected: Vec<_> = boards.iter().take(invalid).map(|cells| first_order(&Grid::new(rows, cols, cells))).collect();
            for level in levels() {
                let mut answers = StackAnswers::default();
                dispatch!(level, simd => solve_side_by_side(simd, &stack, &mut answers));
                let order = |board| answers.bytes(board).get(..answers.numbers[board].into()).map(Vec::from);
                prop_assert_eq!(&Vec::from_iter((0..answers.len).map(order)), &expected);
            }
        }
    }
}
