//! The small tools that every other folder uses. Nothing here knows of puzzles or files.
//!
//! `error`, `log` and `words` make what a user is told. `task` and `searches` hold what threads
//! share, and `vector` the steps that all vector code takes. This file says how much work is done
//! at a time. Start with `error`.

mod error;
mod log;
pub mod searches;
mod task;
pub mod vector;
mod words;

pub use self::error::{Error, Failure};
pub use self::log::{BAD_RECORDS_TOLD, Listener, Log, Note};
pub use self::searches::{Gauge, Host, Searches, SlowBoard, Steps, Stop};
pub use self::task::{Recycler, Task, no_thread, start_thread};
pub(crate) use self::vector::{Snippet, append_front, bits, dispatch, live_lanes};
pub use self::words::{
    Flaw, counted, excerpt, joined, listed, listed_files, printable, printable_lines, whole_number,
};

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

/// Locks `mutex`, even if a thread has panicked under it. The job reports that crash itself.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// How much text makes a chunk. Tests override it, and that is no part of the interface.
pub static CHUNK_BYTES: LazyLock<usize> = LazyLock::new(|| {
    let given = std::env::var("PUZZLEKEY_CHUNK_BYTES").ok().and_then(|bytes| bytes.parse().ok());
    given.unwrap_or(256usize << 10).clamp(1, 16 << 20)
});

/// A batch ends early, and leaves the rest to smaller ones, past this much search (in
/// rough nanoseconds) or this much output.
pub const BATCH_WORK: u64 = 20_000_000;
pub const BATCH_OUTPUT: usize = 3 << 19;
