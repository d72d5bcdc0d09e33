//! The presses that some best solution has.

use super::board::Clock;
use super::layout::Layout;
use super::solve::ClockSolver;
use crate::puzzles::common::effort::Effort;
use crate::puzzles::common::solution::{Move, Solution, Status};

/// Each cell that is in doubt is pressed, and the board solved again. `None` once those searches
/// together pass the limit.
pub fn hints(
    board: Clock<'_>,
    best: &Solution,
    solver: &mut ClockSolver,
    effort: &mut Effort,
) -> Option<Vec<Move>> {
    let cols = board.grid.cols();
    let mut is_hint = vec![false; board.grid.len()];
    let note = |solution: &Solution, is_hint: &mut [bool]| {
        for step in solution.moves() {
            if let Move::Press { at: (row, col), .. } = *step {
                is_hint[row * cols + col] = true;
            }
        }
    };
    note(best, &mut is_hint);

    let varies = solver.cells_that_vary(board);
    let limit = effort.work().saturating_add(effort.search.limit());
    let mut grid = board.grid.clone();
    let mut rest = Solution::default();
    let mut is_decided = true;
    Layout::of(board).for_each_press(|pressed, turned| {
        if is_hint[pressed] || !varies[pressed] || best.difficulty() == 0 || !is_decided {
            return;
        }
        grid.copy_from(board.grid);
        for &cell in turned {
            grid.cells_mut()[cell] = b'0' + (board.grid.cells()[cell] - b'0' + 1) % board.states;
        }
        solver.solve(Clock { grid: &grid, ..board }, effort, &mut rest);
        is_decided =
            rest.status() == Status::Solved && effort.work() <= limit && !effort.stop.is_set();
        if is_decided && rest.difficulty() + 1 == best.difficulty() {
            is_hint[pressed] = true;
            note(&rest, &mut is_hint);
        }
    });
    let cells = (0..board.grid.len()).filter(|&cell| is_hint[cell]);
    is_decided
        .then(|| cells.map(|cell| Move::Press { at: board.grid.point(cell), times: 1 }).collect())
}
