//! Chooses the method for a board, and turns its presses into a solution.

use fearless_simd::{Level, Simd};

use super::board::{Clock, MAX_SIDE, Shape, high_hands};
use super::cache::Plans;
use super::chase::Chase;
use super::coset::Line;
use super::count::BigCount;
use super::small::{Presses, SmallPlan, SmallPlans, UNSOLVABLE};
use super::{exhaustive, small};
use crate::puzzles::common::grid::Grid;
use crate::puzzles::common::solution::{Detail, Method, Move, Search, Solution, Status};
use crate::puzzles::common::stack::Stack;
use crate::puzzles::common::states::StatesEvidence;
use crate::stop::Stop;

pub struct ClockSolver {
    search: Search,
    stop: Stop,
    level: Level,
    /// Search done so far, in rough nanoseconds.
    pub work: u64,
    plans: Plans,
    chase: Chase,
    presses: Vec<u8>,
    lines: Vec<Line>,
}

/// The answers of a [`Stack`]'s first boards.
#[derive(Default)]
pub struct StackAnswers {
    totals: [u8; Stack::CAPACITY],
    len: usize,
    pub hands: StatesEvidence,
}

impl StackAnswers {
    /// For each board, the fewest presses, or `None` if it is impossible.
    #[inline(always)]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Option<u8>> {
        self.totals[..self.len].iter().map(|&total| (total != UNSOLVABLE).then_some(total))
    }
}

enum Found {
    /// The best presses are in [`ClockSolver::presses`].
    Presses,
    Nothing,
    TooMany(BigCount),
}

impl ClockSolver {
    pub fn new(search: Search, stop: Stop) -> Self {
        let (plans, chase, presses, lines) = Default::default();
        Self { search, stop, level: Level::new(), work: 0, plans, chase, presses, lines }
    }

    #[inline(always)]
    pub fn solve(&mut self, board: Clock<'_>, detail: Detail, solution: &mut Solution) {
        if let Some(plan) = self.small_plan(board.shape()) {
            let mut rows = Presses::default();
            self.work = self.work.saturating_add(2 * plan.solutions());
            match small::solve(plan, [board.grid.padded()], 1, &mut rows) {
                [UNSOLVABLE] if detail.proof => {}
                [UNSOLVABLE] => return solution.start(Status::Impossible),
                [total] => {
                    solved(total.into(), solution);
                    if detail.moves {
                        list_small_moves(&rows[..board.grid.rows()], solution);
                    }
                    return;
                }
            }
        }
        self.solve_any(board, detail, solution);
    }

