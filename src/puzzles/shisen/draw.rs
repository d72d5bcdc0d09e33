//! Shows a shisen board to people: its rules in plain English, and its steps or what blocks what.

use super::board::Shisen;
use super::grade::Position;
use crate::puzzles::common::{
    Base, Drawing, PAIRS, Panel, Solution, Status, StepStyle, Wording, draw_steps,
};

const STEPS_A_PANEL: usize = 7;
/// On a board with more cells, paths are thin enough to cross and panels too large to repeat.
const ROOMY: usize = 150;

pub fn draw(board: Shisen<'_>, solution: &Solution) -> Drawing {
    let mut drawing = Drawing::new(RULES.into(), Panel::of_tiles("board", board.grid.view()));
    match solution.status() {
        Status::Solved => {
            drawing.difficulty = Some(solution.difficulty()).filter(|&rounds| rounds > 0);
            let keeps_apart = board.grid.len() <= ROOMY;
            draw_steps(
                &mut drawing,
                solution,
                &StepStyle {
                    steps_a_panel: STEPS_A_PANEL,
                    keeps_apart,
                    gap: "",
                    rearrange: &|_| (),
                },
            );
        }
        Status::Impossible => {
            let mut game = Position::new(board.grid, Base::default());
            game.play_out();
            let is_blocked = |letter: u8| {
                Some(format!("{} is blocked by {}.", char::from(letter), game.blockers(letter)?))
            };
            drawing.explanation = game.letters().bytes().filter_map(is_blocked).collect();
            if game.grid != *board.grid {
                drawing.explanation.insert(0, "Once every pair that can go has gone:".into());
            }
            drawing.panels.push(Panel::of_tiles("stuck", game.grid.view()));
        }
        Status::Undecided => {}
    }
    drawing
}

const RULES: &str = "Remove a pair of equal tiles when a line joins them over empty squares. The line runs \
    along rows and columns, with at most one bend. Clear the board, always taking the earliest letter that can go. \
    Write the letters in the order in which they go, or IMPOSSIBLE.";

pub fn wording_of() -> Wording {
    let rules = "Each letter on this board is a tile, and is there twice. A . is an empty cell, and a * is a \
        wall. Two tiles of one letter can be removed when a path of horizontal and vertical steps, with at most \
        one bend, joins them over empty cells of the board. Their cells are then empty. Remove all the tiles, \
        always taking the alphabetically first letter that can be removed.";
    Wording::new(rules, PAIRS)
}
