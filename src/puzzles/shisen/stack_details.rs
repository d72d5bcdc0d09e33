//! The moves, the rounds and the proofs of eight boards that were played side by side.

use std::ops::Range;

use fearless_simd::{prelude::*, u64x8};

use super::board::LETTERS;
use super::lanes::{Boards, Geometry, LANES, MOST_STACKED_CELLS, Pair};
use super::solve::path_between;
use crate::puzzles::common::grid::Point;
use crate::puzzles::common::stack::StackAnswers;

pub struct Games<'a, S: Simd> {
    pub boards: &'a Boards,
    pub pairs: &'a [Pair<S>],
    /// The tiles of each step. Past the end of a board's game, they mean nothing.
    pub removed: &'a [[u64; LANES]],
    /// The pieces at the end.
    pub left: [u64; LANES],
    /// Which boards of the stack the valid lanes are.
    pub in_stack: Range<usize>,
}

impl<S: Simd> Games<'_, S> {
    /// `answers` must have the orders.
    #[inline(always)]
    pub fn add_moves(
        &self,
        simd: S,
        geometry: Geometry,
        places: &Places,
        answers: &mut StackAnswers,
    ) {
        let along_rows = self.along_rows(simd, geometry);
        for (lane, board) in self.in_stack.clone().enumerate() {
            let length = answers.text_length(board).unwrap_or(0);
            let steps = self.removed.iter().zip(&along_rows).take(length);
            answers.moves[board].clear();
            answers.moves[board].extend(steps.map(|(tiles, along_row)| {
                path_between(places.ends(tiles[lane]), along_row >> lane & 1 == 1)
            }));
        }
    }

    /// By step: a bit for each board whose path along the row was open.
    #[inline(always)]
    fn along_rows(&self, simd: S, geometry: Geometry) -> [u8; LETTERS] {
        let mut pieces = self.boards.pieces(simd);
        let mut along_rows = [0; LETTERS];
        for (along_row, tiles) in along_rows.iter_mut().zip(self.removed) {
            let pair = geometry.pair(simd, u64x8::load_array_ref(simd, tiles));
            pieces ^= pair.tiles;
            *along_row = (pieces & pair.paths[0]).simd_eq(0).to_bitmask() as u8;
        }
        along_rows
    }

    /// Counts the rounds, each of which removes every pair that was free at its start.
    #[inline(always)]
    pub fn add_difficulties(&self, simd: S, answers: &mut StackAnswers) {
        let mut pieces = self.boards.pieces(simd);
        let mut rounds = u64x8::splat(simd, 0);
        loop {
            let mut next = pieces;
            for pair in self.pairs {
                next = pair.is_blocked(pieces).select(next, next ^ pair.tiles);
            }
            let is_over = next.simd_eq(pieces);
            if is_over.all_true() {
                break;
            }
            rounds = is_over.select(rounds, rounds + 1);
            pieces = next;
        }
        for (board, rounds) in self.in_stack.clone().zip(rounds.to_array()) {
            answers.difficulties[board] = rounds as u16;
        }
    }

    /// The letters that are left.
    pub fn add_proofs(&self, answers: &mut StackAnswers) {
        for (lane, proof) in answers.proofs[self.in_stack.clone()].iter_mut().enumerate() {
            proof.clear();
            for (letter, tiles) in ('A'..).zip(&self.boards.tiles) {
                if tiles[lane] & self.left[lane] != 0 {
                    proof.push(letter);
                }
            }
        }
    }
}

/// By cell: its row and column.
pub struct Places([(u8, u8); MOST_STACKED_CELLS]);

impl Places {
    pub fn new(cols: usize) -> Self {
        let cols = cols as u8;
        Self(std::array::from_fn(|cell| (cell as u8 / cols, cell as u8 % cols)))
    }

    /// Of a pair's tiles, in reading order.
    #[inline(always)]
    fn ends(&self, tiles: u64) -> [Point; 2] {
        let place = |cell: u32| {
            let (row, col) = self.0[cell as usize % MOST_STACKED_CELLS];
            (row.into(), col.into())
        };
        [place(tiles.trailing_zeros()), place((tiles | 1).ilog2())]
    }
}
