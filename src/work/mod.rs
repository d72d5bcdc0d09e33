//! What threads share while they work.

pub mod recycle;
pub mod searches;
pub mod stop;
pub mod task;
pub mod tuning;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks `mutex`, even if a thread has panicked under it. The job reports that crash itself.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
