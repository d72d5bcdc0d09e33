//! How a solver is told what to make and when to stop, and how it tells what that cost.

use super::solution::{Detail, Search};
use crate::stop::Stop;

pub struct Effort {
    pub search: Search,
    pub detail: Detail,
    pub stop: Stop,
    work: u64,
}

impl Effort {
    pub fn new(search: Search, detail: Detail, stop: Stop) -> Self {
        Self { search, detail, stop, work: 0 }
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
