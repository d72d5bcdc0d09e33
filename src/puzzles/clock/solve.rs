//! Chooses the method for a board, and turns its presses into a solution.

use fearless_simd::Level;

use super::batch::small_plan;
use super::board::{Clock, MAX_SIDE};
use super::cache::Plans;
use super::chase::Chase;
use super::coset::Line;
use super::count::BigCount;
use super::small::{Presses, UNSOLVABLE};
use super::{exhaustive, small};
use crate::puzzles::common::effort::Effort;
use crate::puzzles::common::grid::Grid;
use crate::puzzles::common::solution::{Method, Move, Solution, Status};

pub struct ClockSolver {
    level: Level,
    plans: Plans,
    chase: Chase,
    presses: Vec<u8>,
    lines: Vec<Line>,
}

impl Default for ClockSolver {
    fn default() -> Self {
        Self {
            level: Level::new(),
            plans: Plans::default(),
            chase: Chase::default(),
            presses: Vec::new(),
            lines: Vec::new(),
        }
    }
}

enum Found {
    /// The best presses are in [`ClockSolver::presses`].
    Presses,
    Nothing,
    TooMany(BigCount),
}

impl ClockSolver {
    #[inline(always)]
    pub fn solve(&mut self, board: Clock<'_>, effort: &mut Effort, solution: &mut Solution) {
        if let Some(plan) = small_plan(board.shape(), effort) {
            let mut rows = Presses::default();
            effort.charge(2 * plan.solutions());
            match small::solve(plan, [board.grid.padded()], 1, &mut rows) {
                [UNSOLVABLE] if effort.detail.proof => {}
                [UNSOLVABLE] => return solution.start(Status::Impossible),
                [total] => {
                    solved(total.into(), solution);
                    if effort.detail.moves {
                        list_small_moves(&rows[..board.grid.rows()], solution);
                    }
                    return;
                }
            }
        }
        self.solve_any(board, effort, solution);
    }

    #[inline(never)]
    fn solve_any(&mut self, board: Clock<'_>, effort: &mut Effort, solution: &mut Solution) {
        self.chase.load(board.shape(), board.grid.cells());
        effort.charge(8 * board.grid.len() as u64);
        let found = match effort.search.method {
            Method::Auto => self.search_by_algebra(board, effort),
            Method::Exhaustive => self.search_every_row(board, effort),
        };
        match found {
            Found::Presses => {
                solved(self.presses.iter().map(|&times| u32::from(times)).sum(), solution);
                if effort.detail.moves {
                    list_moves(&self.presses, board.grid.cols(), solution);
                }
            }
            Found::Nothing => {
                solution.start(Status::Impossible);
                if effort.detail.proof {
                    solution.proof = self.proof(board);
                }
            }
            Found::TooMany(count) => {
                solution.start(Status::Undecided);
                solution.obstacle = format!(
                    "finding the fewest presses means trying {count} first rows, \
                     more than --max-search {}",
                    effort.search.max_search
                );
            }
        }
    }

    fn search_by_algebra(&mut self, board: Clock<'_>, effort: &mut Effort) -> Found {
        let plan = self.plans.get(board.shape());
        let mut first_row = [0; MAX_SIDE];
        if plan.first_row(self.chase.run(&[0; MAX_SIDE]), &mut first_row).is_err() {
            return Found::Nothing;
        }
        let Some(candidates) = plan.solutions.within(effort.search.max_search) else {
            return Found::TooMany(plan.solutions);
        };
        self.chase.run(&first_row);
        self.chase.read_presses(&mut self.presses);
        plan.kernel.minimise(self.level, &mut self.presses, &mut self.lines, &effort.stop);
        effort.charge(candidates.saturating_mul(3 + board.grid.len() as u64 / 64));
        Found::Presses
    }

    fn search_every_row(&mut self, board: Clock<'_>, effort: &mut Effort) -> Found {
        let count = BigCount::product(std::iter::repeat_n(board.states, self.chase.width()));
        let Some(first_rows) = count.within(effort.search.max_search) else {
            return Found::TooMany(count);
        };
        effort.charge(first_rows.saturating_mul(board.grid.len() as u64));
        let Some(presses) = exhaustive::search(&self.chase, board.states, first_rows, &effort.stop)
        else {
            return Found::Nothing;
        };
        self.presses = presses;
        Found::Presses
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
    solution.answer.push_str(itoa::Buffer::new().format(presses));
}

#[inline(never)]
fn list_small_moves(rows: &[[u64; 1]], solution: &mut Solution) {
    let mut cells = [[0; 8]; 8];
    for (cells, [row]) in cells.iter_mut().zip(rows) {
        *cells = row.to_le_bytes();
    }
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
    use crate::puzzles::clock::batch::solve_stack;
    use crate::puzzles::common::solution::{Detail, Search};
    use crate::puzzles::common::stack::{Stack, StackAnswers};
    use crate::stop::Stop;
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
            let mut solver = ClockSolver::default();
            let effort = &mut Effort::new(Search { max_search, ..Search::default() }, Detail::default(), Stop::default());
            let (mut stack, mut expected) = (Stack::default(), Vec::new());
            (stack.len, stack.is_mixed) = (copies * grids.len(), grids.len() > 1);
            for (index, grid) in grids.iter().cycle().take(stack.len).enumerate() {
                let (board, mut solution) = (Clock { grid, states }, Solution::default());
                solver.solve_any(board, effort, &mut solution);
                if expected.len() == index && index != invalid && small_plan(board.shape(), effort).is_some() {
                    expected.push(solution.answer().parse().unwrap_or(StackAnswers::IMPOSSIBLE));
                }
                stack.sizes[index] = (grid.rows(), grid.cols());
                let cells = &mut stack.boards[index];
                cells.fill(0xFF);
                cells[..grid.len()].copy_from_slice(grid.cells());
                cells[grid.len() - 1] += if index == invalid { states } else { 0 };
            }
            for level in levels() {
                let model = Clock { grid: &grids[0], states };
                let answers = fearless_simd::dispatch!(level, simd => solve_stack(simd, model.shape(), &stack, effort));
                prop_assert_eq!(&answers.numbers[..answers.len], &expected[..]);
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
            let mut solver = ClockSolver::default();
            let mut fast = Solution::default();
            let mut general = Solution::default();
            let detail = Detail { proof: false, ..Detail::ALL };
            let effort = &mut Effort::new(Search::default(), detail, Stop::default());
            solver.solve(board, effort, &mut fast);
            for level in levels() {
                solver.level = level;
                solver.solve_any(board, effort, &mut general);
                prop_assert_eq!(&fast, &general);
            }
        }
    }
}
