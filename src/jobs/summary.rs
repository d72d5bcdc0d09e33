//! What a run has done.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use crate::puzzles::{Hands, Kind, Status};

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

/// Counts by puzzle. Checkpoints store it, so its field names must stay.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Tally {
    #[serde(skip_serializing_if = "is_empty")]
    clock: Counts,
    #[serde(skip_serializing_if = "is_empty")]
    shisen: Counts,
    #[serde(skip_serializing_if = "is_empty")]
    unknown: Counts,
    #[serde(flatten)]
    pub hands: Hands,
}

fn is_empty(counts: &Counts) -> bool {
    counts.total() == 0
}

impl Tally {
    #[inline(always)]
    pub fn of(&mut self, kind: Option<Kind>) -> &mut Counts {
        match kind {
            Some(Kind::Clock) => &mut self.clock,
            Some(Kind::Shisen) => &mut self.shisen,
            None => &mut self.unknown,
        }
    }

    #[inline(always)]
    pub fn count(&mut self, kind: Kind, status: Status) {
        let counts = self.of(Some(kind));
        *match status {
            Status::Solved => &mut counts.solved,
            Status::Impossible => &mut counts.impossible,
            Status::Undecided => &mut counts.undecided,
        } += 1;
    }

    /// The hands of a tally that was read from a state file.
    pub fn stored_hands(&self) -> Hands {
        self.hands.completed(self.clock.total() - self.clock.invalid)
    }

    pub fn all(&self) -> Counts {
        let mut all = self.clock;
        all += self.shisen;
        all += self.unknown;
        all
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.clock += other.clock;
        self.shisen += other.shisen;
        self.unknown += other.unknown;
        self.hands += other.hands;
    }
}

/// A job's progress while it runs, and its outcome afterwards.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// The job ran to its end, and its output is whole.
    pub complete: bool,
    /// The records done, including those that earlier runs did.
    pub records: u64,
    /// Those of them that were taken over from a checkpoint.
    pub resumed_records: u64,
    /// The time taken.
    pub seconds: f64,
    /// The bytes of input done, as they lie on disk.
    pub bytes_done: u64,
    /// The bytes of input in all, unless some input is a pipe.
    pub bytes_total: Option<u64>,
    /// With a key folder: the inputs whose keys were written.
    pub files_solved: u64,
    /// With a key folder: the inputs whose keys were up to date.
    pub files_skipped: u64,
    /// With a key folder: why each of the other inputs failed.
    pub file_errors: Vec<String>,
    /// How many ids no board has, of those in a file of answers or those asked to be shown.
    pub unknown_ids: u64,
    /// With a file of answers: how many ids it has more than once.
    pub repeated_ids: u64,
    /// The first 100 warnings, as they were given to [`Runner::on_note`](crate::Runner::on_note).
    pub warnings: Vec<String>,
    /// The states that some input's clocks seem to have, though they were read with the default.
    pub(crate) likely_states: Option<u8>,
    pub(crate) tally: Tally,
}

impl Summary {
    /// The counts of all records.
    pub fn counts(&self) -> Counts {
        self.tally.all()
    }

    /// The counts of one puzzle's records.
    pub fn counts_of(&self, kind: Kind) -> Counts {
        *{ self.tally }.of(Some(kind))
    }

    /// Whether an input had many clock boards that were read with the default states, and all
    /// held only 0 and 1.
    pub fn suggests_two_states(&self) -> bool {
        self.likely_states == Some(2)
    }

    pub(crate) fn add(&mut self, tally: Tally) {
        self.tally += tally;
        self.records += tally.all().total();
    }
}
