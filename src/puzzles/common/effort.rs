//! How a solver is told what to make and when to stop, how it counts its work, and how it gets
//! help.
//!
//! In [`least`], the thread that has the board takes step after step, and idle threads join in. It
//! never waits for a helper to start, and takes no other work meanwhile, so no board is held up by
//! another.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, RwLock};

use super::solution::{Detail, Search};
use crate::base::{Gauge, Host, Steps, Stop, locked};

/// A result that took this much work is kept. A cheaper one costs more to keep than to find again.
pub const WORTH_KEEPING: u64 = 20_000;

pub struct Effort {
    pub search: Search,
    pub detail: Detail,
    pub stop: Stop,
    /// Without one, long searches use the current rayon pool, and nobody watches them.
    pub host: Option<Host>,
    /// Where the board is: its input, and its line if that is not 0.
    pub input: Arc<str>,
    pub line: u64,
    work: u64,
}

impl Effort {
    pub fn new(search: Search, detail: Detail, stop: Stop) -> Self {
        Self { search, detail, stop, host: None, input: Arc::default(), line: 0, work: 0 }
    }

    /// Lists a search of so many `steps`, for as long as the gauge is held.
    pub fn announce(&self, steps: Steps) -> Option<Arc<Gauge>> {
        let place = || match self.line {
            0 => self.input.to_string(),
            line => format!("{}:{line}", self.input),
        };
        self.host.as_ref().map(|host| host.searches.begin(place(), steps))
    }

    #[inline(always)]
    pub fn charge(&mut self, work: u64) {
        self.work = self.work.saturating_add(work);
    }

    /// The work so far, in rough nanoseconds. It depends on the boards alone and never on a clock,
    /// so whatever is divided by it is divided the same way in every run.
    #[inline(always)]
    pub fn work(&self) -> u64 {
        self.work
    }
}

struct SharedSearch<T, F> {
    step: F,
    steps: u64,
    stop: Stop,
    next: AtomicU64,
    done: AtomicU64,
    least: Mutex<T>,
    /// Each helper holds this for reading while it works.
    at_work: RwLock<()>,
}

/// The least of `start` and of what each of the `steps` finds. A step is given its number and the
/// least so far, which it lowers if it can.
pub fn least<T, F>(effort: &Effort, steps: u64, start: T, step: F) -> T
where
    T: Clone + Ord + Send + 'static,
    F: Fn(u64, &mut T) + Send + Sync + 'static,
{
    let shared = Arc::new(SharedSearch {
        step,
        steps,
        stop: effort.stop.clone(),
        next: 0.into(),
        done: 0.into(),
        least: Mutex::new(start),
        at_work: RwLock::default(),
    });
    let pool = effort.host.as_ref().map(|host| &host.pool);
    let threads = pool.map_or_else(rayon::current_num_threads, |pool| pool.current_num_threads());
    for _ in 1..steps.min(threads as u64) {
        let shared = shared.clone();
        let help = move || {
            let _at_work = shared.at_work.read();
            while shared.take_step() {}
        };
        match pool {
            Some(pool) => pool.spawn(help),
            None => rayon::spawn(help),
        }
    }
    let gauge = effort.announce(Steps::Exactly(steps));
    while shared.take_step() {
        if let Some(gauge) = &gauge {
            gauge.set(shared.done.load(Ordering::Relaxed));
        }
    }
    let _helpers_have_left = shared.at_work.write();
    let is_whole = shared.done.load(Ordering::Relaxed) == steps;
    assert!(is_whole || shared.stop.is_set(), "a helper has crashed, so the result may be wrong");
    locked(&shared.least).clone()
}

impl<T: Clone + Ord, F: Fn(u64, &mut T)> SharedSearch<T, F> {
    /// Returns whether there was one to take.
    fn take_step(&self) -> bool {
        let number = self.next.fetch_add(1, Ordering::Relaxed);
        if number >= self.steps || self.stop.is_set() {
            return false;
        }
        let mut found = locked(&self.least).clone();
        (self.step)(number, &mut found);
        let mut least = locked(&self.least);
        if found < *least {
            *least = found;
        }
        self.done.fetch_add(1, Ordering::Relaxed);
        true
    }
}
