//! The picture of a shisen board: its steps, or what blocks what.

use super::pairs::Shisen;
use super::rules::Position;
use super::wording::RULES;
use crate::puzzles::common::base::Base;
use crate::puzzles::common::drawing::{Drawing, Panel};
use crate::puzzles::common::solution::{Solution, Status};
use crate::puzzles::common::step_panels::{StepStyle, draw_steps};

const STEPS_A_PANEL: usize = 7;
/// On a board with more cells, paths are thin enough to cross and panels too large to repeat.
const ROOMY: usize = 150;

pub fn draw(board: Shisen<'_>, solution: &Solution) -> Drawing {
    let mut drawing = Drawing::new(RULES.into(), Panel::of_tiles("board", board.grid.view()));
    match solution.status() {
        Status::Solved => {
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
