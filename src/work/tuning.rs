//! Sizes and intervals that tests and benchmarks override. They are no part of the interface.

use std::sync::LazyLock;

pub struct Tuning {
    /// How much text makes a chunk.
    pub chunk_bytes: usize,
}

pub static TUNING: LazyLock<Tuning> = LazyLock::new(|| {
    let given = |name| std::env::var(name).ok()?.parse::<usize>().ok();
    Tuning { chunk_bytes: given("PUZZLEKEY_CHUNK_BYTES").unwrap_or(256 << 10).clamp(1, 16 << 20) }
});

/// A unit of work ends early, and leaves the rest to smaller ones, past this much search (in
/// rough nanoseconds) or this much output.
pub const UNIT_WORK: u64 = 20_000_000;
pub const UNIT_OUTPUT: usize = 3 << 19;
