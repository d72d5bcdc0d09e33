//! The long searches that are under way, so that a slow board does not look like a hang.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use rayon::ThreadPool;

use crate::report::words::printable;

/// A search that has taken this long is slow.
const SLOW: Duration = Duration::from_millis(250);

/// The board whose search has been under way the longest.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SlowBoard {
    /// Its record, as `FILE:LINE`.
    pub place: String,
    /// The share of its search that is done, from 0 to 1.
    pub done: f64,
}

/// What a job lends to long searches.
#[derive(Clone)]
pub struct Host {
    pub pool: Arc<ThreadPool>,
    pub searches: Searches,
}

/// Clones share one list, in which the oldest search is first.
#[derive(Clone, Default)]
pub struct Searches(Arc<Mutex<Vec<Weak<Gauge>>>>);

/// How far one search is. It leaves the list when it is dropped.
pub struct Gauge {
    place: String,
    started: Instant,
    steps: u64,
    done: AtomicU64,
}

impl Searches {
    pub fn begin(&self, place: String, steps: u64) -> Arc<Gauge> {
        let gauge = Arc::new(Gauge { place, started: Instant::now(), steps, done: 0.into() });
        let mut list = self.list();
        list.retain(|other| other.strong_count() > 0);
        list.push(Arc::downgrade(&gauge));
        gauge
    }

    pub fn slowest(&self) -> Option<SlowBoard> {
        let oldest = self.list().iter().find_map(Weak::upgrade)?;
        let done = oldest.done.load(Ordering::Relaxed) as f64 / oldest.steps as f64;
        (oldest.started.elapsed() >= SLOW)
            .then(|| SlowBoard { place: printable(&oldest.place), done })
    }

    fn list(&self) -> MutexGuard<'_, Vec<Weak<Gauge>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Gauge {
    pub fn set(&self, done: u64) {
        self.done.store(done, Ordering::Relaxed);
    }
}
