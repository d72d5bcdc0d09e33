//! Puts every record of some batches through a job's handler, in parallel and in order.

use std::ops::ControlFlow;

use super::batches::{Batch, Batches};
use super::context::Context;
use super::pipeline::{Event, Worked};
use crate::base::{BATCH_WORK, Failure, Host, Stop};
use crate::notation::StoredColumns;
use crate::puzzles::{Detail, Effort, Search, Solver};
use crate::read::{Doubt, Locations, Record, Records, Series};

/// What a job does with each record. It runs on the workers, and makes one part of each batch.
pub trait Handler: Send + Sync + 'static {
    type Part: Default + Send + 'static;

    /// Whether it has a use for [`Handler::handle_series`]. A series that is not taken is read in vain.
    fn takes_series(&self) -> bool {
        false
    }

    /// How the solver given to [`Handler::handle`] is set up.
    fn solving(&self) -> (Search, Detail) {
        Default::default()
    }

    fn begin(&self) -> Self::Part {
        Self::Part::default()
    }

    /// Whether the part can take more records.
    fn has_room(&self, _part: &Self::Part) -> bool {
        true
    }

    fn handle(&self, record: &Record<'_>, solver: &mut Solver, part: &mut Self::Part);

    /// Does at once what [`Handler::handle`] would do with the first records of a series, and
    /// returns how many.
    fn handle_series(
        &self,
        _: &Series<'_>,
        _: Locations<'_>,
        _: &mut Solver,
        _: &mut Self::Part,
    ) -> usize {
        0
    }

    /// Whether the job's result depends on this record's board being read rightly.
    fn uses_board(&self, _record: &Record<'_>) -> bool {
        true
    }

    /// Work on a whole part that need not be done in order.
    fn finish(&self, _part: &mut Self::Part, _stored: StoredColumns) {}
}

/// Gives `consume` each part in order.
pub fn for_each_record<H: Handler>(
    context: &Context,
    batches: Batches,
    handler: H,
    consume: impl FnMut(Event<H::Part>) -> Result<ControlFlow<()>, Failure>,
) -> Result<(), Failure> {
    let inputs_read = batches.inputs_read.clone();
    let is_cut_short = for_each_in(context, batches, handler, consume)?;
    if is_cut_short { Ok(()) } else { inputs_read.check_unchanged(context) }
}

/// [`for_each_record`] for a job that only gathers the parts.
pub fn gather<H: Handler>(
    context: &Context,
    batches: Batches,
    handler: H,
    mut add: impl FnMut(H::Part),
) -> Result<(), Failure> {
    for_each_record(context, batches, handler, |event| {
        if let Event::Done(part) = event {
            add(part);
        }
        Ok(ControlFlow::Continue(()))
    })
}

/// [`for_each_record`] for batches from anywhere. Returns whether `consume` broke off.
pub fn for_each_in<H: Handler>(
    context: &Context,
    batches: impl Iterator<Item = Result<Batch, Failure>> + Send + 'static,
    handler: H,
    mut consume: impl FnMut(Event<H::Part>) -> Result<ControlFlow<()>, Failure>,
) -> Result<bool, Failure> {
    let mut is_cut_short = false;
    let host = context.pipeline.host.clone();
    let work = move |batch, stop: &Stop| work(&handler, &host, batch, stop);
    context.pipeline.run(batches, work, |event| {
        let Event::Done(done) = event else { return consume(Event::Waiting) };
        for (topic, doubt) in done.doubts {
            context.log.warn_once(topic, doubt);
        }
        context.update(|summary| summary.bytes_done += done.bytes);
        let flow = consume(Event::Done(done.part))?;
        is_cut_short = flow.is_break();
        done.refusal.map_or(Ok(flow), Err)
    })?;
    Ok(is_cut_short)
}

/// What came of the first records of a batch.
struct Done<P> {
    part: P,
    doubts: Vec<Doubt>,
    /// Why the records after the last of them cannot be read.
    refusal: Option<Failure>,
    bytes: u64,
}

fn work<H: Handler>(
    handler: &H,
    host: &Host,
    mut batch: Batch,
    stop: &Stop,
) -> Worked<Batch, Done<H::Part>> {
    let (search, detail) = handler.solving();
    let mut effort = Effort::new(search, detail, stop.clone());
    effort.host = Some(host.clone());
    effort.input = batch.chunk.name.clone();
    let mut done = Done { part: handler.begin(), doubts: Vec::new(), refusal: None, bytes: 0 };
    let taken = batch.chunk.read(batch.records.clone(), batch.first_number, |records| {
        take_records(handler, records, &mut Solver::with_effort(effort), &mut done);
        batch.records.len() - records.left()
    });
    let first = batch.records.start;
    let stored = StoredColumns { columns: &batch.chunk.raw.stored, rows: first..first + taken };
    handler.finish(&mut done.part, stored);

    done.bytes = batch.split_front(taken).bytes;
    (done, split_rest(batch, taken))
}

/// Cuts up what a batch has left after it has `taken` so many records.
///
/// The first batches are small, because the next records may be as costly, and other workers may sit
/// idle. Later ones grow, because it may have been one slow board among many quick ones. The
/// number of threads has no say, because the bytes of a compressed output follow the batches.
fn split_rest(mut rest: Batch, taken: usize) -> Vec<Batch> {
    let all = rest.records.len();
    let mut batches = Vec::new();
    while !rest.records.is_empty() {
        let before = all - rest.records.len();
        batches.push(rest.split_front(taken.div_ceil(4).max(before / 64)));
    }
    batches
}

/// Takes records until its part is full or has been costly.
fn take_records<H: Handler>(
    handler: &H,
    records: &mut Records<'_>,
    solver: &mut Solver,
    done: &mut Done<H::Part>,
) {
    while done.refusal.is_none()
        && solver.effort().work() < BATCH_WORK
        && handler.has_room(&done.part)
    {
        if handler.takes_series()
            && let Some((model, is_mixed)) = records.series_model()
            && solver.takes_stack(model, is_mixed)
        {
            records.take_series(|series, at| {
                handler.handle_series(series, at, solver, &mut done.part)
            });
            continue;
        }
        let Some(record) = records.next() else { return };
        let at = record.at;
        solver.effort().line = at.line;
        for (topic, doubt) in record.doubts.iter().filter(|_| handler.uses_board(&record)) {
            done.doubts.push((topic, format!("{at}: {doubt}")));
        }
        done.refusal = record.refusal.map(|cause| Failure::Record(format!("{at}: {cause}")));
        handler.handle(&record, solver, &mut done.part);
    }
}
