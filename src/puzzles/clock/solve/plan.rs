//! The algebra of one shape, done once.
//!
//! Once the first row is pressed, only the cell below can still clear a cell. To press those, row
//! by row, is to *chase*. What would have to be pressed below the last row is the *spill*.
//!
//! The spill of a chase is `M·x + s`, where `x` is the first row, `s` is the spill of an unpressed
//! first row, and `M` depends on the shape alone. With `M` diagonalised, `M·x = -s` is one small
//! equation per lane.

use std::sync::Arc;

use super::algebra::{BigCount, Diagonal, add_multiple, diagonalise, dot};
use super::cheapest::Pricing;
use super::digits::QuietGrid;
use super::few_presses::{FewPressesSearch, Solutions};
use crate::puzzles::clock::board::{LANES, Shape, lanes, reduce};

pub struct Plan {
    pub shape: Shape,
    transposed: bool,
    pub diagonal: Diagonal,
    /// Independent grids, whose sums are all the press grids that change nothing.
    pub quiet: Vec<QuietGrid>,
    /// `None` if a board has one solution, or more than could ever be searched.
    pub pricing: Option<Arc<Pricing>>,
    /// How many first rows solve a solvable board.
    pub solutions: BigCount,
    pub few_presses: FewPressesSearch,
}

/// The lane whose equation has no solution.
pub struct Unsolvable(usize);

impl Plan {
    pub fn new(shape: Shape, transposed: bool) -> Self {
        let mut chase = Chase::default();
        chase.reset(shape, transposed);
        let diagonal = diagonal_of(&mut chase, shape.states);

        let mut quiet = Vec::new();
        for (&order, column) in diagonal.divisors.iter().zip(&diagonal.right_columns) {
            if order > 1 {
                let presses = quiet_presses(&mut chase, column, shape.states / order, shape.states);
                quiet.push(QuietGrid { presses, order });
            }
        }
        let solutions = BigCount::product(diagonal.divisors.iter().copied());
        let needs_search = !quiet.is_empty() && solutions.within(u64::MAX).is_some();
        let pricing = needs_search.then(|| Arc::new(Pricing::new(shape, &quiet)));
        Self {
            shape,
            transposed,
            diagonal,
            quiet,
            pricing,
            solutions,
            few_presses: FewPressesSearch::default(),
        }
    }

    pub fn all_solutions(&self) -> Solutions<'_> {
        Solutions { quiet: &self.quiet, count: self.solutions, states: self.shape.states }
    }

    /// Finds a first row that cancels `spill`.
    pub fn first_row(&self, spill: &[u8], first_row: &mut [u8]) -> Result<(), Unsolvable> {
        let Diagonal { left, divisors, right_columns } = &self.diagonal;
        let states = self.shape.states;
        first_row.fill(0);
        for (lane, &divisor) in divisors.iter().enumerate() {
            let wanted = (states - dot(&left[lane], spill, states)) % states;
            if !wanted.is_multiple_of(divisor) {
                return Err(Unsolvable(lane));
            }
            add_multiple(first_row, &right_columns[lane], wanted / divisor, states);
        }
        Ok(())
    }

    /// Weights, in reading order, whose sum over the hands is not 0 and that no press can change.
    pub fn proof(&self, Unsolvable(lane): Unsolvable) -> Vec<u8> {
        let Shape { cols, states, .. } = self.shape;
        let mut chase = Chase::default();
        chase.reset(self.shape, self.transposed);
        let scale = states / self.diagonal.divisors[lane];
        let mut weights = quiet_presses(&mut chase, &self.diagonal.left[lane], scale, states);
        // A row of the left factor weighs the spill, so it belongs at the far end: mirror along the chase.
        if !self.transposed {
            weights.reverse();
        }
        weights.chunks_mut(cols).for_each(<[u8]>::reverse);
        weights
    }

    /// Roughly the memory held.
    pub fn bytes(&self) -> usize {
        let width = self.diagonal.divisors.len();
        let pricing = self.pricing.as_ref().map_or(0, |pricing| pricing.bytes());
        let searches = pricing + FewPressesSearch::bytes(&self.all_solutions());
        2 * width * (width + 40) + self.quiet.len() * self.shape.cells() + searches + 256
    }
}

fn diagonal_of(chase: &mut Chase, states: u8) -> Diagonal {
    let width = chase.width();
    // M is symmetric, so the spill of each unit row is a row of M as well as a column.
    let unit = |lane| (0..width).map(|other| u8::from(other == lane)).collect::<Vec<_>>();
    diagonalise((0..width).map(|lane| chase.run(&unit(lane)).to_vec()).collect(), states)
}

