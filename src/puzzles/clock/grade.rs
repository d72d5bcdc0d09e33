//! The rules of the clock puzzle, one press at a time.

use super::board::Clock;
use super::ruleset::Press;
use crate::base::{Flaw, counted, whole_number};
use crate::puzzles::common::{
    Base, Grade, Grid, IMPOSSIBLE, Move, Played, Point, Rules, Solution, Step, WALL, take_each,
};

impl Clock<'_> {
    /// The cells that a press turns, each once.
    fn turned_by(self, (row, col): Point) -> Vec<Point> {
        let (rows, cols) = self.grid.size();
        let moved = |line: usize, by: isize, lines: usize| {
            let line = line as isize + by;
            (if self.rules.wraps { line.rem_euclid(lines as isize) } else { line }) as usize
        };
        let mut turned: Vec<Point> = match self.rules.press() {
            Press::Lines => {
                (0..rows).map(|row| (row, col)).chain((0..cols).map(|col| (row, col))).collect()
            }
            Press::Pattern(pattern) => pattern
                .offsets()
                .map(|(down, right)| (moved(row, down, rows), moved(col, right, cols)))
                .collect(),
        };
        turned.retain(|&at| at.0 < rows && at.1 < cols && self.grid.at(at) != WALL);
        turned.sort_unstable();
        turned.dedup();
        turned
    }

    /// Adds a step to the presses of its cell.
    fn press(self, step: &Step, base: Base, presses: &mut [u64]) -> Result<(), Flaw> {
        let &Move::Press { at, times } = step.as_ref()? else {
            return Err("a press is [row, col, times]".into());
        };
        let (rows, cols) = self.grid.size();
        if at.0 >= rows || at.1 >= cols {
            return Err(base.outside(at, (rows, cols)));
        }
        if self.grid.at(at) == WALL {
            return Err(format!("{} is a hole", base.place(at)));
        }
        presses[at.0 * cols + at.1] += u64::from(times);
        Ok(())
    }

    /// How often each cell is turned by these presses.
    fn turned(self, presses: &[u64]) -> Vec<u64> {
        let mut turns = vec![0; presses.len()];
        for (cell, &times) in presses.iter().enumerate().filter(|&(_, &times)| times > 0) {
            for (row, col) in self.turned_by(self.grid.point(cell)) {
                turns[row * self.grid.cols() + col] += times;
            }
        }
        turns
    }

    /// [`Clock::turned`] on a plain board: a cell's own presses, and those of its four neighbours.
    fn crossed(self, presses: &[u64]) -> Vec<u64> {
        let add = |sums: &mut [u64], more: &[u64]| {
            sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more)
        };
        let (cols, mut turns) = (self.grid.cols(), presses.to_vec());
        add(&mut turns[cols..], presses);
        add(&mut turns, &presses[cols..]);
        for (turns, presses) in turns.chunks_mut(cols).zip(presses.chunks(cols)) {
            add(&mut turns[1..], presses);
            add(turns, &presses[1..]);
        }
        turns
    }

    /// The board after each cell has been pressed so often.
    fn after(self, presses: &[u64]) -> Grid {
        let turns =
            if self.rules.is_plain() { self.crossed(presses) } else { self.turned(presses) };
        let mut grid = self.grid.clone();
        for (cell, turns) in grid.cells_mut().iter_mut().zip(turns) {
            if *cell != WALL {
                *cell = b'0' + ((u64::from(*cell - b'0') + turns) % u64::from(self.states)) as u8;
            }
        }
        grid
    }

    /// The hands times their weights, added up modulo the states.
    pub fn weighted_sum(self, weights: &[u8]) -> u32 {
        let products = self
            .grid
            .cells()
            .iter()
            .zip(weights)
            .map(|(hand, &weight)| u32::from(hand.saturating_sub(b'0')) * u32::from(weight));
        products.sum::<u32>() % u32::from(self.states)
    }
}

fn check_cleared(grid: &Grid, base: Base) -> Result<(), Flaw> {
    let hands = grid.cells().iter().map(|cell| cell.saturating_sub(b'0'));
    let left = Vec::from_iter(hands.enumerate().filter(|&(_, hand)| hand != 0));
    if left.is_empty() {
        return Ok(());
    }
    let describe =
        |&(cell, hand): &(usize, u8)| format!("{} is {hand}", base.place(grid.point(cell)));
    let shown = Vec::from_iter(left.iter().take(8).map(describe)).join(", ");
    let more = if left.len() > 8 { ", …" } else { "" };
    Err(format!("the moves leave {} not at 0: {shown}{more}", counted(left.len(), "hand", "hands")))
}

/// The digits of a proof, in reading order. A hole weighs nothing.
pub fn weights_of(proof: &str) -> Vec<u8> {
    let cells = proof.bytes().filter(|&cell| cell.is_ascii_digit() || cell == WALL);
    cells.map(|cell| cell.saturating_sub(b'0')).collect()
}

impl Rules for Clock<'_> {
    fn read_answer(&self, text: &str) -> Option<String> {
        let units = ["", "presses", "press", "moves", "move", "clicks", "click"];
        let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        units.iter().find(|unit| unit.eq_ignore_ascii_case(&text[number.len()..]))?;
        match whole_number(number)? {
            // Judges ask for this.
            -1 => Some(IMPOSSIBLE.into()),
            presses => Some(itoa::Buffer::new().format(presses).into()),
        }
    }

    fn play(&self, steps: &[Step], base: Base) -> Played {
        let mut presses = vec![0; self.grid.len()];
        let illegal = take_each(steps, |step| self.press(step, base, &mut presses));
        let (after, total) = (self.after(&presses), presses.iter().sum::<u64>());
        let answer = check_cleared(&after, base).map(|()| total.to_string());
        Played { steps: total, after, left: None, illegal, answer }
    }

    /// A count alone shows nothing, so only the right one passes.
    fn check_answer(&self, answer: &str, best: &Solution, _: Base) -> Result<(), Grade> {
        match (answer.parse::<i64>(), best.answer().parse::<i64>()) {
            (Ok(given), Ok(fewest)) if given == fewest => Ok(()),
            (Ok(given), Ok(fewest)) => {
                let how = if given > fewest { "many" } else { "few" };
                let presses = counted(given.abs_diff(fewest), "press", "presses");
                Err(Grade::wrong(format!("{presses} too {how}; the fewest is {fewest}")))
            }
            _ => Err(Grade::wrong("no presses can clear this board")),
        }
    }

    fn check_proof(&self, proof: &str, base: Base) -> Result<(), Flaw> {
        let weights = weights_of(proof);
        let states = u32::from(self.states);
        let is_grid =
            proof.bytes().all(|byte| byte.is_ascii_digit() || b"*/[],'\" \r\n".contains(&byte));
        if !is_grid || weights.len() != self.grid.len() {
            return Err(format!(
                "it is not a {}x{} grid of weights",
                self.grid.rows(),
                self.grid.cols()
            ));
        }
        for at in (0..self.grid.len()).map(|cell| self.grid.point(cell)) {
            let weight = |&(row, col): &Point| u32::from(weights[row * self.grid.cols() + col]);
            let change: u32 = self.turned_by(at).iter().map(weight).sum();
            if self.grid.at(at) != WALL && !change.is_multiple_of(states) {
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
