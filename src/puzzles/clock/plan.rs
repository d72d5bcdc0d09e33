//! The algebra of one shape, done once.
//!
//! The spill of a chase is `M·x + s`, where `x` is the first row, `s` is the spill of an unpressed
//! first row, and `M` depends on the shape alone. With `M` diagonalised, `M·x = -s` is one small
//! equation per lane.

use std::sync::Arc;

use super::algebra::{Diagonal, add_multiple, diagonalise, dot};
use super::board::Shape;
use super::chase::Chase;
use super::cheapest::Pricing;
use super::count::BigCount;
use super::digits::QuietGrid;
use super::solutions::{FewPressesSearch, Solutions};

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
