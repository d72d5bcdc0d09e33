//! Random numbers for generated sets. Seeds are a promise: nothing here may ever change.

use rand_xoshiro::Xoroshiro128PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use twox_hash::XxHash3_128;

pub struct Random(Xoroshiro128PlusPlus);

impl Random {
    /// Each board has its own stream, so boards can be made in any order. The three numbers are
    /// hashed, so neighbouring ones give unrelated streams.
    pub fn new(seed: u64, board: u64, attempt: u64) -> Self {
        let key = [seed, board, attempt].map(u64::to_le_bytes);
        Self(Xoroshiro128PlusPlus::from_seed(
            XxHash3_128::oneshot(key.as_flattened()).to_le_bytes(),
        ))
    }

    /// A seed for one request of one puzzle, unrelated to that of any other.
    pub fn seed_of_request(seed: u64, puzzle: &str, request: &[u64]) -> u64 {
        let numbers = [seed].into_iter().chain(request.iter().copied()).flat_map(u64::to_le_bytes);
        XxHash3_128::oneshot(&Vec::from_iter(puzzle.bytes().chain(numbers))) as u64
    }

    /// Uniform below `bound`, by Lemire's method. It is spelled out because general libraries
    /// reserve the right to change theirs.
    #[inline]
    pub fn below(&mut self, bound: u64) -> u64 {
        loop {
            let product = u128::from(self.0.next_u64()) * u128::from(bound);
            if product as u64 >= bound || product as u64 >= bound.wrapping_neg() % bound {
                return (product >> 64) as u64;
            }
        }
    }

    #[inline]
    pub fn index(&mut self, len: usize) -> usize {
        self.below(len as u64) as usize
    }

    /// Uniform from `low` to `high`, both included.
    pub fn between(&mut self, low: usize, high: usize) -> usize {
        low + self.index(high - low + 1)
    }

    /// Takes or leaves the next of `left` things, so that exactly `wanted` of them are taken and
    /// every choice is equally likely.
    pub fn takes(&mut self, wanted: &mut u64, left: u64) -> bool {
        let takes = *wanted > 0 && self.below(left) < *wanted;
        *wanted -= u64::from(takes);
        takes
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.index(last + 1));
        }
    }

    /// Fills `values` with uniform numbers below `bound`.
    pub fn fill(&mut self, values: &mut [u8], bound: u8) {
        if !bound.is_power_of_two() {
            return values.fill_with(|| self.below(bound.into()) as u8);
        }
        let mut next = || self.0.next_u64().to_le_bytes().map(|byte| byte & (bound - 1));
        let (words, rest) = values.as_chunks_mut::<8>();
        words.fill_with(&mut next);
        for (value, random) in rest.iter_mut().zip(next()) {
            *value = random;
        }
    }
}
