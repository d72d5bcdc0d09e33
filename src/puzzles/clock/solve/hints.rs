//! Finds the presses that lower the fewest presses by one. They are the cells that some best
//! solution presses.

use super::ClockSolver;
use super::digits::for_each_solution;
use super::echelon::{blocks_of, total_within};
use super::layout::Layout;
use crate::puzzles::clock::board::{Clock, add_hands};
use crate::puzzles::common::{Effort, Move, Solution, Status};

/// Up to this many solutions are looked at one by one. With more, it is quicker to solve the board
/// again for each cell in doubt, because the solver prices thousands at once.
const MOST_LISTED: u64 = 1 << 10;

/// `None` if the searches together pass the limit.
pub fn hints(
    board: Clock<'_>,
    best: &Solution,
    solver: &mut ClockSolver,
    effort: &mut Effort,
) -> Option<Vec<Move>> {
    // By cell: not 0 if a best solution presses it.
    let mut pressed = vec![0; board.grid.len()];
    note_presses(best, board, &mut pressed);
    let all = solver.all_solutions(board);
    if let Some(count) = all.count.within(MOST_LISTED) {
        effort.charge(count * pressed.len() as u64 / 4);
        let (mut grid, fewest) = (blocks_of(&pressed), best.difficulty());
        for_each_solution(all.quiet, board.states, &mut grid, &mut |grid| {
            if total_within(grid, fewest).is_some() {
                pressed.iter_mut().zip(grid.as_flattened()).for_each(|(any, times)| *any |= times);
            }
        });
    } else if best.difficulty() > 0 {
        let varies = |cell| all.quiet.iter().any(|grid| grid.presses[cell] != 0);
        let in_doubt = Vec::from_iter((0..pressed.len()).map(varies));
        try_each_press(board, (best, &in_doubt), &mut pressed, solver, effort)?;
    }
    let cells = (0..pressed.len()).filter(|&cell| pressed[cell] != 0);
    Some(cells.map(|cell| Move::Press { at: board.grid.point(cell), times: 1 }).collect())
}

fn note_presses(solution: &Solution, board: Clock<'_>, pressed: &mut [u8]) {
    for step in solution.moves() {
        if let Move::Press { at: (row, col), times } = *step {
            pressed[row * board.grid.cols() + col] = times as u8;
        }
    }
}

/// Presses each cell that is still in doubt, and solves the board that it leaves.
fn try_each_press(
    board: Clock<'_>,
    (best, in_doubt): (&Solution, &[bool]),
    pressed: &mut [u8],
    solver: &mut ClockSolver,
    effort: &mut Effort,
) -> Option<()> {
    let limit = effort.work().saturating_add(effort.search.limit());
    let (mut grid, mut rest, mut is_decided) = (board.grid.clone(), Solution::default(), true);
    Layout::of(board).for_each_press(|cell, turned| {
        if pressed[cell] != 0 || !in_doubt[cell] || !is_decided {
            return;
        }
        grid.copy_from(board.grid);
        for &cell in turned {
            grid.cells_mut()[cell] =
                b'0' + add_hands(board.grid.cells()[cell] - b'0', 1, board.states);
        }
        solver.solve(Clock { grid: &grid, ..board }, effort, &mut rest);
        is_decided =
            rest.status() == Status::Solved && effort.work() <= limit && !effort.stop.is_set();
        if is_decided && rest.difficulty() + 1 == best.difficulty() {
            pressed[cell] = 1;
            note_presses(&rest, board, pressed);
        }
    });
    is_decided.then_some(())
}
