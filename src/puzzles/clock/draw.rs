//! The picture of a clock board: its hands, beside its presses or its proof.

use super::board::Clock;
use super::rules::weights_of;
use super::wording::rules_in_words;
use crate::puzzles::common::drawing::{Drawing, Mark, Panel};
use crate::puzzles::common::names::WALL;
use crate::puzzles::common::solution::{Move, Solution, Status};
use crate::report::words::counted;

pub fn draw(board: Clock<'_>, solution: &Solution) -> Drawing {
    let cols = board.grid.cols();
    let states = board.states;
    let mark = |&cell: &u8| {
        if cell == WALL { Mark::Wall } else { Mark::Hand { value: cell - b'0', states } }
    };
    let hands = board.grid.cells().iter().map(mark);
    let mut drawing =
        Drawing::new(rules_in_words(board), Panel::new("board", cols, hands.collect()));
    let numbers = |caption, numbers: &[u8]| {
        let mark = |(&number, &cell): (&u8, &u8)| match number {
            _ if cell == WALL => Mark::Wall,
            0 => Mark::Empty,
            _ => Mark::Number(number),
        };
        Panel::new(caption, cols, numbers.iter().zip(board.grid.cells()).map(mark).collect())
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
            let count = if states == 2 {
                "Count each lit lamp as 1"
            } else {
                "Count each hand's marks past twelve"
            };
            drawing.explanation = vec![
                format!(
                    "{count}, multiply by its weight, and add: the total leaves {} when divided by {states}.",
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