    #[inline(always)]
    fn small_plan(&self, shape: Shape) -> Option<&'static SmallPlan> {
        let plan = (self.search.method == Method::Auto).then(|| SmallPlan::get(shape))?;
        plan.filter(|plan| plan.solutions() <= self.search.max_search)
    }

    #[inline(always)]
    pub fn takes_stack(&self, model: Clock<'_>) -> bool {
        self.small_plan(model.shape()).is_some()
    }

    /// Solves boards with the states of `model`, up to the first that is not valid or has more
    /// solutions than may be tried.
    #[inline(always)]
    pub fn solve_stack<S: Simd>(
        &mut self,
        simd: S,
        model: Clock<'_>,
        stack: &Stack,
    ) -> StackAnswers {
        let Some(plan) = self.small_plan(model.shape()) else { return StackAnswers::default() };
        if !stack.is_mixed {
            return self.solve_planned(simd, stack, stack.len, model.states, plan);
        }
        let (mut plans, mut planned, states) = ([plan; Stack::CAPACITY], 0, model.states);
        for &(rows, cols) in &stack.sizes[..stack.len] {
            let Some(plan) = self.small_plan(Shape { rows, cols, states }) else { break };
            plans[planned] = plan;
            planned += 1;
        }
        self.solve_planned(simd, stack, planned, states, &plans)
    }

    #[inline(always)]
    fn solve_planned<S: Simd>(
        &mut self,
        simd: S,
        stack: &Stack,
        count: usize,
        states: u8,
        plans: impl SmallPlans,
    ) -> StackAnswers {
        let (mut answers, mut solutions) = (StackAnswers::default(), 0);
        for (board, digits) in stack.boards[..count].iter().enumerate() {
            let (too_high, hands) = high_hands(simd, digits, plans.of(board).cells(), states);
            if too_high {
                break;
            }
            answers.len += 1;
            answers.hands += hands;
            solutions += plans.of(board).solutions();
        }
        let boards = std::array::from_fn(|board| &stack.boards[board][..]);
        answers.totals = small::solve(plans, boards, answers.len, &mut [[0; _]; _]);
        self.work = self.work.saturating_add(2 * solutions);
        answers
    }

    #[inline(never)]
    fn solve_any(&mut self, board: Clock<'_>, detail: Detail, solution: &mut Solution) {
        self.chase.load(board.shape(), board.grid.cells());
        self.work = self.work.saturating_add(8 * board.grid.len() as u64);
        let found = match self.search.method {
            Method::Auto => self.search_by_algebra(board),
            Method::Exhaustive => self.search_every_row(board),
        };
        match found {
            Found::Presses => {
                solved(self.presses.iter().map(|&times| u32::from(times)).sum(), solution);
                if detail.moves {
                    list_moves(&self.presses, board.grid.cols(), solution);
                }
            }
            Found::Nothing => {
                solution.start(Status::Impossible);
                if detail.proof {
                    solution.proof = self.proof(board);
                }
            }
            Found::TooMany(count) => {
                solution.start(Status::Undecided);
                solution.obstacle = format!(
                    "finding the fewest presses means trying {count} first rows, \
                     more than --max-search {}",
                    self.search.max_search
                );
            }
        }
    }

    fn search_by_algebra(&mut self, board: Clock<'_>) -> Found {
        let plan = self.plans.get(board.shape());
        let mut first_row = [0; MAX_SIDE];
        if plan.first_row(self.chase.run(&[0; MAX_SIDE]), &mut first_row).is_err() {
            return Found::Nothing;
        }
        let Some(candidates) = plan.solutions.within(self.search.max_search) else {
            return Found::TooMany(plan.solutions);
        };
        self.chase.run(&first_row);
        self.chase.read_presses(&mut self.presses);
        plan.kernel.minimise(self.level, &mut self.presses, &mut self.lines, &self.stop);
        self.charge(candidates, 3 + board.grid.len() / 64);
        Found::Presses
    }

    fn search_every_row(&mut self, board: Clock<'_>) -> Found {
        let count = BigCount::product(std::iter::repeat_n(board.states, self.chase.width()));
        let Some(first_rows) = count.within(self.search.max_search) else {
            return Found::TooMany(count);
        };
        self.charge(first_rows, board.grid.len());
        let Some(presses) = exhaustive::search(&self.chase, board.states, first_rows, &self.stop)
        else {
            return Found::Nothing;
        };
        self.presses = presses;
        Found::Presses
    }

    fn charge(&mut self, candidates: u64, cost_of_each: usize) {
        self.work = self.work.saturating_add(candidates.saturating_mul(cost_of_each as u64));
    }

    /// The proof comes from the algebra under either method, so that both write the same key.
    fn proof(&mut self, board: Clock<'_>) -> String {
        let plan = self.plans.get(board.shape());
        let Err(lane) = plan.first_row(self.chase.run(&[0; MAX_SIDE]), &mut [0; MAX_SIDE]) else {
            return String::new();
        };
        let digits: Vec<u8> = plan.proof(lane).iter().map(|weight| b'0' + weight).collect();
        Grid::new(board.grid.rows(), board.grid.cols(), &digits).to_string()
    }
}

#[inline(always)]
fn solved(presses: u32, solution: &mut Solution) {
    solution.start(Status::Solved);
    solution.difficulty = presses;
    itoa::Buffer::new().format(presses).bytes().for_each(|digit| solution.answer.push(digit));
}

#[inline(never)]
fn list_small_moves(rows: &[[u64; 1]], solution: &mut Solution) {
    let mut cells = [[0; 8]; 8];
    cells.iter_mut().zip(rows).for_each(|(cells, [row])| *cells = row.to_le_bytes());
    list_moves(cells[..rows.len()].as_flattened(), 8, solution);
}

