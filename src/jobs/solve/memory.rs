//! Remembers the results of slow boards, so that no later run searches them again.
//!
//! A result is found by its board, and not by its place in the input. So it outlasts appends, edits
//! and kills, and every run can simply read all its input and write a fresh key.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_128;

use super::columns::{Column, SolverColumns};
use super::options::Solve;
use crate::base::locked;
use crate::engine::VERSION;
use crate::io::{Entries, Key};
use crate::puzzles::{Board, Solution, Solver, Status, Variant, WORTH_KEEPING};
use crate::read::Location;

const PUT_OFF: &str = "the search is too slow for --time-limit; a later run tries it again";

pub struct Memory {
    entries: Arc<Entries>,
    /// A hash of everything beside the board that decides a result.
    seed: u64,
    columns: Vec<Column>,
    /// By [`shape_of`]: whether any such board is remembered. Other boards are spared the look-up.
    has_shape: [bool; 256],
    limits: Limits,
    put_off: Mutex<Vec<PutOff>>,
}

/// How far and how long a board is searched, beside the run's `--max-search`.
#[derive(Clone, Default)]
pub struct Limits {
    /// The highest limit of any earlier run. Boards too quick to be remembered get that one again.
    pub highest: u64,
    /// What a key of another version has won, whose boards are not remembered.
    pub won: Option<Arc<WonRows>>,
    /// A search that takes longer is put off, so that the other rows can be written first.
    pub patience: Option<Duration>,
}

/// What it takes to find every answer of an earlier key again.
pub struct WonRows {
    /// The limit that was stored with the key, or 0.
    pub limit: u64,
    /// By row: the [`WonRows::tag`] of its kind if it was answered, and otherwise 0.
    pub kinds: Vec<u8>,
}

/// A board whose search is to be taken up once the other rows are written.
#[derive(Clone)]
pub struct PutOff {
    pub board: Board,
    pub line: u64,
    /// The record's number, and a key that the board shares with its duplicates.
    pub number: u64,
    key: Key,
    /// How often it has been searched in vain.
    pub tries: u32,
}

/// Where a row's result has come from.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Searched,
    Remembered,
    PutOff,
}

#[derive(Default, Serialize, Deserialize)]
struct Entry {
    /// With the limit that it was found under.
    result: Option<(Solution, SolverColumns, u64)>,
    /// How often a time limit has ended its search.
    tries: u32,
}

impl WonRows {
    /// The stored limit is that of the key's latest run, and an earlier one may have gone further.
    /// A row that was answered is therefore searched this far, which takes hours.
    const SEARCH: u64 = 1 << 40;

    /// A row that was read as another kind has won nothing for this one.
    pub fn tag(kind: &[u8]) -> u8 {
        (XxHash3_128::oneshot(kind) as u8).max(1)
    }

    fn has(&self, variant: Variant, number: u64) -> bool {
        self.kinds.get(number as usize - 1) == Some(&Self::tag(variant.name().as_bytes()))
    }
}

impl Memory {
    pub fn new(entries: Arc<Entries>, job: &Solve, limits: Limits) -> Self {
        let columns = job.columns();
        let searched = [Column::Hints, Column::WinRate].map(|column| columns.contains(&column));
        let terms = (VERSION, job.search.method, Column::detail(&columns), searched);
        let seed = XxHash3_128::oneshot(format!("{terms:?}").as_bytes()) as u64;
        let mut has_shape = [false; 256];
        entries.keys().for_each(|key| has_shape[usize::from(key[0])] = true);
        Self { entries, seed, columns, has_shape, limits, put_off: Mutex::default() }
    }

