//! Rows modulo the states in echelon form, exact also where those are not prime (Howell's form).
//!
//! Each row starts with a *step* that divides the states. Taking each row from 0 to states / step − 1
//! times gives every combination of the rows that were put in, and each just once.
//!
//! ```text
//! 4 states     2 1 3     twice this is 0 2 2, which starts later, and so is put in too
//!              0 2 2
//! ```

use fearless_simd::{prelude::*, u8x32};

use super::algebra::gcd;

const NO_ROW: u32 = u32::MAX;

pub struct Echelon {
    states: u8,
    /// The blocks of one row.
    stride: usize,
    rows: Vec<Block>,
    /// By column: where the row that starts there lies.
    starts: Vec<u32>,
}

/// One of its rows.
#[derive(Clone, Copy)]
pub struct EchelonRow<'a> {
    pub column: usize,
    pub step: u8,
    pub blocks: &'a [Block],
}

impl Echelon {
    pub fn new(columns: usize, states: u8, most_rows: usize) -> Self {
        let stride = columns.div_ceil(BLOCK);
        Self {
            states,
            stride,
            rows: Vec::with_capacity(most_rows * stride),
            starts: vec![NO_ROW; columns],
        }
    }

    /// In the order of their columns.
    pub fn rows(&self) -> impl Iterator<Item = EchelonRow<'_>> {
        (0..self.starts.len()).filter_map(|column| self.row_at(column))
    }

    #[inline(always)]
    pub fn row_at(&self, column: usize) -> Option<EchelonRow<'_>> {
        let blocks = self.rows.get(self.starts[column] as usize..)?.get(..self.stride)?;
        Some(EchelonRow { column, step: blocks.as_flattened()[column], blocks })
    }

    /// Uses `row` up, and leaves it all zeros.
    #[inline(always)]
    pub fn insert<S: Simd>(&mut self, simd: S, row: &mut [Block]) {
        let mut waiting = Vec::new();
        loop {
            let mut from = 0;
            while let Some(column) = first_set(simd, row, from) {
                from = column;
                let Some(known) = self.row_at(column) else {
                    self.starts[column] = self.rows.len() as u32;
                    self.rows.resize(self.rows.len() + self.stride, Block::default());
                    self.replace(simd, column, row, &mut waiting);
                    break;
                };
                // Euclid's algorithm: a remainder is smaller than the step, and takes that row's place.
                if self.reduce_at(simd, row, known) != 0 {
                    self.replace(simd, column, row, &mut waiting);
                }
            }
            let Some(next) = waiting.pop() else { return };
            row.copy_from_slice(&next);
        }
    }

    /// Makes `row` the one that starts at `column`, and gives it the former one's values.
    #[inline(always)]
    fn replace<S: Simd>(
        &mut self,
        simd: S,
        column: usize,
        row: &mut [Block],
        waiting: &mut Vec<Vec<Block>>,
    ) {
        let states = self.states;
        let place = &mut self.rows[self.starts[column] as usize..][..self.stride];
        place.swap_with_slice(row);
        // Every residue is a unit times its greatest common divisor with the states.
        let first = place.as_flattened()[column];
        let step = if first == 1 { 1 } else { gcd(first, states) };
        if first != step {
            let is_scale = |&unit: &u8| gcd(unit, states) == 1 && unit * first % states == step;
            let unit = (1..states).find(is_scale).unwrap_or(1);
            let table = &ARITHMETIC[usize::from(states)].times[usize::from(unit)];
            for block in &mut *place {
                look_up(simd, table, u8x32::load_array_ref(simd, block)).store_array(block);
            }
        }
        if step > 1 {
            let mut multiple = vec![Block::default(); self.stride];
            add_times(simd, &mut multiple, place, states / step, states);
            waiting.push(multiple);
        }
    }

    /// Takes `known` from `values` as often as it goes, and returns what is left in its column.
    #[inline(always)]
    pub fn reduce_at<S: Simd>(&self, simd: S, values: &mut [Block], known: EchelonRow<'_>) -> u8 {
        let value = values.as_flattened()[known.column];
        let times =
            ARITHMETIC[usize::from(self.states)].over[usize::from(known.step)][usize::from(value)];
        let first = known.column / BLOCK;
        add_times(
            simd,
            &mut values[first..],
            &known.blocks[first..],
            self.states - times,
            self.states,
        );
        value - times * known.step
    }

    /// Makes the values above each row's start less than its step.
    #[inline(always)]
    pub fn tidy<S: Simd>(&mut self, simd: S) {
        let columns = Vec::from_iter(self.rows().map(|row| row.column));
        for (index, &column) in columns.iter().enumerate() {
            let start = self.starts[column] as usize;
            let mut row = self.rows[start..start + self.stride].to_vec();
            for &later in &columns[index + 1..] {
                if let Some(later) = self.row_at(later) {
                    self.reduce_at(simd, &mut row, later);
                }
            }
            self.rows[start..start + self.stride].copy_from_slice(&row);
        }
    }
}

