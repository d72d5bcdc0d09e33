//! Counts of records, by puzzle and by what came of them.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use crate::puzzles::board::Kind;
use crate::puzzles::common::solution::Status;
use crate::puzzles::common::states::StatesEvidence;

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
    pub hands: StatesEvidence,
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
    pub fn stored_hands(&self) -> StatesEvidence {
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
