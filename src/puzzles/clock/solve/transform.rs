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
pub fn shift_transform<S: Simd, const P: usize>(
    simd: S,
    table: &mut Vec<Costs>,
    spare: &mut Vec<Costs>,
) {
    let entries = table.len() / P;
    spare.resize(table.len(), Costs::default());
    let mut stride = 1;
    while stride < entries {
        let (from, to) = (table.as_chunks().0, spare.as_chunks_mut().0);
        if P * stride < entries {
            shift_pass::<S, P, P>(simd, from, to, stride);
        } else {
            shift_pass::<S, P, 1>(simd, from, to, stride);
        }
        std::mem::swap(table, spare);
        stride *= P;
    }
}

/// Makes only the first `SHIFTS` of each entry.
#[inline(always)]
fn shift_pass<S: Simd, const P: usize, const SHIFTS: usize>(
    simd: S,
    from: &[[Costs; P]],
    to: &mut [[Costs; P]],
    stride: usize,
) {
    for (from, to) in from.chunks_exact(P * stride).zip(to.chunks_exact_mut(P * stride)) {
        for first in 0..stride {
            let mut inputs = [&from[first]; P];
            for (digit, input) in inputs.iter_mut().enumerate() {
                *input = &from[first + digit * stride];
            }
            // Spelled out, so that every shift is known when this is compiled.
            macro_rules! for_each_z {
                ($($z:literal)+) => {$(
                    let z = $z;
                    if z < P {
                        let output = &mut to[first + z * stride];
                        add_shifted::<S, P, SHIFTS>(simd, &inputs, z, output);
                    }
                )+};
            }
            for_each_z!(0 1 2 3 4 5 6);
        }
    }
}

#[inline(always)]
fn add_shifted<S: Simd, const P: usize, const SHIFTS: usize>(
    simd: S,
    inputs: &[&[Costs; P]; P],
    z: usize,
    output: &mut [Costs; P],
) {
    for (shift, costs) in output[..SHIFTS].iter_mut().enumerate() {
        let mut sum = inputs[0][shift].load(simd);
        for digit in 1..P {
            sum += inputs[digit][(shift + digit * z) % P].load(simd);
        }
        costs.store(sum);
    }
}
