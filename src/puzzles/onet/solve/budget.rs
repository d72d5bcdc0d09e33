//! Counts the steps of one board's search, and ends it at the limit or on request.

use std::sync::Arc;

use crate::base::{Gauge, Steps};
use crate::puzzles::common::Effort;

/// What one test of a path counts for against `--max-search`. The default then lasts under a minute.
const UNITS_A_STEP: u64 = 3;
pub const NANOSECONDS_A_STEP: u64 = 15;
/// A search is shown to the user once it has come this far.
const LONG_SEARCH: u64 = 1 << 20;

pub struct OutOfSteps;

pub struct Budget<'a> {
    effort: &'a Effort,
    pub steps: u64,
    most_steps: u64,
    gauge: Option<Arc<Gauge>>,
}

impl<'a> Budget<'a> {
    /// `usual_search` is the limit if the user has given none.
    pub fn new(effort: &'a Effort, usual_search: u64) -> Self {
        let most_steps = effort.search.max_search.unwrap_or(usual_search) / UNITS_A_STEP;
        Self { effort, steps: 0, most_steps, gauge: None }
    }

    #[inline]
    pub fn check(&mut self) -> Result<(), OutOfSteps> {
        if self.steps > self.most_steps || self.effort.stop.is_set() {
            return Err(OutOfSteps);
        }
        match &self.gauge {
            Some(gauge) => gauge.set(self.steps),
            None if self.steps > LONG_SEARCH => {
                self.gauge = self.effort.announce(Steps::AtMost(self.most_steps))
            }
            None => {}
        }
        Ok(())
    }
}
