//! How a solver is told what to make and when to stop, and how it tells what that cost.

use std::sync::Arc;

use super::solution::{Detail, Search};
use crate::work::searches::{Gauge, Host, Steps};
use crate::work::stop::Stop;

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
