//! Turns a table of the cells' costs into the cost of every combination of the table's digits.
//!
//! A digit of prime order p moves each cell by a multiple of 1/p of a turn. Write those multiples
//! as the cell's own number g, in base p. Combination z then moves the cell by g·z, the sum of the
//! products of their digits, so cells with one g can be priced together. Each pass trades one digit
//! of g for the same digit of z.

use fearless_simd::{prelude::*, u16x32};

use super::digits::VECTOR_LANES;

/// A cost for each lane.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Costs(pub [u16; VECTOR_LANES]);

impl Costs {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> u16x32<S> {
        u16x32::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, costs: u16x32<S>) {
        costs.store_array(&mut self.0);
    }
}

/// For p = 2, the Walsh-Hadamard transform: entry z becomes the sum of all entries g, each negated
/// if g·z is odd. Sums wrap, and so are signed.
///
/// ```text
/// a ──┬── a + b        one such step for each bit of the index,
/// b ──┴── a − b        and three bits at a time while the entries are in registers
/// ```
#[inline(always)]
pub fn walsh_hadamard<S: Simd>(simd: S, table: &mut [Costs]) {
    debug_assert!(table.len().is_power_of_two());
    let mut stride = 1;
    while 8 * stride <= table.len() {
        signed_pass::<S, 8>(simd, table, stride);
        stride *= 8;
    }
    match table.len() / stride {
        4 => signed_pass::<S, 4>(simd, table, stride),
        2 => signed_pass::<S, 2>(simd, table, stride),
        _ => {}
    }
}

#[inline(always)]
fn signed_pass<S: Simd, const RADIX: usize>(simd: S, table: &mut [Costs], stride: usize) {
    for group in table.chunks_exact_mut(RADIX * stride) {
        for first in 0..stride {
            let mut entries = [u16x32::splat(simd, 0); RADIX];
            for (index, entry) in entries.iter_mut().enumerate() {
                *entry = group[first + index * stride].load(simd);
            }
            for level in 0..RADIX.ilog2() {
                let bit = 1 << level;
                for low in 0..RADIX {
                    if low & bit == 0 {
                        let (a, b) = (entries[low], entries[low + bit]);
                        entries[low] = a + b;
                        entries[low + bit] = a - b;
                    }
                }
            }
            for (index, &entry) in entries.iter().enumerate() {
                group[first + index * stride].store(entry);
            }
        }
    }
}

/// For an odd `P`. Entry g holds its cells' cost after each shift s of 0 to P − 1. Afterwards, the
/// first of entry z is the cost of combination z.
///
/// ```text
/// out[z][s] = in[0][s] + in[1][s + z] + in[2][s + 2z] + …        shifts count modulo P
/// ```
#[inline(always)]
pub fn shift_transform<S: Simd, const P: usize>(simd: S, table: &mut [[Costs; P]]) {
    let mut stride = 1;
    while P * stride < table.len() {
        shift_pass::<S, P, P>(simd, table, stride);
        stride *= P;
    }
    if stride < table.len() {
        shift_pass::<S, P, 1>(simd, table, stride);
    }
}

/// Makes only the first `SHIFTS` of each entry.
#[inline(always)]
fn shift_pass<S: Simd, const P: usize, const SHIFTS: usize>(
    simd: S,
    table: &mut [[Costs; P]],
    stride: usize,
) {
    // Each input is there twice in a row, so that no shift needs a remainder.
    let mut inputs = [[[u16x32::splat(simd, 0); P]; 2]; P];
    for group in table.chunks_exact_mut(P * stride) {
        for first in 0..stride {
            for (digit, input) in inputs.iter_mut().enumerate() {
                for (shift, costs) in group[first + digit * stride].iter().enumerate() {
                    input[0][shift] = costs.load(simd);
                    input[1][shift] = costs.load(simd);
                }
            }
            for z in 0..P {
                let mut sums = [u16x32::splat(simd, 0); SHIFTS];
                for (digit, input) in inputs.iter().enumerate() {
                    for (sum, &costs) in sums.iter_mut().zip(&input.as_flattened()[digit * z % P..])
                    {
                        *sum += costs;
                    }
                }
                for (costs, &sum) in group[first + z * stride].iter_mut().zip(&sums) {
                    costs.store(sum);
                }
            }
        }
    }
}
