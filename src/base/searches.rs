//! Lets other threads watch and stop long searches, so that a slow board does not look like a hang.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::time::{Duration, Instant};

use rayon::ThreadPool;

use super::locked;
use super::words::printable;

/// Clones share one flag. Once set, it stays set.
#[derive(Clone, Debug, Default)]
pub struct Stop {
    flag: Arc<AtomicBool>,
    /// From then on it counts as set.
    deadline: Option<Instant>,
}

impl From<Arc<AtomicBool>> for Stop {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self { flag, deadline: None }
    }
}

impl Stop {
    /// Makes this clone also count as set once `limit` has passed. `None` takes that back.
    pub fn set_deadline(&mut self, limit: Option<Duration>) {
        self.deadline = limit.and_then(|limit| Instant::now().checked_add(limit));
    }

    pub fn set(&self) {
        self.flag.store(true, Ordering::SeqCst);
    }

    pub fn is_set(&self) -> bool {
        self.flag.load(Ordering::SeqCst) || self.is_overdue()
    }

    pub fn is_overdue(&self) -> bool {
        self.deadline.is_some_and(|end| Instant::now() >= end)
    }
}

/// A search that has taken this long is slow.
const SLOW: Duration = Duration::from_millis(250);

/// The board whose search has been under way the longest.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SlowBoard {
    /// The board's record, as `FILE:LINE`.
    pub place: String,
    /// The share of its search that is done, from 0 to 1.
    pub done: f64,
    /// `None` if the search may end at any step. `done` is then only the share of
    /// [`Search::max_search`](crate::Search::max_search) that it has used.
    pub seconds_left: Option<f64>,
}

/// What a job lends to long searches.
#[derive(Clone)]
pub struct Host {
    pub pool: Arc<ThreadPool>,
    pub searches: Searches,
}

/// Clones share one list, in which the oldest search is first.
#[derive(Clone, Default)]
pub struct Searches {
    list: Arc<Mutex<Vec<Weak<Gauge>>>>,
    stopped_at: Arc<OnceLock<String>>,
}

/// How many steps a search takes.
#[derive(Clone, Copy)]
pub enum Steps {
    Exactly(u64),
    AtMost(u64),
}

/// How far one search is. It leaves the list when it is dropped.
pub struct Gauge {
    place: String,
    started: Instant,
    steps: Steps,
    done: AtomicU64,
}

impl Searches {
    pub fn begin(&self, place: String, steps: Steps) -> Arc<Gauge> {
        let gauge = Arc::new(Gauge { place, started: Instant::now(), steps, done: 0.into() });
        let mut list = locked(&self.list);
        list.retain(|other| other.strong_count() > 0);
        list.push(Arc::downgrade(&gauge));
        gauge
    }

    pub fn slowest(&self) -> Option<SlowBoard> {
        let oldest = locked(&self.list).iter().find_map(Weak::upgrade)?;
        let elapsed = Some(oldest.started.elapsed()).filter(|&elapsed| elapsed >= SLOW)?;
        let (Steps::Exactly(steps) | Steps::AtMost(steps)) = oldest.steps;
        let done = oldest.done.load(Ordering::Relaxed) as f64 / steps as f64;
        let is_known = matches!(oldest.steps, Steps::Exactly(_)) && done > 0.0;
        let seconds_left = is_known.then(|| elapsed.as_secs_f64() * (1.0 - done) / done);
        Some(SlowBoard { place: printable(&oldest.place), done, seconds_left })
    }

    /// To be called before the searches are told to end.
    pub fn note_stop(&self) {
        if let Some(board) = self.slowest() {
            self.stopped_at.get_or_init(|| board.place);
        }
    }

    /// The place of the board that was slow when the job was stopped.
    pub fn stopped_at(&self) -> Option<String> {
        self.stopped_at.get().cloned()
    }
}

impl Gauge {
    pub fn set(&self, done: u64) {
        self.done.store(done, Ordering::Relaxed);
    }
}
