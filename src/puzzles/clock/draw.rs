//! The picture of a clock board: its hands, beside its presses or its proof.

use super::board::Clock;
use super::rules::weights_of;
use crate::puzzles::common::drawing::{Drawing, Mark, Panel};
use crate::puzzles::common::solution::{Move, Solution, Status};
use crate::report::words::counted;

pub fn draw(board: Clock<'_>, solution: &Solution) -> Drawing {
    let cols = board.grid.cols();
    let states = board.states;
    let hands = board.grid.cells().iter().map(|hand| Mark::Hand { value: hand - b'0', states });
    let rules = "Pressing a clock turns its hand one mark clockwise, and also the hands above, below, left \
        and right of it. Bring every hand to twelve o'clock in the fewest presses, or find that it is impossible.";
    let mut drawing = Drawing::new(rules.into(), Panel::new("board", cols, hands.collect()));
    let numbers = |caption, numbers: &[u8]| {
        Panel::new(
            caption,
            cols,
            numbers.iter().map(|&n| if n == 0 { Mark::Empty } else { Mark::Number(n) }).collect(),
        )
    };
    match solution.status() {
        Status::Solved => {
            let mut presses = vec![0; board.grid.len()];
            for step in solution.moves() {
                if let Move::Press { at: (row, col), times } = *step {
                    presses[row * cols + col] = times as u8;
                }
            }
            drawing.headline = counted(solution.difficulty(), "press", "presses");
            drawing.panels.push(numbers("presses", &presses));
        }
        Status::Impossible => {
            let weights = weights_of(solution.proof());
            drawing.explanation = vec![
                format!(
                    "Count each hand's marks past twelve, multiply by its weight, and add: the total leaves {} when divided by {states}.",
                    board.weighted_sum(&weights)
                ),
                "No press changes that remainder, and a solved board leaves 0.".into(),
            ];
            drawing.panels.push(numbers("weights", &weights));
        }
        Status::Undecided => {}
    }
    drawing
}
