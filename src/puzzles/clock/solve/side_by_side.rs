//! The batch kernel for any one shape and any states: the general method, with a board in each
//! byte lane and a vector for each cell.

use fearless_simd::{prelude::*, u8x32, u16x16};

use super::algebra::Diagonal;
use super::cheapest::Scratch;
use super::echelon::{ARITHMETIC, look_up};
use super::plan::Plan;
use crate::base::{bits, live_lanes};
use crate::puzzles::clock::board::{MAX_SIDE, Shape, reduce_lanes};
use crate::puzzles::common::{Effort, Stack, StackAnswers};

/// One cell of every board.
type Lanes = [u8; Stack::CAPACITY];

#[derive(Default)]
pub struct SideBySide {
    /// Each is in reading order, and a whole number of squares long.
    hands: Vec<Lanes>,
    presses: Vec<Lanes>,
    /// The presses of each board in turn.
    by_board: Vec<u8>,
    scratch: Scratch,
}

impl SideBySide {
    #[inline(always)]
    pub fn solve<S: Simd>(
        &mut self,
        simd: S,
        stack: &Stack,
        plan: &Plan,
        effort: &mut Effort,
        answers: &mut StackAnswers,
    ) {
        let shape = plan.shape;
        effort.charge(16 * shape.cells() as u64);
        let highest = self.load(simd, stack, shape.cells());
        answers.len = highest[..stack.len].iter().take_while(|&&hand| hand < shape.states).count();

        let mut spill = [Lanes::default(); MAX_SIDE];
        self.chase(simd, shape, shape.is_wide(), &mut spill);
        let (mut first_row, impossible) = first_rows(simd, plan, &spill);
        self.chase(simd, shape, shape.is_wide(), &mut first_row);
        answers.numbers = self.totals(simd, shape.cells());

        if let Some(pricing) = &plan.pricing {
            self.unload(simd);
            let mut top_row = [Lanes::default(); MAX_SIDE];
            for board in bits(live_lanes(answers.len) & !impossible) {
                let presses = &self.by_board[board * self.presses.len()..][..shape.cells()];
                let best = pricing.cheapest(simd.level(), presses, &mut self.scratch, effort);
                answers.numbers[board] = best.presses as u16;
                for (column, &presses) in top_row.iter_mut().zip(&best.head[..shape.cols]) {
                    column[board] = presses;
                }
            }
            if effort.detail.moves {
                self.chase(simd, shape, false, &mut top_row);
            }
        }
        for board in bits(impossible) {
            answers.numbers[board] = StackAnswers::IMPOSSIBLE;
        }
        if effort.detail.moves {
            self.unload(simd);
            for (board, presses) in self.by_board.chunks(self.presses.len()).enumerate() {
                answers.bytes_mut(board)[..presses.len()].copy_from_slice(presses);
            }
        }
    }

    /// Fills `hands`, and returns each board's highest.
    #[inline(always)]
    fn load<S: Simd>(&mut self, simd: S, stack: &Stack, cells: usize) -> Lanes {
        let length = cells.next_multiple_of(SQUARE);
        self.hands.resize(length, Lanes::default());
        self.presses.resize(length, Lanes::default());
        for (index, square) in self.hands.as_chunks_mut().0.iter_mut().enumerate() {
            for (board, row) in square.iter_mut().enumerate() {
                let digits =
                    u8x32::from_slice(simd, &stack.padded(board)[index * SQUARE..][..SQUARE]);
                (digits - b'0').store_array(row);
            }
            transpose(simd, square);
        }
        let mut highest = u8x32::splat(simd, 0);
        for hands in &self.hands[..cells] {
            highest = highest.max(u8x32::load_array_ref(simd, hands));
        }
        highest.to_array()
    }

    /// Fills `by_board` from `presses`.
    #[inline(always)]
    fn unload<S: Simd>(&mut self, simd: S) {
        let length = self.presses.len();
        self.by_board.resize(Stack::CAPACITY * length, 0);
        for (index, square) in self.presses.as_chunks().0.iter().enumerate() {
            let mut square = *square;
            transpose(simd, &mut square);
            for (board, row) in square.iter().enumerate() {
                self.by_board[board * length + index * SQUARE..][..SQUARE].copy_from_slice(row);
            }
        }
    }

