//! Gives a stack of boards to the kernel that suits it.

use fearless_simd::{prelude::*, u8x64};

use super::side_by_side::SideBySide;
use super::small::{Presses, SmallPlan, SmallPlans, UNSOLVABLE, small_plan};
use super::{ClockSolver, small};
use crate::base::{dispatch, live_lanes};
use crate::puzzles::clock::board::{CLOCK, Clock, Shape};
use crate::puzzles::common::{Effort, Grid, Method, Stack, StackAnswers};

/// Boards with more solutions are solved one at a time, so that a stack never takes long.
const MOST_SOLUTIONS: u64 = CLOCK.quick_search;

#[derive(Default)]
pub struct BatchSolver {
    pub single: ClockSolver,
    side_by_side: SideBySide,
}

impl BatchSolver {
    #[inline(always)]
    pub fn takes(&mut self, shape: Shape, is_mixed: bool, effort: &Effort) -> bool {
        if small_plan(shape, effort).is_some() {
            return true;
        }
        let most = effort.search.limit().min(MOST_SOLUTIONS);
        !is_mixed
            && effort.search.method == Method::Auto
            && self.single.plans.get(shape).solutions.within(most).is_some()
    }

    /// Solves boards up to the first that is not valid, or has more solutions than may be tried.
    #[inline(always)]
    pub fn solve<S: Simd>(
        &mut self,
        simd: S,
        stack: &Stack,
        states: u8,
        effort: &mut Effort,
        answers: &mut StackAnswers,
    ) {
        let (rows, cols) = stack.sizes[0];
        let shape = Shape { rows, cols, states };
        answers.start(false, if effort.detail.moves { stack.padded(0).len() } else { 0 });
        match small_plan(shape, effort) {
            Some(plan) if stack.is_mixed => solve_mixed(simd, stack, states, plan, effort, answers),
            Some(plan) => solve_small(simd, stack, stack.len, states, plan, effort, answers),
            None if stack.is_mixed => {}
            None => {
                let plan = self.single.plans.get(shape);
                // A call of its own keeps this large kernel out of the loops of the small boards.
                dispatch!(simd.level(), simd => self.side_by_side.solve(simd, stack, plan, effort, answers))
            }
        }
        if effort.detail.proof {
            self.prove(stack, states, answers);
        }
    }

    fn prove(&mut self, stack: &Stack, states: u8, answers: &mut StackAnswers) {
        for board in 0..answers.len {
            if answers.numbers[board] == StackAnswers::IMPOSSIBLE {
                let (rows, cols) = stack.sizes[board];
                let grid = Grid::new(rows, cols, stack.cells(board));
                answers.proofs[board] = self.single.proof(Clock::plain(&grid, states));
            }
        }
    }
}

#[inline(always)]
fn solve_mixed<S: Simd>(
    simd: S,
    stack: &Stack,
    states: u8,
    first_plan: &'static SmallPlan,
    effort: &mut Effort,
    answers: &mut StackAnswers,
) {
    let mut plans = [first_plan; Stack::CAPACITY];
    let mut planned = 0;
    for &(rows, cols) in &stack.sizes[..stack.len] {
        let Some(plan) = small_plan(Shape { rows, cols, states }, effort) else { break };
        plans[planned] = plan;
        planned += 1;
    }
    solve_small(simd, stack, planned, states, &plans, effort, answers);
}

#[inline(always)]
fn solve_small<S: Simd>(
    simd: S,
    stack: &Stack,
    count: usize,
    states: u8,
    plans: impl SmallPlans,
    effort: &mut Effort,
    answers: &mut StackAnswers,
) {
    let boards = std::array::from_fn(|board| stack.padded(board));
    // A bit for each board that has a hand too high.
    let mut too_high = 0u64;
    for (board, digits) in boards.iter().enumerate().take(count) {
        let hands = u8x64::from_slice(simd, &digits[..64]) - b'0';
        let live = live_lanes(plans.of(board).cells());
        too_high |= u64::from(hands.simd_ge(states).to_bitmask() & live != 0) << board;
    }
    let valid = count.min(too_high.trailing_zeros() as usize);
    effort.charge((0..valid).map(|board| 2 * plans.of(board).solutions()).sum());
    let mut presses: Presses<{ Stack::CAPACITY }> = Default::default();
    let totals = small::solve(plans, boards, valid, &mut presses);
    answers.len = valid;
    for (number, &total) in answers.numbers.iter_mut().zip(&totals) {
        *number = if total == UNSOLVABLE { StackAnswers::IMPOSSIBLE } else { total.into() };
    }
    if effort.detail.moves {
        for (board, &(_, cols)) in stack.sizes[..valid].iter().enumerate() {
            let grid = answers.bytes_mut(board);
            // Each row overwrites what the one before had past its last column.
            for (row, presses) in presses.iter().enumerate() {
                grid[row * cols..][..8].copy_from_slice(&presses[board].to_le_bytes());
            }
        }
    }
}
