//! Counts the steps of one board's search, and ends it at the limit or on request.

use std::sync::Arc;

use crate::puzzles::common::effort::Effort;
use crate::work::searches::{Gauge, Steps};

/// What one test of a path counts for against `--max-search`. The default then lasts under a minute.
const UNITS_A_STEP: u64 = 3;
pub const NANOSECONDS_A_STEP: u64 = 15;
/// A search is shown to the user once it has come this far.
const LONG_SEARCH: u64 = 1 << 20;

pub struct OutOfSteps;

pub struct Budget<'a> {
    effort: &'a Effort,
    pub steps: u64,
    gauge: Option<Arc<Gauge>>,
}

impl<'a> Budget<'a> {
    pub fn new(effort: &'a Effort) -> Self {
        Self { effort, steps: 0, gauge: None }
    }

    #[inline]
    pub fn check(&mut self) -> Result<(), OutOfSteps> {
        let limit = self.effort.search.max_search / UNITS_A_STEP;
        if self.steps > limit || self.effort.stop.is_set() {
            return Err(OutOfSteps);
        }
        match &self.gauge {
            Some(gauge) => gauge.set(self.steps),
            None if self.steps > LONG_SEARCH => {
                self.gauge = self.effort.announce(Steps::AtMost(limit))
            }
            None => {}
        }
        Ok(())
    }
}