fn list_moves(presses: &[u8], cols: usize, solution: &mut Solution) {
    // Each cell is written and only pressed ones are kept: a branch here would be a coin toss.
    solution.moves.resize(presses.len(), Move::Press { at: (0, 0), times: 0 });
    let mut kept = 0;
    for (row, presses) in presses.chunks(cols).enumerate() {
        for (col, &times) in presses.iter().enumerate() {
            solution.moves[kept] = Move::Press { at: (row, col), times: times.into() };
            kept += usize::from(times > 0);
        }
    }
    solution.moves.truncate(kept);
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{levels, seeded};

    /// The board that `presses` makes from a cleared one, with one hand then moved by `nudge`.
    fn scrambled(rows: usize, cols: usize, states: u8, presses: &[u8], nudge: u8) -> Grid {
        let hand = |cell: usize| {
            let near = |other: &usize| {
                (cell / cols).abs_diff(other / cols) + (cell % cols).abs_diff(other % cols) <= 1
            };
            let turns: u8 = (0..rows * cols).filter(near).map(|other| presses[other]).sum();
            b'0' + (turns + if cell == 0 { nudge } else { 0 }) % states
        };
        Grid::new(rows, cols, &(0..rows * cols).map(hand).collect::<Vec<_>>())
    }

    proptest! {
        #![proptest_config(seeded(1500))]

        #[test]
        fn a_stack_gets_the_answers_of_its_boards_up_to_one_that_it_cannot_take(
            boards in vec((1..=8usize, 1..=8usize, vec(0..4u8, 64), 0..2u8), 1..=4),
            states in prop::sample::select(vec![2u8, 4]), copies in 1..=8usize,
            invalid in 0..64usize, max_search in prop::sample::select(vec![16, 1 << 32, 1 << 32]),
        ) {
            let grids: Vec<_> = boards.iter().map(|(rows, cols, presses, nudge)| scrambled(*rows, *cols, states, presses, *nudge)).collect();
            let mut solver = ClockSolver::new(Search { max_search, ..Search::default() }, Stop::default());
            let (mut stack, mut expected) = (Stack::default(), Vec::new());
            (stack.len, stack.is_mixed) = (copies * grids.len(), grids.len() > 1);
            for (index, grid) in grids.iter().cycle().take(stack.len).enumerate() {
                let (board, mut solution) = (Clock { grid, states }, Solution::default());
                solver.solve_any(board, Detail::default(), &mut solution);
                if expected.len() == index && index != invalid && solver.takes_stack(board) {
                    expected.push(solution.answer().parse::<u8>().ok());
                }
                stack.sizes[index] = (grid.rows(), grid.cols());
                let cells = &mut stack.boards[index];
                cells.fill(0xFF);
                cells[..grid.len()].copy_from_slice(grid.cells());
                cells[grid.len() - 1] += if index == invalid { states } else { 0 };
            }
            for level in levels() {
                let model = Clock { grid: &grids[0], states };
                let answers = fearless_simd::dispatch!(level, simd => solver.solve_stack(simd, model, &stack));
                prop_assert_eq!(&answers.iter().collect::<Vec<_>>(), &expected);
            }
        }

        #[test]
        fn the_small_kernel_and_every_instruction_set_agree_with_the_general_method(
            rows in 1..=9usize, cols in 1..=9usize,
            states in prop::sample::select(vec![2u8, 4, 4, 3]),
            presses in vec(0..4u8, 81), nudge in 0..2u8,
        ) {
            let grid = scrambled(rows, cols, states, &presses, nudge);
            let board = Clock { grid: &grid, states };
            let mut solver = ClockSolver::new(Search::default(), Stop::default());
            let (mut fast, mut general) = Default::default();
            let detail = Detail { proof: false, ..Detail::ALL };
            solver.solve(board, detail, &mut fast);
            for level in levels() {
                solver.level = level;
                solver.solve_any(board, detail, &mut general);
                prop_assert_eq!(format!("{fast:?}"), format!("{general:?}"));
            }
        }
    }
}
