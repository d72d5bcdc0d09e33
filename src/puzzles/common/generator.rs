//! What it takes to make boards of one puzzle to order.

use std::ops::RangeInclusive;

use super::grid::Grid;
use super::random::Random;
use crate::puzzles::board::Kind;
use crate::words::Flaw;

/// The work, in rough nanoseconds, after which the search for one board is given up.
pub const PATIENCE: u64 = 1_500_000_000;

/// The boards to generate.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Recipe {
    /// The puzzle.
    pub kind: Kind,
    /// `(rows, columns)`; 8×8 by default.
    pub size: (usize, usize),
    /// The solver's measure of each solvable board must lie in this range.
    pub difficulty: Option<RangeInclusive<u32>>,
    /// Clock only: the states of a hand; 4 by default.
    pub states: Option<u8>,
    /// Shisen only: the pairs on each board; by default as many as fit, up to 26.
    pub pairs: Option<usize>,
    /// Shisen only: the fraction of the cells that are walls; none by default.
    pub walls: Option<f64>,
}

/// Makes boards to one recipe. What it makes of a given [`Random`] must never change.
pub trait Generator {
    fn make(&mut self, random: &mut Random, impossible: bool, grid: &mut Grid) -> Result<(), Flaw>;

    /// The `states` column, for a puzzle that has one.
    fn states(&self) -> Option<u8>;

    /// Says why the recipe has no impossible boards, if that is known without searching.
    fn allows_impossible(&self) -> Result<(), Flaw>;

    /// A number that the distinct boards, up to rotation and reflection, cannot exceed.
    fn most_distinct(&self, impossible: bool) -> f64;

    /// The work done so far, in rough nanoseconds, counted and not timed.
    fn work(&self) -> u64;
}

impl Recipe {
    /// The difficulties asked for, cut to those that can exist.
    pub(crate) fn band(
        &self,
        possible: RangeInclusive<usize>,
        boards: &str,
    ) -> Result<Option<RangeInclusive<usize>>, Flaw> {
        let Some(asked) = &self.difficulty else { return Ok(None) };
        let (low, high) = (*asked.start() as usize, *asked.end() as usize);
        if low > high {
            return Err(format!(
                "the difficulty {low}..{high} is empty; the smaller number goes first"
            ));
        }
        let band = low.max(*possible.start())..=high.min(*possible.end());
        match band.is_empty() {
            true if low > *possible.end() => {
                Err(format!("no {boards} has a difficulty above {}", possible.end()))
            }
            true => Err(format!("no {boards} has a difficulty below {}", possible.start())),
            false => Ok(Some(band)),
        }
    }
}

pub fn out_of_patience(band: &RangeInclusive<usize>, boards: &str, tries: u64) -> Flaw {
    let (low, high) = (band.start(), band.end());
    format!(
        "found no {boards} of difficulty {low}..{high} in {tries} tries; there may be none, so widen --difficulty"
    )
}
