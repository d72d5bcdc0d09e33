//! The picture of a shisen board: its steps, in as many panels as keep the paths apart.

use std::collections::HashSet;

use super::board::{EMPTY, WALL};
use super::pairs::Shisen;
use super::rules::Game;
use crate::puzzles::common::base::Base;
use crate::puzzles::common::drawing::{Drawing, Mark, Panel, Route};
use crate::puzzles::common::grid::{Grid, cells_along};
use crate::puzzles::common::solution::{Move, Solution, Status};

const STEPS_A_PANEL: usize = 7;
/// On a board with more cells, paths are thin enough to cross and panels too large to repeat.
const ROOMY: usize = 150;

pub fn draw(board: Shisen<'_>, solution: &Solution) -> Drawing {
    let rules = "Remove a pair of equal tiles when a line with at most one bend joins them over empty \
        squares. Clear the board, always taking the earliest letter that can go, or find that it is impossible.";
    let mut drawing = Drawing::new(rules.into(), panel("board", board.grid));
    let mut game = Game::new(board.grid, Base::default());
    match solution.status() {
        Status::Solved => {
            drawing.headline =
                if solution.moves().is_empty() { "nothing to remove" } else { solution.answer() }
                    .into();
            draw_steps(&mut game, solution, &mut drawing);
        }
        Status::Impossible => {
            game.play_out();
            let is_blocked = |letter: u8| {
                Some(format!("{} is blocked by {}.", char::from(letter), game.blockers(letter)?))
            };
            drawing.explanation = game.letters().bytes().filter_map(is_blocked).collect();
            if game.grid != *board.grid {
                drawing.explanation.insert(0, "Once every pair that can go has gone:".into());
            }
            drawing.panels.push(panel("stuck", &game.grid));
        }
        Status::Undecided => {}
    }
    drawing
}

fn panel(caption: &str, grid: &Grid) -> Panel {
    let mark = |&cell: &u8| match cell {
        EMPTY => Mark::Empty,
        WALL => Mark::Wall,
        tile => Mark::Tile(tile),
    };
    Panel::new(caption, grid.cols(), grid.cells().iter().map(mark).collect())
}

fn draw_steps(game: &mut Game, solution: &Solution, drawing: &mut Drawing) {
    let mut used = HashSet::new();
    for ((step, letter), number) in solution.moves().iter().zip(solution.answer().bytes()).zip(1..)
    {
        let Move::Remove { from, bend, to } = *step else { continue };
        let corners: Vec<_> = [Some(from), bend, Some(to)].into_iter().flatten().collect();
        let is_crowded =
            game.grid.len() <= ROOMY && cells_along(&corners).any(|at| used.contains(&at));
        if is_crowded
            || drawing.panels.last().is_none_or(|panel| panel.routes.len() == STEPS_A_PANEL)
        {
            drawing.panels.push(panel("", &game.grid));
            used.clear();
        }
        used.extend(cells_along(&corners));
        game.remove(letter);

        let places: Vec<_> = corners.iter().map(|(row, col)| format!("({row},{col})")).collect();
        drawing.steps.push(format!("{number:>2}. {} {}", char::from(letter), places.join("→")));
        let Some(panel) = drawing.panels.last_mut() else { continue };
        for (row, col) in [from, to] {
            panel.marks[row * panel.cols + col] = Mark::Chosen(letter);
        }
        panel.routes.push(Route { number, corners });
        let first = panel.routes[0].number;
        let numbers =
            if first == number { number.to_string() } else { format!("{first}–{number}") };
        panel.caption = format!("{numbers}: {}", &solution.answer()[first - 1..number]);
    }
}
