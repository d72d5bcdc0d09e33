//! What `stats` finds, and how the findings of many batches are added up.

use std::cmp::Reverse;
use std::collections::BTreeMap;

// Each board looks up its group, and the standard hash would be a twentieth of the job.
use hashbrown::HashMap;
use serde::Serialize;

use crate::puzzles::{Board, Solution, Status, Variant};
use crate::read::Location;

/// What some inputs hold. It serialises as `stats --json` prints it.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Census {
    /// All records, valid or not.
    pub records: u64,
    /// The boards by kind, size and states, largest group first.
    pub groups: Vec<BoardGroup>,
    /// The invalid records by cause, commonest first.
    pub invalid: Vec<InvalidRecords>,
    /// Each input, in order.
    pub inputs: Vec<InputCounts>,
}

/// The boards of one kind, size and number of states.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct BoardGroup {
    /// The puzzle with its rules.
    pub kind: String,
    /// The rows of each board.
    pub rows: usize,
    /// The columns of each board.
    pub cols: usize,
    /// 0 for a board of tiles.
    pub states: u8,
    /// How many boards there are.
    pub records: u64,
    /// Those with a solution.
    pub solved: u64,
    /// Those without one.
    pub impossible: u64,
    /// Those past the search limit.
    pub undecided: u64,
    /// How many of the solved have each difficulty.
    pub difficulty: BTreeMap<u32, u64>,
}

/// The records whose causes differ only in their numbers or cells.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct InvalidRecords {
    /// The cause of the first of them.
    pub cause: String,
    /// How many there are.
    pub records: u64,
    /// The `FILE:LINE` of the first.
    pub first: String,
    #[serde(skip)]
    first_number: u64,
}

/// The repeats of one input. A record may count as both kinds.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct InputCounts {
    /// The input's name.
    pub input: String,
    /// All its records.
    pub records: u64,
    /// The boards whose fingerprint came earlier in this input.
    pub duplicates: u64,
    /// The boards whose fingerprint came in an earlier input.
    pub seen_before: u64,
}

/// The groups and the causes of some records.
#[derive(Default)]
pub struct Findings {
    groups: HashMap<(Variant, usize, usize, u8), BoardGroup>,
    /// By the pattern of the cause.
    invalid: HashMap<String, InvalidRecords>,
}

impl Findings {
    pub fn add_board(&mut self, board: &Board, solution: &Solution) {
        let shape = (board.variant(), board.rows(), board.cols(), board.states());
        let group = self.groups.entry(shape).or_default();
        match solution.status() {
            Status::Solved => *group.difficulty.entry(solution.difficulty()).or_default() += 1,
            Status::Impossible => group.impossible += 1,
            Status::Undecided => group.undecided += 1,
        }
    }

    pub fn add_invalid(&mut self, cause: &str, at: Location<'_>) {
        let (cause, first, first_number) = (cause.to_owned(), at.to_string(), at.number);
        let known = self.invalid.entry(pattern_of(&cause));
        known.or_insert(InvalidRecords { cause, records: 0, first, first_number }).records += 1;
    }

    /// `later` must be of later records.
    pub fn merge(&mut self, later: Self) {
        for (shape, more) in later.groups {
            let group = self.groups.entry(shape).or_default();
            group.impossible += more.impossible;
            group.undecided += more.undecided;
            for (difficulty, count) in more.difficulty {
                *group.difficulty.entry(difficulty).or_default() += count;
            }
        }
        for (pattern, more) in later.invalid {
            self.invalid
                .entry(pattern)
                .and_modify(|known| known.records += more.records)
                .or_insert(more);
        }
    }

    pub fn into_census(self, inputs: Vec<InputCounts>) -> Census {
        let mut groups = Vec::new();
        for ((variant, rows, cols, states), group) in self.groups {
            let solved = group.difficulty.values().sum();
            let records = solved + group.impossible + group.undecided;
            groups.push(BoardGroup {
                kind: variant.to_string(),
                rows,
                cols,
                states,
                records,
                solved,
                ..group
            });
        }
        groups.sort_by_cached_key(|group| {
            (Reverse(group.records), group.kind.clone(), group.rows, group.cols, group.states)
        });
        let mut invalid = Vec::from_iter(self.invalid.into_values());
        invalid.sort_by_key(|cause| (Reverse(cause.records), cause.first_number));
        Census { records: inputs.iter().map(|input| input.records).sum(), groups, invalid, inputs }
    }
}

/// The words of a cause that every record with that fault shares. Advice comes after a semicolon,
/// and may differ too.
fn pattern_of(cause: &str) -> String {
    let fact = cause.split_once("; ").map_or(cause, |(fact, _)| fact);
    // The user's own text stands in quotes, or is the name after "tile".
    let (before, rest) = fact.split_once(['\'', '"']).unwrap_or((fact, ""));
    let fact = [before, rest.rsplit(['\'', '"']).next().unwrap_or_default()].concat();
    let words =
        fact.split(' ').enumerate().filter(|&(place, _)| place != 1 || !fact.starts_with("tile "));
    let plain =
        words.map(|(_, word)| word).filter(|word| !word.contains(|c: char| c.is_ascii_digit()));
    plain.map(|word| word.trim_end_matches([',', 's'])).collect()
}
