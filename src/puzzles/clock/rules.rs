//! The rules of the clock puzzle, one press at a time.

use super::board::Clock;
use crate::puzzles::common::base::Base;
use crate::puzzles::common::grade::{Rules, Step};
use crate::puzzles::common::grid::Point;
use crate::puzzles::common::solution::{IMPOSSIBLE, Move, Solution};
use crate::report::words::{Flaw, counted, whole_number};

impl Clock<'_> {
    /// The cells that a press turns, as indices in reading order.
    fn turned_by(self, (row, col): Point) -> impl Iterator<Item = usize> {
        let (rows, cols) = (self.grid.rows(), self.grid.cols());
        let cross = [
            (row, col),
            (row.wrapping_sub(1), col),
            (row + 1, col),
            (row, col.wrapping_sub(1)),
            (row, col + 1),
        ];
        cross
            .into_iter()
            .filter(move |&(row, col)| row < rows && col < cols)
            .map(move |(row, col)| row * cols + col)
    }

    /// The hands times their weights, added up modulo the states.
    pub fn weighted_sum(self, weights: &[u8]) -> u32 {
        let products = self
            .grid
            .cells()
            .iter()
            .zip(weights)
            .map(|(hand, &weight)| u32::from(hand - b'0') * u32::from(weight));
        products.sum::<u32>() % u32::from(self.states)
    }
}

/// The digits of a proof, in reading order.
pub fn weights_of(proof: &str) -> Vec<u8> {
    proof.bytes().filter(u8::is_ascii_digit).map(|digit| digit - b'0').collect()
}

impl Rules for Clock<'_> {
    fn read_answer(&self, text: &str) -> Option<String> {
        let lower = text.to_ascii_lowercase();
        let units = ["presses", "press", "moves", "move", "clicks", "click"];
        let number = units.iter().find_map(|unit| lower.strip_suffix(unit)).unwrap_or(&lower);
        match whole_number(number)? {
            // Judges ask for this.
            -1 => Some(IMPOSSIBLE.into()),
            presses => Some(presses.to_string()),
        }
    }

    fn replay(&self, steps: &[Step], base: Base) -> Result<String, Flaw> {
        let (rows, cols) = (self.grid.rows(), self.grid.cols());
        let mut hands: Vec<u64> =
            self.grid.cells().iter().map(|hand| u64::from(hand - b'0')).collect();
        let mut total = 0u64;
        for (step, number) in steps.iter().zip(1..) {
            match step {
                Err(cause) => return Err(format!("step {number}: {cause}")),
                Ok(Move::Remove { .. } | Move::Join { .. }) => {
                    return Err(format!("step {number}: a press is [row, col, times]"));
                }
                Ok(Move::Press { at, .. }) if at.0 >= rows || at.1 >= cols => {
                    return Err(format!("step {number}: {}", base.outside(*at, (rows, cols))));
                }
                &Ok(Move::Press { at, times }) => {
                    for cell in self.turned_by(at) {
                        hands[cell] += u64::from(times);
                    }
                    total += u64::from(times);
                }
            }
        }
        let left: Vec<_> = hands
            .iter()
            .map(|hand| hand % u64::from(self.states))
            .enumerate()
            .filter(|&(_, hand)| hand != 0)
            .collect();
        if left.is_empty() {
            return Ok(total.to_string());
        }
        let shown: Vec<_> = left
            .iter()
            .take(8)
            .map(|&(cell, hand)| format!("{} is {hand}", base.place(self.grid.point(cell))))
            .collect();
        let more = if left.len() > shown.len() { ", …" } else { "" };
        Err(format!(
            "the moves leave {} not at 0: {}{more}",
            counted(left.len(), "hand", "hands"),
            shown.join(", ")
        ))
    }

    /// A count alone shows nothing, so only the right one passes.
    fn check_answer(&self, answer: &str, best: &Solution, _: Base) -> Result<(), Flaw> {
        match (answer.parse::<i64>(), best.answer().parse::<i64>()) {
            (Ok(given), Ok(fewest)) if given == fewest => Ok(()),
            (Ok(given), Ok(fewest)) => {
                let how = if given > fewest { "many" } else { "few" };
                Err(format!(
                    "{} too {how}; the fewest is {fewest}",
                    counted(given.abs_diff(fewest), "press", "presses")
                ))
            }
            _ => Err("no presses can clear this board".into()),
        }
    }

    fn check_proof(&self, proof: &str, base: Base) -> Result<(), Flaw> {
        let weights = weights_of(proof);
        let states = u32::from(self.states);
        let is_grid =
            proof.bytes().all(|byte| byte.is_ascii_digit() || b"/[],'\" \r\n".contains(&byte));
        if !is_grid || weights.len() != self.grid.len() {
            return Err(format!(
                "it is not a {}x{} grid of weights",
                self.grid.rows(),
                self.grid.cols()
            ));
        }
        for at in (0..self.grid.len()).map(|cell| self.grid.point(cell)) {
            if self.turned_by(at).map(|cell| u32::from(weights[cell])).sum::<u32>() % states != 0 {
                return Err(format!("a press at {} changes the weighted sum", base.place(at)));
            }
        }
        match self.weighted_sum(&weights) {
            0 => Err("the board's weighted sum is 0, as a cleared board's is".into()),
            _ => Ok(()),
        }
    }

    fn shortfall(&self, answer: &str, best: &str) -> Option<String> {
        let extra = answer.parse::<u64>().ok()?.checked_sub(best.parse().ok()?)?;
        Some(format!(
            "the moves clear the board, with {} too many; the fewest is {best}",
            counted(extra, "press", "presses")
        ))
    }
}
