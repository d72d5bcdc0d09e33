//! What a run has done: its records, counted by puzzle and by outcome, and its files.

use std::collections::BTreeMap;
use std::ops::AddAssign;
use std::path::PathBuf;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::base::SlowBoard;
use crate::io::PassedOver;
use crate::puzzles::{Cause, Kind, Status, Verdict};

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
    /// With [`Verify::by`](crate::Verify::by): the score of each group, in order of first appearance.
    pub groups: Vec<Group>,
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

/// The score of the answers that share some fields' values.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Group {
    /// Each field's value. It is null if the records lack the field.
    pub by: BTreeMap<String, serde_json::Value>,
    /// The boards that were answered.
    pub boards: u64,
    /// The answers to those boards.
    pub answers: u64,
    /// The answers that are correct.
    pub correct: u64,
    /// The answers that are missing or wrong, by cause.
    pub causes: BTreeMap<Cause, u64>,
    /// The standard error of the mean of the boards' scores. `None` for a single board.
    pub standard_error: Option<f64>,
    /// For k = 1, 2, 4, …: the chance that one of k answers to a board is correct.
    pub pass_at: BTreeMap<u64, f64>,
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

/// How many records came to each status (solving) or verdict (verifying).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Counts {
    /// Boards with a solution.
    pub solved: u64,
    /// Boards without one.
    pub impossible: u64,
    /// Records that hold no valid board.
    pub invalid: u64,
    /// Boards past the search limit.
    pub undecided: u64,
    /// Right answers.
    pub correct: u64,
    /// Answers that clear the board, but not in the best way.
    pub not_optimal: u64,
    /// Other answers that could be read.
    pub wrong: u64,
    /// Records with no answer that could be read.
    pub missing: u64,
}

impl Counts {
    /// All records.
    pub fn total(&self) -> u64 {
        self.solved + self.impossible + self.correct + self.failed()
    }

    /// The records that were not answered, or not correct.
    pub fn failed(&self) -> u64 {
        self.invalid + self.undecided + self.not_optimal + self.wrong + self.missing
    }

    #[inline(always)]
    pub(crate) fn count_status(&mut self, status: Status) {
        match status {
            Status::Solved => self.solved += 1,
            Status::Impossible => self.impossible += 1,
            Status::Undecided => self.undecided += 1,
        }
    }

    pub(crate) fn count_verdict(&mut self, verdict: Verdict) {
        match verdict {
            Verdict::Correct => self.correct += 1,
            Verdict::NotOptimal => self.not_optimal += 1,
            Verdict::Wrong => self.wrong += 1,
            Verdict::Missing => self.missing += 1,
            Verdict::Undecided => self.undecided += 1,
        }
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.solved += other.solved;
        self.impossible += other.impossible;
        self.invalid += other.invalid;
        self.undecided += other.undecided;
        self.correct += other.correct;
        self.not_optimal += other.not_optimal;
        self.wrong += other.wrong;
        self.missing += other.missing;
    }
}

/// Counts by puzzle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredTally", into = "StoredTally")]
pub struct Tally {
    by_kind: [Counts; Kind::COUNT],
    /// The records whose puzzle cannot be told.
    unknown: Counts,
}

impl Tally {
    #[inline(always)]
    pub fn of(&mut self, kind: Option<Kind>) -> &mut Counts {
        match kind {
            Some(kind) => &mut self.by_kind[kind as usize],
            None => &mut self.unknown,
        }
    }

    pub fn counts_of(&self, kind: Kind) -> Counts {
        self.by_kind[kind as usize]
    }

    /// For the rows of a key, which have statuses alone.
    pub fn remove(&mut self, other: Self) {
        let kinds = Kind::ALL.iter().map(|&kind| (Some(kind), other.counts_of(kind)));
        for (kind, fewer) in kinds.chain([(None, other.unknown)]) {
            let counts = self.of(kind);
            counts.solved -= fewer.solved;
            counts.impossible -= fewer.impossible;
            counts.invalid -= fewer.invalid;
            counts.undecided -= fewer.undecided;
        }
    }

    pub fn all(&self) -> Counts {
        let mut all = self.unknown;
        for counts in self.by_kind {
            all += counts;
        }
        all
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        for (counts, more) in self.by_kind.iter_mut().zip(other.by_kind) {
            *counts += more;
        }
        self.unknown += other.unknown;
    }
}

/// A tally as state files hold it: the counts that are not empty, by the puzzle's name.
#[derive(Serialize, Deserialize)]
struct StoredTally(BTreeMap<String, serde_json::Value>);

impl From<Tally> for StoredTally {
    fn from(tally: Tally) -> Self {
        let names = Kind::ALL.iter().map(|kind| kind.name());
        let all = names.zip(tally.by_kind).chain([("unknown", tally.unknown)]);
        let used = all.filter(|(_, counts)| counts.total() > 0);
        Self(used.map(|(name, counts)| (name.into(), serde_json::json!(counts))).collect())
    }
}

impl From<StoredTally> for Tally {
    fn from(stored: StoredTally) -> Self {
        let mut tally = Self::default();
        for (name, value) in stored.0 {
            let kind = Kind::ALL.iter().copied().find(|kind| kind.name() == name);
            // A stored tally may have other numbers beside the puzzles' counts.
            *tally.of(kind) += Counts::deserialize(value).unwrap_or_default();
        }
        tally
    }
}
