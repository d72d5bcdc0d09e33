//! Sums and multiples modulo the states, a block of cells at a time.

use fearless_simd::{prelude::*, u8x32};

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
