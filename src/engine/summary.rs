//! What a run has done.

use std::path::PathBuf;
use std::time::SystemTime;

use super::tally::{Counts, Tally};
use crate::io::listing::PassedOver;
use crate::puzzles::list::Kind;
use crate::work::searches::SlowBoard;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A job's progress while it runs, and its outcome afterwards.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// The job ran to its end, and its output is whole.
    pub complete: bool,
    /// The records done, including those that earlier runs did.
    pub records: u64,
    /// The records whose result was remembered from an earlier run.
    pub resumed_records: u64,
    /// When the job began.
    pub started: Option<SystemTime>,
    /// The time taken.
    pub seconds: f64,
    /// The bytes of input done, as they lie on disk.
    pub bytes_done: u64,
    /// The bytes of input in all, unless some input is a pipe.
    pub bytes_total: Option<u64>,
    /// With a key folder: how many inputs there are.
    pub files_total: u64,
    /// With a key folder: the inputs whose keys were written.
    pub files_solved: u64,
    /// With a key folder: the inputs whose keys were up to date.
    pub files_skipped: u64,
    /// With a key folder: why each of the other inputs failed.
    pub file_errors: Vec<String>,
    /// With a key folder: what became of each input. They are in order once the job has ended.
    pub files: Vec<FileSummary>,
    /// With a key folder: the keys whose input has gone.
    pub orphans: Vec<PathBuf>,
    /// What the input folders held that was not read, other than keys and hidden entries.
    pub passed_over: Vec<PassedOver>,
    /// How many ids no board has, of those in a file of answers or those asked to be shown.
    pub unknown_ids: u64,
    /// With a file of answers: how many ids it has more than once.
    pub repeated_ids: u64,
    /// With a row for each answer: how many boards have none.
    pub unanswered: u64,
    /// The first 100 warnings, as they were given to [`Runner::on_note`](crate::Runner::on_note).
    pub warnings: Vec<String>,
    /// While the job runs: a board that is taking long.
    pub slow_board: Option<SlowBoard>,
    /// The `FILE:LINE` of the slow board that a job was searching when it was stopped.
    pub stopped_at: Option<String>,
    /// If the job is stopped, the same job finds its finished keys and its slow boards' results.
    pub can_resume: bool,
    /// The job has finished a key of a folder, or remembered something new.
    pub has_kept_work: bool,
    pub(crate) tally: Tally,
}

/// One input of a key folder.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FileSummary {
    /// The input's path.
    pub input: PathBuf,
    /// The key's path, if the key was written or is up to date.
    pub key: Option<PathBuf>,
    /// What became of it.
    pub outcome: FileOutcome,
    /// The rows of its key.
    pub counts: Counts,
}

/// What became of one input of a key folder.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileOutcome {
    /// The input's key was written.
    Solved,
    /// The input's key was up to date.
    Skipped,
    /// The input could not be keyed, for this reason.
    Failed(String),
    /// The run ended before it was finished. If it has a key, some boards in that are still undecided.
    Pending,
}

impl Summary {
    /// The counts of all records.
    pub fn counts(&self) -> Counts {
        self.tally.all()
    }

    /// The counts of one puzzle's records.
    pub fn counts_of(&self, kind: Kind) -> Counts {
        self.tally.counts_of(kind)
    }

    pub(crate) fn add(&mut self, tally: Tally) {
        self.tally += tally;
        self.records += tally.all().total();
    }

    /// Takes back rows that will be counted again.
    pub(crate) fn remove(&mut self, tally: Tally) {
        self.tally.remove(tally);
        self.records -= tally.all().total();
    }
}
