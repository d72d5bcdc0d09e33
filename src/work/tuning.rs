//! Sizes and intervals that tests and benchmarks override. They are no part of the interface.

use std::sync::LazyLock;
use std::time::Duration;

pub struct Tuning {
    /// How much text makes a chunk.
    pub chunk_bytes: usize,
    /// The time between checkpoints; `None` turns them off, to measure what they cost.
    pub checkpoint_every: Option<Duration>,
}

pub static TUNING: LazyLock<Tuning> = LazyLock::new(|| {
    let given = |name| std::env::var(name).ok()?.parse::<usize>().ok();
    let milliseconds = Some(given("PUZZLEKEY_CHECKPOINT_MS").unwrap_or(2000)).filter(|&ms| ms > 0);
    Tuning {
        chunk_bytes: given("PUZZLEKEY_CHUNK_BYTES").unwrap_or(256 << 10).clamp(1, 16 << 20),
        checkpoint_every: milliseconds.map(|ms| Duration::from_millis(ms as u64)),
    }
});

/// A unit of work ends early, and leaves the rest to smaller ones, past this much search (in
/// rough nanoseconds) or this much output.
pub const UNIT_WORK: u64 = 20_000_000;
pub const UNIT_OUTPUT: usize = 3 << 19;
