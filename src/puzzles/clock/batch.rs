//! Checks a stack of boards, and gives it to the kernel for small boards.

use fearless_simd::Simd;

use super::board::{Shape, high_hands};
use super::small;
use super::small::{SmallPlan, SmallPlans};
use crate::puzzles::common::effort::Effort;
use crate::puzzles::common::solution::Method;
use crate::puzzles::common::stack::{Stack, StackAnswers};

/// The plan for `shape`, if the small kernel takes it and the search allows that.
#[inline(always)]
pub fn small_plan(shape: Shape, effort: &Effort) -> Option<&'static SmallPlan> {
    if effort.search.method != Method::Auto {
        return None;
    }
    SmallPlan::get(shape).filter(|plan| plan.solutions() <= effort.search.max_search)
}

/// Solves boards with the states of `model`, up to the first that is not valid or has more
/// solutions than may be tried.
#[inline(always)]
pub fn solve_stack<S: Simd>(
    simd: S,
    model: Shape,
    stack: &Stack,
    effort: &mut Effort,
) -> StackAnswers {
    let Some(plan) = small_plan(model, effort) else { return StackAnswers::default() };
    if !stack.is_mixed {
        return solve_planned(simd, stack, stack.len, model.states, plan, effort);
    }
    let mut plans = [plan; Stack::CAPACITY];
    let mut planned = 0;
    for &(rows, cols) in &stack.sizes[..stack.len] {
        let Some(plan) = small_plan(Shape { rows, cols, ..model }, effort) else { break };
        plans[planned] = plan;
        planned += 1;
    }
    solve_planned(simd, stack, planned, model.states, &plans, effort)
}

#[inline(always)]
fn solve_planned<S: Simd>(
    simd: S,
    stack: &Stack,
    count: usize,
    states: u8,
    plans: impl SmallPlans,
    effort: &mut Effort,
) -> StackAnswers {
    let mut answers = StackAnswers::default();
    let mut solutions = 0;
    for (board, digits) in stack.boards[..count].iter().enumerate() {
        let (too_high, evidence) = high_hands(simd, digits, plans.of(board).cells(), states);
        if too_high {
            break;
        }
        answers.len += 1;
        answers.evidence += evidence;
        solutions += plans.of(board).solutions();
    }
    let boards = std::array::from_fn(|board| &stack.boards[board][..]);
    answers.numbers = small::solve(plans, boards, answers.len, &mut [[0; _]; _]);
    effort.charge(2 * solutions);
    answers
}
