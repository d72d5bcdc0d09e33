//! Puts every record of some batches through a job's handler, in parallel and in order.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};

use super::batches::{Batch, Batches, Input};
use super::pipeline::Worked;
use super::runner::Runner;
use crate::error::Error;
use crate::puzzles::board::Board;
use crate::puzzles::common::effort::Effort;
use crate::puzzles::common::solution::{Detail, Search};
use crate::puzzles::common::states::StatesEvidence;
use crate::puzzles::solver::Solver;
use crate::read::reader::{Reader, Record, Series};
use crate::recycle::Recycler;
use crate::stop::Stop;
use crate::tuning::UNIT_WORK;

/// Where a record is. It prints as `FILE:LINE`.
#[derive(Clone, Copy)]
pub struct Location<'a> {
    pub name: &'a str,
    pub line: u64,
    /// The record's number in the run, from 1.
    pub number: u64,
}

impl fmt::Display for Location<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.name, self.line)
    }
}

impl Location<'_> {
    /// The record's id as text: its own, or its number.
    pub fn id_of(self, record: &Record<'_>) -> String {
        if record.fields.id().is_null() {
            self.number.to_string()
        } else {
            record.fields.id().text().into_owned()
        }
    }
}

/// What a job does with each record. It runs on the workers, and gathers a batch into one part.
pub trait Handler: Send + Sync + 'static {
    type Part: Send + 'static;

    /// How the solver given to [`Handler::handle`] is set up.
    fn solving(&self) -> (Search, Detail) {
        Default::default()
    }

    fn begin(&self) -> Self::Part;

    /// Breaks when the part should take no more records.
    fn handle(
        &self,
        record: &Record<'_>,
        at: Location<'_>,
        solver: &mut Solver,
        part: &mut Self::Part,
    ) -> ControlFlow<()>;

    /// Whether [`Handler::handle_series`] may take records whose boards are like `model`.
    fn takes_series(&self, _model: &Board, _solver: &Solver) -> bool {
        false
    }

    /// Does at once what [`Handler::handle`] would do with the first records of a series, and returns
    /// how many. `at` is the place of the record before them.
    fn handle_series(
        &self,
        _run: &Series<'_>,
        _at: Location<'_>,
        _solver: &mut Solver,
        _part: &mut Self::Part,
    ) -> usize {
        0
    }

    /// The hands of the part's boards, for a job whose results depend on their states.
    fn hands(&self, _part: &Self::Part) -> StatesEvidence {
        StatesEvidence::default()
    }

    /// Work on a whole part that need not be done in order.
    fn finish(&self, _part: &mut Self::Part) {}
}

/// Gives `consume` each part in order, and `None` now and then while waiting.
pub fn for_each_record<H: Handler>(
    runner: &Runner,
    batches: Batches,
    handler: H,
    mut consume: impl FnMut(Option<H::Part>) -> Result<ControlFlow<()>, Error>,
) -> Result<(), Error> {
    let (readers, ledger) = (Recycler::default(), batches.ledger.clone());
    let work = move |batch, stop: &Stop| work(&handler, &readers, batch, stop);
    let mut hands = batches.skipped_evidence;
    let mut current: Option<Arc<Input>> = None;
    let mut is_cut_short = false;
    runner.pipeline.run(batches, work, |done| {
        let Some(done) = done else { return consume(None) };
        if let Some(earlier) = current.replace(done.input.clone())
            && !Arc::ptr_eq(&earlier, &done.input)
        {
            doubt_states(runner, &earlier.name, std::mem::take(&mut hands));
        }
        hands += done.hands;
        runner.update(|summary| summary.bytes_done += done.bytes);
        consume(Some(done.part)).inspect(|flow| is_cut_short = flow.is_break())
    })?;
    if let Some(last) = current {
        doubt_states(runner, &last.name, hands);
    }
    if is_cut_short { Ok(()) } else { ledger.check_unchanged(runner) }
}

/// Warns if the boards of the input called `name` seem to have fewer states than the default.
pub fn doubt_states(runner: &Runner, name: &str, hands: StatesEvidence) {
    let Some(states) = hands.likely_states() else { return };
    runner.log.warn(format!(
        "{name}: read with the default of 4 states, but no hand is above {}; if the boards have \
         {states} states the answers are wrong, so give --states {states} (or --states 4)",
        states - 1
    ));
    runner.update(|summary| summary.likely_states = summary.likely_states.or(Some(states)));
}

/// What came of the first records of a batch.
struct Done<P> {
    part: P,
    input: Arc<Input>,
    hands: StatesEvidence,
    bytes: u64,
}

fn work<H: Handler>(
    handler: &H,
    readers: &Recycler<Box<Reader>>,
    mut batch: Batch,
    stop: &Stop,
) -> Worked<Batch, Done<H::Part>> {
    let schema = &batch.input.schema;
    let mut reader = readers
        .take()
        .filter(|reader| reader.reads(schema))
        .unwrap_or_else(|| Box::new(Reader::new(schema.clone())));
    let (search, detail) = handler.solving();
    let (mut solver, mut part) =
        (Solver::with_effort(Effort::new(search, detail, stop.clone())), handler.begin());
    let done = dispatch!(Level::new(), simd => handle_each(simd, handler, &batch, &mut reader, &mut solver, &mut part));
    readers.put(reader);
    handler.finish(&mut part);

    let bytes = batch.split_front(done).bytes;
    let result = Done { hands: handler.hands(&part), part, input: batch.input.clone(), bytes };
    // Small pieces, because other workers may sit idle while the chunk's last one is finished.
    let piece = done.div_ceil(4);
    let rest = std::iter::from_fn(|| (!batch.records.is_empty()).then(|| batch.split_front(piece)));
    (result, rest.collect())
}

/// Handles records until the part is full or has been costly, and returns how many.
#[inline(always)]
fn handle_each<S: Simd, H: Handler>(
    simd: S,
    handler: &H,
    batch: &Batch,
    reader: &mut Reader,
    solver: &mut Solver,
    part: &mut H::Part,
) -> usize {
    let (buffer, is_utf8) = (&batch.chunk.buffer[..], batch.chunk.is_utf8());
    let spans = &batch.chunk.spans[batch.records.clone()];
    let mut done = 0;
    while let Some(&span) = spans.get(done) {
        let at = Location {
            name: &batch.input.name,
            line: span.line,
            number: batch.first_number + done as u64,
        };
        let fast = if is_utf8 { reader.read_fast(simd, buffer, span) } else { None };
        let is_fast = fast.is_some();
        let flow = match &fast {
            Some(record) => handler.handle(record, at, solver, part),
            None => handler.handle(&reader.read_generally(buffer, span), at, solver, part),
        };
        done += 1;
        if flow.is_break() || solver.work() >= UNIT_WORK {
            break;
        }
        if is_fast && reader.series_model().is_some_and(|model| handler.takes_series(model, solver))
        {
            done += handler.handle_series(
                &reader.read_series(buffer, &spans[done..]),
                at,
                solver,
                part,
            );
        }
    }
    done
}