pub fn has_impossible_boards(shape: Shape) -> bool {
    let mut chase = Chase::default();
    chase.reset(shape, shape.is_wide());
    diagonal_of(&mut chase, shape.states).divisors.iter().any(|&divisor| divisor > 1)
}

/// The presses that follow from `scale · row` on a cleared board.
fn quiet_presses(chase: &mut Chase, row: &[u8], scale: u8, states: u8) -> Vec<u8> {
    let first_row: Vec<u8> = row.iter().map(|value| value * scale % states).collect();
    chase.run(&first_row);
    let mut presses = Vec::new();
    chase.read_presses(&mut presses);
    presses
}

/// A board laid out for chasing, and the presses of its latest chase.
///
/// Lines are stored `stride` apart with zeros between them, so neighbours need no edge cases:
///
/// ```text
/// line 0, 1       zeros above the board
/// line 2          the first row
/// line 2 + height the spill: presses that would be needed below the board
/// ```
#[derive(Clone, Default)]
pub struct Chase {
    /// Whether lines are the board's columns.
    transposed: bool,
    width: usize,
    height: usize,
    stride: usize,
    states: u8,
    hands: Vec<u8>,
    presses: Vec<u8>,
    /// 0xFF for the lanes of a line that are cells.
    inside: Vec<u8>,
}

impl Chase {
    /// Lays out a cleared board.
    pub fn reset(&mut self, shape: Shape, transposed: bool) {
        let Shape { rows, cols, states } = shape;
        (self.width, self.height) = if transposed { (rows, cols) } else { (cols, rows) };
        self.transposed = transposed;
        self.states = states;
        self.stride = (self.width + 1).next_multiple_of(LANES);
        for lines in [&mut self.hands, &mut self.presses] {
            lines.clear();
            lines.resize((self.height + 3) * self.stride, 0);
        }
        self.inside.clear();
        self.inside.resize(self.width, 0xFF);
        self.inside.resize(self.stride, 0);
    }

    pub fn load(&mut self, shape: Shape, transposed: bool, digits: &[u8]) {
        self.reset(shape, transposed);
        for (row, digits) in digits.chunks(shape.cols).enumerate() {
            let (start, step) = self.place_of_row(row);
            let hands = self.hands[start..].iter_mut().step_by(step);
            for (hand, digit) in hands.zip(digits) {
                *hand = digit - b'0';
            }
        }
    }

    /// Where a row of the board starts, and how far apart its cells lie.
    fn place_of_row(&self, row: usize) -> (usize, usize) {
        if self.transposed {
            (2 * self.stride + row, self.stride)
        } else {
            ((2 + row) * self.stride, 1)
        }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    /// The hands of each line.
    pub fn lines(&self) -> impl Iterator<Item = &[u8]> {
        self.hands.chunks(self.stride).skip(2).take(self.height).map(|line| &line[..self.width])
    }

    /// Presses `first_row`, clears each line with the next, and returns the spill.
    /// The board is solved exactly when the spill is all zeros.
    pub fn run(&mut self, first_row: &[u8]) -> &[u8] {
        let stride = self.stride;
        let states = self.states;
        self.presses[2 * stride..][..self.width].copy_from_slice(&first_row[..self.width]);
        for line in 2..2 + self.height {
            for lane in (0..stride).step_by(LANES) {
                let at = line * stride + lane;
                let mut sum = lanes(&self.hands, at);
                for neighbour in [at - stride, at - 1, at, at + 1] {
                    let presses = lanes(&self.presses, neighbour);
                    sum = std::array::from_fn(|i| sum[i].wrapping_add(presses[i]));
                }
                let inside = lanes(&self.inside, lane);
                let below: [u8; LANES] = std::array::from_fn(|i| {
                    reduce(states.wrapping_mul(5).wrapping_sub(sum[i]), states) & inside[i]
                });
                self.presses[at + stride..][..LANES].copy_from_slice(&below);
            }
        }
        &self.presses[(2 + self.height) * stride..][..self.width]
    }

    /// The presses of the latest run, in the board's reading order.
    pub fn read_presses(&self, out: &mut Vec<u8>) {
        let (rows, cols) =
            if self.transposed { (self.width, self.height) } else { (self.height, self.width) };
        out.clear();
        for row in 0..rows {
            let (start, step) = self.place_of_row(row);
            out.extend(self.presses[start..].iter().step_by(step).take(cols));
        }
    }
}