    /// Chases from the first row in `line` into `presses`, and leaves the spill in `line`.
    #[inline(always)]
    fn chase<S: Simd>(
        &mut self,
        simd: S,
        shape: Shape,
        transposed: bool,
        line: &mut [Lanes; MAX_SIDE],
    ) {
        let Shape { rows, cols, states } = shape;
        let (width, height) = if transposed { (rows, cols) } else { (cols, rows) };
        // How far apart, in reading order, the cells of a line lie, and the lines.
        let (along, across) = if transposed { (cols, 1) } else { (1, cols) };
        let zero = u8x32::splat(simd, 0);
        let full_turns = u8x32::splat(simd, 5 * states);
        let line = &mut line[..width];
        for depth in 0..height {
            let mut left = zero;
            let mut middle = u8x32::load_array_ref(simd, &line[0]);
            for place in 0..width {
                let cell = depth * across + place * along;
                let right = if place + 1 < width {
                    u8x32::load_array_ref(simd, &line[place + 1])
                } else {
                    zero
                };
                let above = if depth > 0 {
                    u8x32::load_array_ref(simd, &self.presses[cell - across])
                } else {
                    zero
                };
                let turned =
                    u8x32::load_array_ref(simd, &self.hands[cell]) + above + left + middle + right;
                reduce_lanes(full_turns - turned, states).store_array(&mut line[place]);
                middle.store_array(&mut self.presses[cell]);
                left = middle;
                middle = right;
            }
        }
    }

    #[inline(always)]
    fn totals<S: Simd>(&self, simd: S, cells: usize) -> [u16; Stack::CAPACITY] {
        let mut totals = [u16x16::splat(simd, 0); 2];
        // The presses of 28 cells add up to at most 252, which fits a byte.
        for some in self.presses[..cells].chunks(28) {
            let mut sum = u8x32::splat(simd, 0);
            for presses in some {
                sum += u8x32::load_array_ref(simd, presses);
            }
            let (low, high) = sum.widen();
            totals = [totals[0] + low, totals[1] + high];
        }
        totals[0].combine(totals[1]).to_array()
    }
}

/// [`Plan::first_row`] for every board. Also returns a bit for each that is impossible.
#[inline(always)]
fn first_rows<S: Simd>(simd: S, plan: &Plan, spill: &[Lanes]) -> ([Lanes; MAX_SIDE], u64) {
    let Diagonal { left, divisors, right_columns } = &plan.diagonal;
    let states = plan.shape.states;
    let tables = &ARITHMETIC[usize::from(states)];
    let zero = u8x32::splat(simd, 0);
    let mut first_row = [Lanes::default(); MAX_SIDE];
    let mut remainders = zero;
    for ((factors, &divisor), column) in left.iter().zip(divisors).zip(right_columns) {
        let mut wanted = zero;
        for (&factor, spill) in factors.iter().zip(spill) {
            let negated = &tables.times[usize::from(states - factor)];
            let sum = wanted + look_up(simd, negated, u8x32::load_array_ref(simd, spill));
            wanted = sum.min(sum - states);
        }
        let quotient = look_up(simd, &tables.over[usize::from(divisor)], wanted);
        remainders |= wanted - look_up(simd, &tables.times[usize::from(divisor)], quotient);
        for (&factor, presses) in column.iter().zip(&mut first_row) {
            let product = look_up(simd, &tables.times[usize::from(factor)], quotient);
            let sum = u8x32::load_array_ref(simd, presses) + product;
            sum.min(sum - states).store_array(presses);
        }
    }
    (first_row, remainders.simd_ne(0).to_bitmask())
}

const SQUARE: usize = Stack::CAPACITY;

/// Swaps rows with columns. A perfect shuffle of all the bytes rotates the ten bits of each one's
/// place by one, so five shuffles swap the row's five with the column's.
///
/// ```text
/// a0 a1 a2 a3        a0 c0 a1 c1        a0 b0 c0 d0
/// b0 b1 b2 b3   →    a2 c2 a3 c3   →    a1 b1 c1 d1
/// c0 c1 c2 c3        b0 d0 b1 d1        a2 b2 c2 d2
/// d0 d1 d2 d3        b2 d2 b3 d3        a3 b3 c3 d3
/// ```
#[inline(always)]
fn transpose<S: Simd>(simd: S, square: &mut [Lanes; SQUARE]) {
    const { assert!(SQUARE == 1 << 5) };
    let mut other = [Lanes::default(); SQUARE];
    let mut third = other;
    shuffle(simd, square, &mut other);
    shuffle(simd, &other, &mut third);
    shuffle(simd, &third, &mut other);
    shuffle(simd, &other, &mut third);
    shuffle(simd, &third, square);
}

#[inline(always)]
fn shuffle<S: Simd>(simd: S, from: &[Lanes; SQUARE], to: &mut [Lanes; SQUARE]) {
    for row in 0..SQUARE / 2 {
        let upper = u8x32::load_array_ref(simd, &from[row]);
        let lower = u8x32::load_array_ref(simd, &from[row + SQUARE / 2]);
        let (first, second) = upper.interleave(lower);
        first.store_array(&mut to[2 * row]);
        second.store_array(&mut to[2 * row + 1]);
    }
}