    /// Does what [`SolverColumns::solve`] does, but from memory if it can.
    pub fn solve(
        &self,
        board: &Board,
        at: Location<'_>,
        solver: &mut Solver,
    ) -> (SolverColumns, Origin) {
        let variant = board.variant();
        let asked = variant.limit_under(solver.effort().search);
        let mut limit = asked.max(self.limits.highest.min(board.kind().descriptor().quick_search));
        let mut patience = self.limits.patience;
        if let Some(won) = &self.limits.won {
            limit = limit.max(won.limit);
            if won.has(variant, at.number) {
                (limit, patience) = (limit.max(WonRows::SEARCH), None);
            }
        }
        let mut entry = self.recall(board);
        let suffices = |(best, _, tried): &mut (Solution, SolverColumns, u64)| {
            best.status() != Status::Undecided || *tried >= limit
        };
        let outcome = if let Some((best, solver_columns, _)) = entry.result.take_if(suffices) {
            solver.solution = best;
            (solver_columns, Origin::Remembered)
        } else if (patience.is_none() || entry.tries == 0)
            && let Some(solver_columns) = self.search(board, solver, (limit, patience), &mut entry)
        {
            (solver_columns, Origin::Searched)
        } else {
            let put_off = PutOff {
                board: board.clone(),
                line: at.line,
                number: at.number,
                key: self.key_of(board),
                tries: entry.tries,
            };
            locked(&self.put_off).push(put_off);
            solver.solution.start(Status::Undecided);
            solver.solution.obstacle += PUT_OFF;
            (SolverColumns::default(), Origin::PutOff)
        };
        solver.solution.restate_limit(asked);
        outcome
    }

    /// Searches, and remembers what was slow to find. `None` if the search was stopped.
    fn search(
        &self,
        board: &Board,
        solver: &mut Solver,
        (limit, patience): (u64, Option<Duration>),
        entry: &mut Entry,
    ) -> Option<SolverColumns> {
        let effort = solver.effort();
        let (asked, work_before) = (effort.search.max_search.replace(limit), effort.work());
        effort.stop.set_deadline(patience);
        let solver_columns = SolverColumns::solve(&self.columns, board, solver);
        let effort = solver.effort();
        let was_stopped = effort.stop.is_set();
        effort.stop.set_deadline(None);
        effort.search.max_search = asked;

        if was_stopped && !effort.stop.is_set() {
            entry.tries += 1;
            self.remember(board, entry);
        } else if !was_stopped && (effort.work() - work_before >= WORTH_KEEPING || entry.tries > 0)
        {
            entry.result = Some((solver.solution.clone(), solver_columns.clone(), limit));
            self.remember(board, entry);
        }
        (!was_stopped).then_some(solver_columns)
    }

    /// The boards that have been put off, each once, and those first that have been tried least.
    pub fn take_put_off(&self) -> Vec<PutOff> {
        let mut boards = std::mem::take(&mut *locked(&self.put_off));
        boards.sort_by_key(|board| (board.key, board.number));
        boards.dedup_by_key(|board| board.key);
        boards.sort_by_key(|board| (board.tries, board.number));
        boards
    }

    /// Counts another try of a board that was put off, so that the next run prefers the others.
    pub fn count_try(&self, board: &Board) {
        let mut entry = self.recall(board);
        entry.tries += 1;
        self.remember(board, &entry);
    }

    fn recall(&self, board: &Board) -> Entry {
        let may_be_known = self.has_shape[usize::from(shape_of(board))];
        let bytes = may_be_known.then(|| self.entries.get(self.key_of(board))).flatten();
        bytes.and_then(|bytes| postcard::from_bytes(&bytes).ok()).unwrap_or_default()
    }

    fn remember(&self, board: &Board, entry: &Entry) {
        if let Ok(bytes) = postcard::to_allocvec(entry) {
            self.entries.add(self.key_of(board), &bytes);
        }
    }

    /// The board's shape, and then a hash of its kind, its states and its cells.
    fn key_of(&self, board: &Board) -> Key {
        let mut text = [board.variant().name().as_bytes(), &[0, board.states()]].concat();
        board.grid().view().spell(&mut text);
        let mut key = XxHash3_128::oneshot_with_seed(self.seed, &text).to_le_bytes();
        key[0] = shape_of(board);
        key
    }
}

/// A hash of the puzzle, the size and the states, which mostly decide whether a board is slow.
fn shape_of(board: &Board) -> u8 {
    let facts = [board.kind() as usize, board.rows(), board.cols(), board.states().into()];
    facts.into_iter().fold(0u8, |hash, fact| hash.wrapping_mul(37).wrapping_add(fact as u8))
}
