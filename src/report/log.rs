//! What a job has to tell its user, beside its output.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::words::printable;

/// How many bad records a job tells of. All of them are in its output.
pub const BAD_RECORDS_TOLD: usize = 5;
/// How many warnings the summary holds, and how many topics get a warning.
const MOST_WARNINGS: usize = 100;

pub type Listener = Arc<dyn Fn(&str) + Send + Sync>;

/// Clones share what has been said.
#[derive(Clone)]
pub struct Log {
    listener: Listener,
    said: Arc<Mutex<Said>>,
}

#[derive(Default)]
struct Said {
    warnings: Vec<String>,
    topics: HashSet<String>,
    bad_records: usize,
}

impl Log {
    /// Each message reaches `listener` as one line, with control characters escaped.
    pub fn new(listener: Listener) -> Self {
        Self { listener, said: Arc::default() }
    }

    /// Says something that needs no attention, and so is no warning.
    pub fn inform(&self, message: impl AsRef<str>) {
        (self.listener)(&printable(message.as_ref()));
    }

    pub fn warn(&self, message: impl AsRef<str>) {
        let message = printable(message.as_ref());
        (self.listener)(&message);
        let mut said = self.said();
        if said.warnings.len() < MOST_WARNINGS {
            said.warnings.push(message);
        }
    }

    /// Warns the first time that `topic` comes up.
    pub fn warn_once(&self, topic: &str, message: impl AsRef<str>) {
        let mut said = self.said();
        let is_new = said.topics.len() < MOST_WARNINGS && said.topics.insert(topic.into());
        drop(said);
        if is_new {
            self.warn(message);
        }
    }

    /// Warns of a bad record, if it is among the first few.
    pub fn bad_record(&self, message: &str) {
        let mut said = self.said();
        said.bad_records += 1;
        let is_early = said.bad_records <= BAD_RECORDS_TOLD;
        drop(said);
        if is_early {
            self.warn(message);
        }
    }

    pub fn warnings(&self) -> Vec<String> {
        self.said().warnings.clone()
    }

    fn said(&self) -> MutexGuard<'_, Said> {
        self.said.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
