//! Solves the boards of some inputs, and counts what they are.
//!
//! Workers sort each batch into the groups of a `census`. The calling thread adds those up, and looks
//! for `repeats` in order. Start with `run`.

pub mod census;
mod repeats;

use std::cell::Cell;
use std::sync::Arc;

use self::census::{Census, Findings, InputCounts};
use self::repeats::SeenBoards;
use crate::base::{Error, Failure};
use crate::engine::{Batches, Context, Handler, Inputs, Job, Runner, StandIn, Tally, gather};
use crate::puzzles::{Detail, Search, Solver, Variant};
use crate::read::{ReadRequest, Record};

/// The job of finding out what a dataset holds.
///
/// ```
/// use puzzlekey::{Runner, Stats};
///
/// let mut job = Stats::default();
/// job.inputs.paths = vec!["data/boards.csv".into(); 2];
/// let census = Runner::new(0)?.stats(&job)?;
/// assert_eq!((census.records, census.inputs[1].seen_before), (12, 6));
/// # Ok::<(), puzzlekey::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Stats {
    /// The boards.
    pub inputs: Inputs,
    /// How far they are searched.
    pub search: Search,
}

impl Runner {
    /// Solves every record, and returns what they are. Bad records are counted, and stop nothing.
    pub fn stats(&self, job: &Stats) -> Result<Census, Error> {
        let counting = Counting { job, census: Cell::default() };
        self.run(&counting).map(|_| counting.census.take())
    }
}

/// A job, and the place for its result.
struct Counting<'a> {
    job: &'a Stats,
    census: Cell<Census>,
}

impl Job for Counting<'_> {
    fn run(&self, context: &Context, _: StandIn<'_>) -> Result<(), Failure> {
        let sources = self.job.inputs.board_sources(context)?;
        let mut inputs = vec![InputCounts::default(); sources.len()];
        inputs.iter_mut().zip(&sources).for_each(|(counts, source)| counts.input = source.name());
        let batches = Batches::new(context, ReadRequest::new(&self.job.inputs.options), sources);
        let (batches, ()) = batches.survey((), |(), _| {})?;

        let (mut findings, mut seen) = (Findings::default(), SeenBoards::new());
        let (mut name, mut begun) = (Arc::from(""), 0);
        gather(context, batches, Counter(self.job.search), |batch| {
            // A file may be given twice, so it is the allocation of its name that tells an input.
            if !Arc::ptr_eq(&name, &batch.input) {
                name = batch.input;
                begun +=
                    1 + inputs[begun..].iter().take_while(|empty| *empty.input != *name).count();
            }
            let counts = &mut inputs[begun - 1];
            counts.records += batch.tally.all().total();
            for fingerprint in batch.fingerprints {
                let (is_duplicate, was_seen) = seen.add(fingerprint, begun as u32);
                counts.duplicates += u64::from(is_duplicate);
                counts.seen_before += u64::from(was_seen);
            }
            findings.merge(batch.findings);
            context.update(|summary| summary.add(batch.tally));
        })?;
        self.census.set(findings.into_census(inputs));
        Ok(())
    }
}

struct Counter(Search);

#[derive(Default)]
struct CountedBatch {
    input: Arc<str>,
    findings: Findings,
    fingerprints: Vec<u128>,
    tally: Tally,
}

impl Handler for Counter {
    type Part = CountedBatch;

    fn solving(&self) -> (Search, Detail) {
        (self.0, Detail { difficulty: true, ..Detail::default() })
    }

    fn handle(&self, record: &Record<'_>, solver: &mut Solver, batch: &mut CountedBatch) {
        if batch.input.is_empty() {
            batch.input = solver.effort().input.clone();
        }
        let counts = batch.tally.of(record.variant().map(Variant::kind));
        match record.board {
            Ok(board) => {
                let solution = solver.solve(board);
                counts.count_status(solution.status());
                batch.findings.add_board(board, solution);
                batch.fingerprints.push(board.fingerprint());
            }
            Err(error) => {
                counts.invalid += 1;
                batch.findings.add_invalid(&error.cause, record.at);
            }
        }
    }
}