pub const BLOCK: usize = 32;
pub type Block = [u8; BLOCK];

/// For each number from 0 to 10, what multiplying or dividing by it makes of a hand. Each table is
/// there twice, since a look-up stays within 16 lanes.
#[derive(Clone, Copy)]
pub struct Arithmetic {
    pub times: [Block; 11],
    pub over: [Block; 11],
}

/// By the states.
pub static ARITHMETIC: [Arithmetic; 11] = {
    let mut tables = [Arithmetic { times: [[0; _]; _], over: [[0; _]; _] }; 11];
    let mut index = 2 * 11 * BLOCK;
    while index < 11 * 11 * BLOCK {
        let states = index / (11 * BLOCK);
        let number = index / BLOCK % 11;
        let lane = index % BLOCK;
        tables[states].times[number][lane] = (lane % 16 * number % states) as u8;
        if let Some(quotient) = (lane % 16).checked_div(number) {
            tables[states].over[number][lane] = quotient as u8;
        }
        index += 1;
    }
    tables
};

#[inline(always)]
pub fn look_up<S: Simd>(simd: S, table: &Block, hands: u8x32<S>) -> u8x32<S> {
    // The lanes of boards that are not valid may hold anything.
    u8x32::load_array_ref(simd, table).swizzle_dyn_within_blocks(hands & 15)
}

/// `values`, with zeros up to a whole block.
pub fn blocks_of(values: &[u8]) -> Vec<Block> {
    let mut blocks = vec![Block::default(); values.len().div_ceil(BLOCK)];
    blocks.as_flattened_mut()[..values.len()].copy_from_slice(values);
    blocks
}

/// `target += times · source`, for `times` up to the states.
#[inline(always)]
pub fn add_times<S: Simd>(simd: S, target: &mut [Block], source: &[Block], times: u8, states: u8) {
    let table = &ARITHMETIC[usize::from(states)].times[usize::from(times)];
    for (target, source) in target.iter_mut().zip(source) {
        let product = look_up(simd, table, u8x32::load_array_ref(simd, source));
        let sum = u8x32::load_array_ref(simd, target) + product;
        sum.min(sum - states).store_array(target);
    }
}

/// The sum of the cells, if that is at most `most`. It gives up as soon as it is past that.
#[inline(always)]
pub fn total_within(blocks: &[Block], most: u32) -> Option<u32> {
    let mut total = 0;
    for some in blocks.chunks(4) {
        total += some.as_flattened().iter().map(|&times| u32::from(times)).sum::<u32>();
        if total > most {
            return None;
        }
    }
    Some(total)
}

/// The first place from `from` on whose value is not 0.
#[inline(always)]
pub fn first_set<S: Simd>(simd: S, blocks: &[Block], from: usize) -> Option<usize> {
    let mut wanted = u64::MAX << (from % BLOCK);
    for (index, block) in blocks.iter().enumerate().skip(from / BLOCK) {
        let set = u8x32::load_array_ref(simd, block).simd_ne(0).to_bitmask() & wanted;
        if set != 0 {
            return Some(BLOCK * index + set.trailing_zeros() as usize);
        }
        wanted = u64::MAX;
    }
    None
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;
    use proptest::collection::vec;
    use proptest::prelude::*;
    use std::collections::BTreeSet;

    use super::*;
    use crate::puzzles::clock::solve::algebra::add_multiple;
    use crate::puzzles::clock::solve::echelon::blocks_of;
    use crate::testing::{levels, seeded};

    /// Each row, taken from 0 to so many times less one.
    fn combinations(rows: impl Iterator<Item = (Vec<u8>, u8)>, states: u8) -> Vec<Vec<u8>> {
        let mut sums = vec![vec![0; 40]];
        for (row, count) in rows {
            for earlier in 0..sums.len() * usize::from(count - 1) {
                let mut sum = sums[earlier].clone();
                add_multiple(&mut sum, &row, 1, states);
                sums.push(sum);
            }
        }
        sums
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn its_rows_give_each_combination_once(states in 2..=10u8, rows in vec(vec(0..10u8, 4), 1..4)) {
            // The values straddle two blocks.
            let spread = |row: &Vec<u8>| Vec::from_iter((0..40).map(|at| row.get(usize::wrapping_sub(at, 30)).map_or(0, |value| value % states)));
            let expected = BTreeSet::from_iter(combinations(rows.iter().map(|row| (spread(row), states)), states));
            for level in levels() {
                let mut echelon = Echelon::new(40, states, 0);
                for row in &rows {
                    dispatch!(level, simd => echelon.insert(simd, &mut blocks_of(&spread(row))));
                }
                dispatch!(level, simd => echelon.tidy(simd));
                let mut found = combinations(echelon.rows().map(|row| (row.blocks.as_flattened().to_vec(), states / row.step)), states);
                found.sort();
                prop_assert!(found.iter().eq(&expected));
            }
        }
    }
}
