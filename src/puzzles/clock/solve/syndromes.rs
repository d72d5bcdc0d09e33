//! Finds the cheapest solution of a small layout with 4 states by looking most of it up.
//!
//! A count of presses is a low bit and twice a high bit. The quiet grids that are even everywhere
//! change only high bits, and form a binary code. The fewest high bits that this code can leave depend
//! only on the syndrome, and a table has them. So only the patterns of low bits are gone through: on a
//! 5×5 torus, 256 in place of 65,536 solutions.
//!
//! ```text
//! presses   0 1 2 3 1
//! low       0 1 0 1 1     3 presses
//! high      0 0 1 1 0     2 each, for as many as the table says must stay
//! ```

use super::digits::QuietGrid;

const MOST_CELLS: usize = 32;
/// This bounds the table, which has a byte for each syndrome.
const MOST_SYNDROME_BITS: usize = 18;
/// To break a tie, every word of the code is tried.
const MOST_CODE_BITS: usize = 12;

/// A press grid, with bit `n` of each half for cell `n`.
#[derive(Clone, Copy, Default)]
struct Planes {
    low: u32,
    high: u32,
}

pub struct Syndromes {
    /// A quiet grid for each pattern of low bits that any has.
    by_low_bits: Vec<Planes>,
    /// The high bits of each quiet grid that is even everywhere.
    code: Vec<u32>,
    /// By each byte of the high bits, and its value: its share of their syndrome.
    shares: Box<[[u32; 256]; 4]>,
    /// By syndrome.
    fewest_high_bits: Vec<u8>,
}

impl Syndromes {
    /// `None` if the tables would be too large.
    pub fn new(quiet: &[QuietGrid], cells: usize) -> Option<Self> {
        if cells > MOST_CELLS {
            return None;
        }
        let (odd, even) = bases_of(quiet);
        if even.len() > MOST_CODE_BITS || cells - even.len() > MOST_SYNDROME_BITS {
            return None;
        }
        let syndrome_of = |word: u32| plain_syndrome(word, &even, cells);
        let shares = [0, 8, 16, 24]
            .map(|shift| std::array::from_fn(|byte| syndrome_of((byte as u32) << shift)));

        // A cell that starts no word of the basis is one bit of the syndrome. The others may save some.
        let syndromes = 0..1u32 << (cells - even.len());
        let mut fewest = Vec::from_iter(syndromes.map(|syndrome| syndrome.count_ones() as u8));
        for &word in &even {
            let change = syndrome_of(first_bit(word)) as usize;
            for syndrome in 0..fewest.len() {
                fewest[syndrome] = fewest[syndrome].min(fewest[syndrome ^ change] + 1);
            }
        }
        Some(Self {
            by_low_bits: sums_of(&odd, Planes::plus),
            code: sums_of(&even, |a, b| a ^ b),
            shares: Box::new(shares),
            fewest_high_bits: fewest,
        })
    }

    /// The work for one board, in rough nanoseconds.
    pub fn work(&self) -> u64 {
        3 * self.by_low_bits.len() as u64
    }

    /// The fewest presses of all solutions, of which `presses` is one.
    #[inline(always)]
    pub fn fewest(&self, presses: &[u8]) -> u32 {
        let start = Planes::of(presses);
        let mut fewest = u32::MAX;
        for &quiet in &self.by_low_bits {
            fewest = fewest.min(self.fewest_with_low_bits_of(start.plus(quiet)));
        }
        fewest
    }

    /// Makes `presses` the smallest in reading order of the solutions that have the `fewest`.
    #[inline(always)]
    pub fn break_ties(&self, presses: &mut [u8], fewest: u32) {
        let start = Planes::of(presses);
        let mut smallest = [u8::MAX; MOST_CELLS];
        for &quiet in &self.by_low_bits {
            let solution = start.plus(quiet);
            if self.fewest_with_low_bits_of(solution) > fewest {
                continue;
            }
            for word in &self.code {
                let other = Planes { high: solution.high ^ word, ..solution };
                if other.low.count_ones() + 2 * other.high.count_ones() == fewest {
                    smallest = smallest.min(other.presses());
                }
            }
        }
        presses.copy_from_slice(&smallest[..presses.len()]);
    }

    #[inline(always)]
    fn fewest_with_low_bits_of(&self, solution: Planes) -> u32 {
        let mut syndrome = 0;
        for (shares, byte) in self.shares.iter().zip(solution.high.to_le_bytes()) {
            syndrome ^= shares[usize::from(byte)];
        }
        solution.low.count_ones() + 2 * u32::from(self.fewest_high_bits[syndrome as usize])
    }
}

