//! The rules of the clock puzzle, one press at a time.

use super::board::Clock;
use super::ruleset::Press;
use crate::puzzles::common::base::Base;
use crate::puzzles::common::grade::{Grade, Played, Rules, Script, Step};
use crate::puzzles::common::grid::Point;
use crate::puzzles::common::names::WALL;
use crate::puzzles::common::solution::{IMPOSSIBLE, Move, Solution};
use crate::report::words::{Flaw, counted, whole_number};

/// What a plain press turns, as rows and columns from the pressed cell.
const CROSS: [(isize, isize); 5] = [(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)];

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

    /// Adds a step to the `presses` of a canvas, and returns how many it has.
    #[inline(always)]
    fn press(
        self,
        step: &Step,
        base: Base,
        canvas: Canvas,
        presses: &mut [u8],
    ) -> Result<u64, Flaw> {
        let &Move::Press { at, times } = step.as_ref()? else {
            return Err("a press is [row, col, times]".into());
        };
        if at.0 >= self.grid.rows() || at.1 >= self.grid.cols() {
            return Err(base.outside(at, self.grid.size()));
        }
        if self.rules.has_holes && self.grid.at(at) == WALL {
            return Err(format!("{} is a hole", base.place(at)));
        }
        let states = u32::from(self.states);
        let turns = if times < states { times } else { times % states } as u8;
        let pressed = &mut presses[canvas.place(at)];
        *pressed = turn(*pressed, turns, self.states);
        Ok(times.into())
    }

    /// The hands after each cell has been pressed so often. `presses` are those of a [`Canvas`].
    fn hands_after(self, canvas: Canvas, presses: &[u8]) -> Vec<u8> {
        let mut hands = canvas.blank();
        for (row, digits) in self.grid.cells().chunks(self.grid.cols()).enumerate() {
            for (hand, digit) in hands[canvas.place((row, 0))..].iter_mut().zip(digits) {
                *hand = digit.saturating_sub(b'0');
            }
        }
        if !self.rules.is_plain() {
            for at in (0..self.grid.len()).map(|cell| self.grid.point(cell)) {
                let times = presses[canvas.place(at)];
                for turned in if times > 0 { self.turned_by(at) } else { Vec::new() } {
                    let hand = &mut hands[canvas.place(turned)];
                    *hand = turn(*hand, times, self.states);
                }
            }
            return hands;
        }
        let first = canvas.place((0, 0));
        for (down, right) in CROSS {
            let turned = first.wrapping_add_signed(down * canvas.width as isize + right);
            for (hand, times) in
                hands[turned..].iter_mut().zip(&presses[first..][..canvas.stretch()])
            {
                *hand = turn(*hand, *times, self.states);
            }
        }
        hands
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

/// The board inside a margin, so that one press is like any other, and all can be made at once.
#[derive(Clone, Copy)]
struct Canvas {
    margin: usize,
    width: usize,
    height: usize,
}

impl Canvas {
    fn around((rows, cols): (usize, usize), margin: usize) -> Self {
        Self { margin, width: cols + 2 * margin, height: rows + 2 * margin }
    }

    /// From the board's first cell to past its last, in whole vectors.
    fn stretch(self) -> usize {
        (self.width * (self.height - 2 * self.margin)).next_multiple_of(32)
    }

    fn blank(self) -> Vec<u8> {
        vec![0; self.stretch() + 2 * self.place((0, 0))]
    }

    fn place(self, (row, col): Point) -> usize {
        (row + self.margin) * self.width + col + self.margin
    }
}

/// For less than a full turn.
#[inline(always)]
fn turn(hand: u8, times: u8, states: u8) -> u8 {
    let sum = hand.wrapping_add(times);
    sum.min(sum.wrapping_sub(states))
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

    fn replay(&self, steps: impl Script, base: Base) -> Result<String, Flaw> {
        let (rows, cols) = self.grid.size();
        let canvas = Canvas::around((rows, cols), 1);
        let mut presses = canvas.blank();
        let mut total = 0;
        steps.play(
            #[inline(always)]
            |step| self.press(step, base, canvas, &mut presses).map(|times| total += times),
        )?;
        let hands = self.hands_after(canvas, &presses);
        let rows = (0..rows).map(|row| &hands[canvas.place((row, 0))..][..cols]);
        if rows.clone().all(|row| row.iter().all(|&hand| hand == 0)) {
            return Ok(itoa::Buffer::new().format(total).into());
        }
        let left: Vec<_> = rows.flatten().enumerate().filter(|&(_, &hand)| hand != 0).collect();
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

    fn play(&self, steps: &[Step]) -> Played {
        let canvas = Canvas::around(self.grid.size(), 1);
        let mut presses = canvas.blank();
        let legal = steps
            .iter()
            .map_while(|step| self.press(step, Base::default(), canvas, &mut presses).ok());
        let steps = legal.sum();
        let hands = self.hands_after(canvas, &presses);
        let mut after = self.grid.clone();
        for (cell, content) in
            after.cells_mut().iter_mut().enumerate().filter(|(_, content)| **content != WALL)
        {
            *content = b'0' + hands[canvas.place(self.grid.point(cell))];
        }
        Played { steps, after, left: None }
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
