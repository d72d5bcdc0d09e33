//! Numbers the solutions of a shape, and divides that numbering among the parts of the search.
//!
//! Every solution is one solution plus a multiple of each quiet grid. A grid of order 4 makes two
//! digits of radix 2 (itself, and its double), one of order 6 a digit of radix 2 and one of 3, and
//! so on. Each digit then goes to one of three places:
//!
//! ```text
//! lanes   32 combinations lie side by side in a vector
//! table   digits of one prime order, whose combinations a transform prices all at once
//! walk    the rest, which are counted through, with a table for each
//! ```

use std::cmp::Reverse;

use super::algebra::add_multiple;
use super::echelon::Block;
use crate::puzzles::clock::board::{Shape, add_hands};

pub const VECTOR_LANES: usize = 32;

/// A press grid that changes nothing.
pub struct QuietGrid {
    /// In reading order.
    pub presses: Vec<u8>,
    /// Adding each quiet grid from 0 to `order - 1` times gives every solution exactly once.
    pub order: u8,
}

/// Shows `visit` each solution, of which `grid` is one.
///
/// Adding a quiet grid its order's times amounts to some sum of the later ones, which are all gone
/// through anyway. So nothing need be taken back.
pub fn for_each_solution(
    quiet: &[QuietGrid],
    states: u8,
    grid: &mut [Block],
    visit: &mut impl FnMut(&[Block]),
) {
    let [first, later @ ..] = quiet else { return visit(grid) };
    for _ in 0..first.order {
        for_each_solution(later, states, grid, visit);
        for (times, &added) in grid.as_flattened_mut().iter_mut().zip(&first.presses) {
            *times = add_hands(*times, added, states);
        }
    }
}

/// A grid that is added from 0 to `radix - 1` times.
#[derive(Clone)]
pub struct Digit {
    pub grid: Vec<u8>,
    pub radix: u8,
    /// Adding it `radix` times gives zero.
    is_cyclic: bool,
}

pub struct Division {
    pub lanes: Vec<Digit>,
    /// The radix of every digit in the table.
    pub prime: u8,
    pub table: Vec<Digit>,
    pub walk: Vec<Digit>,
    cells: usize,
}

impl Division {
    /// The division that takes the least work.
    pub fn cheapest(shape: Shape, quiet: &[QuietGrid]) -> Self {
        // The largest table of each prime that stays in a near cache.
        const MOST_DIGITS: [(u8, usize); 4] = [(2, 11), (3, 6), (5, 3), (7, 3)];
        let mut best: Option<Self> = None;
        for (prime, most) in MOST_DIGITS {
            if !shape.states.is_multiple_of(prime) {
                continue;
            }
            let digits: Vec<_> =
                quiet.iter().flat_map(|grid| digits_of(grid, prime, shape.states)).collect();
            for table_digits in 0..=most {
                let division = Self::new(shape, digits.clone(), prime, table_digits);
                if best.as_ref().is_none_or(|best| division.work() < best.work()) {
                    best = Some(division);
                }
            }
        }
        best.unwrap_or_else(|| Self::new(shape, Vec::new(), 2, 0))
    }

    fn new(shape: Shape, mut digits: Vec<Digit>, prime: u8, most_in_table: usize) -> Self {
        let mut division = Self {
            lanes: Vec::new(),
            prime,
            table: Vec::new(),
            walk: Vec::new(),
            cells: shape.cells(),
        };
        // Cyclic digits have few distinct values, which keeps the lanes' ready-made costs few.
        digits.sort_by_key(|digit| (Reverse(digit.radix), !digit.is_cyclic));
        for digit in digits {
            let room = (VECTOR_LANES / combinations(&division.lanes) as usize) as u8;
            if digit.is_cyclic && digit.radix == prime && division.table.len() < most_in_table {
                division.table.push(digit);
            } else if digit.radix <= room {
                division.lanes.push(digit);
            } else if room > 1 {
                // Seven values are covered as 4 by 2. To meet a solution twice does no harm.
                let grid = multiple(&digit.grid, room, shape.states);
                division.walk.push(Digit {
                    grid,
                    radix: digit.radix.div_ceil(room),
                    is_cyclic: false,
                });
                division.lanes.push(Digit { radix: room, is_cyclic: false, ..digit });
            } else {
                division.walk.push(digit);
            }
        }
        division
    }

    /// The vector operations that fill and transform one table, roughly.
    pub fn work_of_table(&self) -> u64 {
        if self.table.is_empty() {
            return 50 + 3 * self.cells as u64;
        }
        let prime = u64::from(self.prime);
        let (entries, each_pass) = if prime == 2 { (1, 2) } else { (prime, prime * (prime + 1)) };
        let filling = self.cells as u64 * (2 + 3 * entries);
        let transforming =
            combinations(&self.table) * (2 * entries + each_pass * self.table.len() as u64);
        50 + filling + transforming
    }

    fn work(&self) -> f64 {
        let tables: f64 = self.walk.iter().map(|digit| f64::from(digit.radix)).product();
        tables * self.work_of_table() as f64
    }
}

/// Splits a grid's order into primes, with `last_prime` last if it is among them.
fn digits_of(quiet: &QuietGrid, last_prime: u8, states: u8) -> Vec<Digit> {
    let mut primes = [2, 3, 5, 7];
    primes.sort_by_key(|&prime| prime == last_prime);
    let mut digits = Vec::new();
    let mut scale = 1;
    for radix in primes {
        while (quiet.order / scale).is_multiple_of(radix) {
            let grid = multiple(&quiet.presses, scale, states);
            scale *= radix;
            let is_cyclic = grid.iter().all(|&presses| (presses * radix).is_multiple_of(states));
            digits.push(Digit { grid, radix, is_cyclic });
        }
    }
    digits
}

fn multiple(grid: &[u8], times: u8, states: u8) -> Vec<u8> {
    let mut product = vec![0; grid.len()];
    add_multiple(&mut product, grid, times, states);
    product
}

pub fn combinations(digits: &[Digit]) -> u64 {
    digits.iter().fold(1, |product, digit| product.saturating_mul(digit.radix.into()))
}

/// Adds to `grid` the combination of `digits` that has this number. The first digit is the lowest.
pub fn add_combination(grid: &mut [u8], digits: &[Digit], mut number: u64, states: u8) {
    for digit in digits {
        let times = (number % u64::from(digit.radix)) as u8;
        number /= u64::from(digit.radix);
        if times > 0 {
            add_multiple(grid, &digit.grid, times, states);
        }
    }
}