impl Planes {
    #[inline(always)]
    fn of(presses: &[u8]) -> Self {
        let mut planes = Self::default();
        for (cell, &times) in presses.iter().enumerate() {
            planes.low |= u32::from(times & 1) << cell;
            planes.high |= u32::from(times >> 1) << cell;
        }
        planes
    }

    #[inline(always)]
    fn presses(self) -> [u8; MOST_CELLS] {
        std::array::from_fn(|cell| ((self.low >> cell & 1) + 2 * (self.high >> cell & 1)) as u8)
    }

    /// Cell by cell, modulo 4.
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        let carries = self.low & other.low;
        Self { low: self.low ^ other.low, high: self.high ^ other.high ^ carries }
    }
}

/// Quiet grids whose low bits are independent, and a basis of the code. In each, no member has the
/// first bit of an earlier one.
fn bases_of(quiet: &[QuietGrid]) -> (Vec<Planes>, Vec<u32>) {
    let mut odd: Vec<Planes> = Vec::new();
    let mut even = Vec::new();
    for grid in quiet {
        let mut grid = Planes::of(&grid.presses);
        for &known in &odd {
            if grid.low & first_bit(known.low) != 0 {
                grid = grid.plus(known);
            }
        }
        // An odd grid's double is even, and has its low bits for high ones.
        let word = if grid.low == 0 { grid.high } else { grid.low };
        even.extend(Some(reduced(word, &even)).filter(|&word| word != 0));
        odd.extend(Some(grid).filter(|grid| grid.low != 0));
    }
    (odd, even)
}

/// Adds words of the code to `word` until it has no first bit of the `basis`.
fn reduced(word: u32, basis: &[u32]) -> u32 {
    basis.iter().fold(word, |word, &known| match word & first_bit(known) {
        0 => word,
        _ => word ^ known,
    })
}

/// What [`reduced`] leaves, with its gaps closed.
fn plain_syndrome(word: u32, basis: &[u32], cells: usize) -> u32 {
    let word = reduced(word, basis);
    let is_free = |cell: &usize| basis.iter().all(|&known| first_bit(known) != 1 << cell);
    (0..cells).filter(is_free).fold(0, |syndrome, cell| 2 * syndrome + (word >> cell & 1))
}

fn first_bit(word: u32) -> u32 {
    1 << word.trailing_zeros()
}

/// The sum of each subset.
fn sums_of<T: Copy + Default>(terms: &[T], plus: impl Fn(T, T) -> T) -> Vec<T> {
    let mut sums = vec![T::default()];
    for &term in terms {
        for known in 0..sums.len() {
            sums.push(plus(sums[known], term));
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use std::collections::BTreeSet;

    use super::*;
    use crate::puzzles::clock::solve::algebra::add_multiple;
    use crate::testing::{levels, seeded};

    /// The plain twin.
    fn every_solution(start: &[u8], quiet: &[QuietGrid]) -> BTreeSet<Vec<u8>> {
        let mut solutions = BTreeSet::from([start.to_vec()]);
        for grid in quiet {
            for mut solution in solutions.clone() {
                for _ in 1..4 {
                    add_multiple(&mut solution, &grid.presses, 1, 4);
                    solutions.insert(solution.clone());
                }
            }
        }
        solutions
    }

    /// A start, and grids of which some are to be doubled.
    fn cases() -> impl Strategy<Value = (Vec<u8>, Vec<(Vec<u8>, bool)>)> {
        (1..=14usize).prop_flat_map(|cells| {
            (vec(0..4u8, cells), vec((vec(0..4u8, cells), any::<bool>()), 0..6))
        })
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn the_table_finds_the_solution_that_trying_all_does((start, grids) in cases()) {
            let quiet = Vec::from_iter(grids.into_iter().map(|(grid, is_doubled)| QuietGrid {
                presses: grid.iter().map(|times| (times << u8::from(is_doubled)) % 4).collect(),
                order: 4,
            }));
            let total = |presses: &[u8]| presses.iter().copied().map(u32::from).sum::<u32>();
            let best = every_solution(&start, &quiet).into_iter().min_by_key(|presses| total(presses)).unwrap();
            let syndromes = Syndromes::new(&quiet, start.len()).unwrap();
            for level in levels() {
                let mut presses = start.clone();
                prop_assert_eq!(fearless_simd::dispatch!(level, _ => syndromes.fewest(&presses)), total(&best));
                fearless_simd::dispatch!(level, _ => syndromes.break_ties(&mut presses, total(&best)));
                prop_assert_eq!(&presses, &best);
            }
        }
    }
}
