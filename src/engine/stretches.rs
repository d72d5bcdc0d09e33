//! A set of records, as stretches of their numbers. The last stretch has no end.

use std::ops::Range;

#[derive(Clone)]
pub struct Stretches {
    /// In order, and before `open`.
    closed: Vec<Range<u64>>,
    open: u64,
}

impl Stretches {
    /// All records from this one on.
    pub fn from(open: u64) -> Self {
        Self { closed: Vec::new(), open }
    }

    /// Adds a record that lies after those added so far, and before the open stretch.
    pub fn add(&mut self, record: u64) {
        match self.closed.last_mut() {
            Some(last) if last.end == record => last.end += 1,
            _ => self.closed.push(record..record + 1),
        }
    }

    /// The first stretch of those that are not before `record`.
    pub fn first_from(&self, record: u64) -> Range<u64> {
        let passed = self.closed.partition_point(|stretch| stretch.end <= record);
        let first = self.closed.get(passed).cloned().unwrap_or(self.open..u64::MAX);
        first.start.max(record)..first.end
    }
}
