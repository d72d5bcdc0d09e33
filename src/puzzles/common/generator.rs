//! What it takes to make boards of one puzzle on request.
//!
//! An impossible board is made from a solvable one by swaps, which keep the count of each kind of
//! cell. The swaps also keep the number of equal neighbours, so no simple count tells the two
//! apart.

use std::ops::RangeInclusive;

use super::grid::Grid;
use super::random::Random;
use crate::base::{Flaw, Stop};

/// The work, in rough nanoseconds, after which the search for one board is given up.
pub const PATIENCE: u64 = 1_500_000_000;

/// The boards to make of one puzzle. Most fields are those of a [`Recipe`](crate::Recipe).
#[derive(Clone)]
pub struct SetRequest {
    /// Whether the set has impossible boards, which its solvable ones must then be like.
    pub has_impossible: bool,
    pub size: (usize, usize),
    pub difficulty: Option<RangeInclusive<u32>>,
    pub states: Option<u8>,
    pub pairs: Option<usize>,
    pub walls: Option<f64>,
    pub copies: Option<usize>,
    /// A valid board of that size, whose layout and tiles every board has.
    pub like: Option<Grid>,
    pub win_rate: Option<RangeInclusive<f64>>,
    /// Ends a search for a board early.
    pub stop: Stop,
}

/// Makes boards to one request. What it makes of a given [`Random`] must never change.
pub trait Generator: Send {
    fn make(&mut self, random: &mut Random, impossible: bool, grid: &mut Grid) -> Result<(), Flaw>;

    /// The solvable board that the latest impossible one is a twin of, if there is one.
    fn original(&self) -> Option<&Grid>;

    /// The `states` column, for a puzzle that has one.
    fn states(&self) -> Option<u8>;

    /// The request as numbers, with its defaults filled in. They are mixed into the seed.
    fn numbers(&self) -> Vec<u64>;

    /// Turns to a slower way that can reach every board of the request. Returns `false` if it has none left.
    fn widen(&mut self) -> bool {
        false
    }

    /// Says why the request has no impossible boards that look like its solvable ones, if that is known
    /// without searching.
    fn allows_impossible(&self) -> Result<(), Flaw>;

    /// The work done so far, in rough nanoseconds, counted and not timed.
    fn work(&self) -> u64;
}

impl SetRequest {
    /// How many cells are walls.
    pub fn wall_count(&self) -> Result<usize, Flaw> {
        let fraction = self.walls.unwrap_or(0.0);
        if !(0.0..=1.0).contains(&fraction) {
            return Err("--walls is a fraction of the cells, from 0 to 1".into());
        }
        Ok((fraction * (self.size.0 * self.size.1) as f64).round() as usize)
    }

    /// The difficulties asked for, cut to those that can exist.
    pub fn band(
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
        if low > *possible.end() {
            return Err(format!("no {boards} has a difficulty above {}", possible.end()));
        }
        if high < *possible.start() {
            return Err(format!("no {boards} has a difficulty below {}", possible.start()));
        }
        Ok(Some(low.max(*possible.start())..=high.min(*possible.end())))
    }
}

/// A size and a band as part of [`Generator::numbers`].
pub fn numbers_of(
    (rows, cols): (usize, usize),
    band: Option<&RangeInclusive<usize>>,
    own: &[usize],
) -> Vec<u64> {
    let band = band.map_or([0; 3], |band| [1, *band.start(), *band.end()]);
    [rows, cols].iter().chain(&band).chain(own).map(|&number| number as u64).collect()
}

/// `which` is "solvable" or "impossible". The search proves nothing, so the message claims nothing.
pub fn found_none(which: &str, boards: &str, tries: u64) -> Flaw {
    format!("found no {which} {boards} before giving up at the search limit, after {tries} tries")
}

pub fn out_of_patience(band: &RangeInclusive<usize>, boards: &str, tries: u64) -> Flaw {
    let boards = format!("{boards} of difficulty {}..{}", band.start(), band.end());
    found_none("solvable", &boards, tries) + "; change --difficulty"
}

/// A band that holds one board in 200 is missed by so many less than once in 10^10 times.
const MOST_DRAWS: f64 = 5000.0;
const FEWEST_DRAWS: f64 = 12.0;

/// Seeds depend on this, so it uses only arithmetic that is the same on every platform.
#[derive(Default)]
pub struct Difficulties {
    count: f64,
    sum: f64,
    sum_of_squares: f64,
}

impl Difficulties {
    pub fn add(&mut self, difficulty: usize) {
        self.count += 1.0;
        self.sum += difficulty as f64;
        self.sum_of_squares += (difficulty * difficulty) as f64;
    }

    /// Whether `band` could still hold a fair share of them.
    pub fn may_reach(&self, band: &RangeInclusive<usize>) -> bool {
        if self.count < FEWEST_DRAWS {
            return true;
        }
        let mean = self.sum / self.count;
        let deviation = (self.sum_of_squares / self.count - mean * mean).max(0.0).sqrt();
        // A small sample may understate the deviation, so it gets a wider margin.
        let reach = 1.0 + (4.0 + 64.0 / self.count) * deviation;
        let distance = (*band.start() as f64 - mean).max(mean - *band.end() as f64);
        self.count < MOST_DRAWS && distance <= reach
    }
}

/// How many of the up to four neighbours of `cell` are equal to it.
#[inline]
pub fn equal_around<T: PartialEq>(cells: &[T], cols: usize, cell: usize) -> i32 {
    let col = (cell as u32 % cols as u32) as usize;
    let is_equal = |other: usize| i32::from(cells.get(other) == Some(&cells[cell]));
    let left = if col > 0 { is_equal(cell - 1) } else { 0 };
    let right = if col + 1 < cols { is_equal(cell + 1) } else { 0 };
    left + right + is_equal(cell.wrapping_sub(cols)) + is_equal(cell + cols)
}

/// Swaps two cells, and returns how many more pairs of neighbours are then equal.
#[inline]
pub fn swap_counting<T: PartialEq>(cells: &mut [T], cols: usize, a: usize, b: usize) -> i32 {
    let before = equal_around(cells, cols, a) + equal_around(cells, cols, b);
    cells.swap(a, b);
    equal_around(cells, cols, a) + equal_around(cells, cols, b) - before
}
