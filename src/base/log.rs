//! What a job has to tell its user, beside its output.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use super::locked;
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
    said: Arc<Mutex<Told>>,
}

#[derive(Default)]
struct Told {
    warnings: Vec<Note>,
    topics: HashSet<String>,
    bad_records: usize,
}

/// One call of a log.
#[derive(Clone, Serialize, Deserialize)]
pub enum Note {
    Warning(String),
    /// Under a topic.
    Once(String, String),
    BadRecord(String),
}

impl Note {
    fn message(&self) -> String {
        let (Self::Warning(message) | Self::Once(_, message) | Self::BadRecord(message)) = self;
        printable(message)
    }
}

impl Log {
    /// Each message reaches `listener` as one line, with control characters escaped.
    pub fn new(listener: Listener) -> Self {
        Self { listener, said: Arc::default() }
    }

    pub fn warn(&self, message: impl AsRef<str>) {
        self.tell(Note::Warning(message.as_ref().into()));
    }

    /// Warns the first time that `topic` comes up.
    pub fn warn_once(&self, topic: &str, message: impl AsRef<str>) {
        self.tell(Note::Once(topic.into(), message.as_ref().into()));
    }

    /// Warns of a bad record, if it is among the first few.
    pub fn bad_record(&self, message: &str) {
        self.tell(Note::BadRecord(message.into()));
    }

    pub fn tell(&self, note: Note) {
        let message = note.message();
        if self.keep(note) {
            (self.listener)(&message);
        }
    }

    /// Takes note without a word. Returns whether the note is to be told.
    pub fn keep(&self, note: Note) -> bool {
        let mut said = locked(&self.said);
        let is_new = match &note {
            Note::Warning(_) => true,
            Note::Once(topic, _) => {
                said.topics.len() < MOST_WARNINGS && said.topics.insert(topic.clone())
            }
            Note::BadRecord(_) => {
                said.bad_records += 1;
                said.bad_records <= BAD_RECORDS_TOLD
            }
        };
        if is_new && said.warnings.len() < MOST_WARNINGS {
            said.warnings.push(note);
        }
        is_new
    }

    pub fn warnings(&self) -> Vec<String> {
        locked(&self.said).warnings.iter().map(Note::message).collect()
    }

    /// The warnings, for another process to tell.
    pub fn notes(&self) -> Vec<Note> {
        locked(&self.said).warnings.clone()
    }
}
