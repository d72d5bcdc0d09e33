//! Puts every record of some batches through a job's handler, in parallel and in order.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::batches::{Batch, Batches};
use super::context::Context;
use super::pipeline::{Event, Worked};
use super::review::{Review, Signs};
use crate::notation::column_type::StoredColumns;
use crate::puzzles::board::Board;
use crate::puzzles::common::effort::Effort;
use crate::puzzles::common::solution::{Detail, Search};
use crate::puzzles::solver::Solver;
use crate::read::record::{Location, Locations, Record, Series, Visitor};
use crate::report::failure::Failure;
use crate::work::searches::Host;
use crate::work::stop::Stop;
use crate::work::tuning::UNIT_WORK;

/// What a job does with each record. It runs on the workers, and gathers a batch into one part.
pub trait Handler: Send + Sync + 'static {
    type Part: Send + 'static;

    /// How the solver given to [`Handler::handle`] is set up.
    fn solving(&self) -> (Search, Detail) {
        Default::default()
    }

    fn begin(&self) -> Self::Part;

    /// Breaks when the part should take no more records.
    fn has_room(&self, _part: &Self::Part) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    fn handle(
        &self,
        record: &Record<'_>,
        at: Location<'_>,
        solver: &mut Solver,
        part: &mut Self::Part,
    );

    /// Whether it has a [`Handler::handle_series`].
    const TAKES_SERIES: bool = false;

    /// Does at once what [`Handler::handle`] would do with the first records of a series, and
    /// returns how many.
    fn handle_series(
        &self,
        _series: &Series<'_>,
        _at: Locations<'_>,
        _solver: &mut Solver,
        _part: &mut Self::Part,
    ) -> usize {
        0
    }

    /// Whether the job's result depends on this record's board being read rightly.
    #[inline(always)]
    fn uses_board(&self, _record: &Record<'_>, _at: Location<'_>) -> bool {
        true
    }

    /// Work on a whole part that need not be done in order.
    fn finish(&self, _part: &mut Self::Part, _stored: StoredColumns, _signs: &Signs) {}
}

/// Gives `consume` each part in order.
pub fn for_each_record<H: Handler>(
    context: &Context,
    batches: Batches,
    handler: H,
    consume: impl FnMut(Event<H::Part>) -> Result<ControlFlow<()>, Failure>,
) -> Result<(), Failure> {
    let ledger = batches.ledger.clone();
    let mut review = Review::new(context, &batches.earlier);
    let is_cut_short = for_each_in(context, batches, &mut review, handler, consume)?;
    review.end_input();
    if is_cut_short { Ok(()) } else { ledger.check_unchanged(context) }
}

/// The same for batches from anywhere. Returns whether `consume` broke off.
pub fn for_each_in<H: Handler>(
    context: &Context,
    batches: impl Iterator<Item = Result<Batch, Failure>> + Send + 'static,
    review: &mut Review<'_>,
    handler: H,
    mut consume: impl FnMut(Event<H::Part>) -> Result<ControlFlow<()>, Failure>,
) -> Result<bool, Failure> {
    let mut is_cut_short = false;
    let host = context.pipeline.host.clone();
    let work = move |batch, stop: &Stop| work(&handler, &host, batch, stop);
    context.pipeline.run(batches, work, |event| {
        let Event::Done(done) = event else { return consume(Event::Waiting) };
        review.add(done.input, done.signs);
        context.update(|summary| summary.bytes_done += done.bytes);
        let flow = consume(Event::Done(done.part))?;
        is_cut_short = flow.is_break();
        Ok(flow)
    })?;
    Ok(is_cut_short)
}

/// What came of the first records of a batch.
struct Done<P> {
    part: P,
    input: Arc<str>,
    signs: Signs,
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
    effort.input = batch.group.name.clone();
    let solver = Solver::with_effort(effort);
    let mut worker = Worker { handler, solver, part: handler.begin(), signs: Signs::default() };
    let taken = batch.group.visit(batch.records.clone(), batch.first_number, &mut worker);
    let Worker { mut part, signs, .. } = worker;
    let first = batch.records.start;
    let stored = StoredColumns { columns: &batch.group.chunk.stored, rows: first..first + taken };
    handler.finish(&mut part, stored, &signs);

    let bytes = batch.split_front(taken).bytes;
    let done = Done { part, signs, input: batch.group.name.clone(), bytes };
    (done, pieces_of(batch, taken))
}

/// Cuts up what a unit has left after it has `taken` so many records.
///
/// The first pieces are small, because the next records may be as costly, and other workers may sit
/// idle. Later ones grow, because it may have been one slow board among many quick ones. The
/// number of threads has no say, because the bytes of a compressed output follow the pieces.
fn pieces_of(mut rest: Batch, taken: usize) -> Vec<Batch> {
    let all = rest.records.len();
    let mut pieces = Vec::new();
    while !rest.records.is_empty() {
        let before = all - rest.records.len();
        pieces.push(rest.split_front(taken.div_ceil(4).max(before / 64)));
    }
    pieces
}

/// Takes records until its part is full or has been costly.
struct Worker<'a, H: Handler> {
    handler: &'a H,
    solver: Solver,
    part: H::Part,
    signs: Signs,
}

impl<H: Handler> Worker<'_, H> {
    #[inline(always)]
    fn has_room(&mut self) -> ControlFlow<()> {
        if self.solver.effort().work() >= UNIT_WORK {
            return ControlFlow::Break(());
        }
        self.handler.has_room(&self.part)
    }
}

impl<H: Handler> Visitor for Worker<'_, H> {
    fn record(&mut self, record: &Record<'_>, at: Location<'_>) -> ControlFlow<()> {
        self.solver.effort().line = at.line;
        if let Ok(board) = record.board
            && self.handler.uses_board(record, at)
        {
            self.signs.add_record(record, board, at);
        }
        self.handler.handle(record, at, &mut self.solver, &mut self.part);
        self.has_room()
    }

    fn takes_series(&mut self, model: &Board, is_mixed: bool) -> bool {
        H::TAKES_SERIES && self.solver.takes_stack(model, is_mixed)
    }

    fn series(&mut self, series: &Series<'_>, at: Locations<'_>) -> (usize, ControlFlow<()>) {
        let taken = self.handler.handle_series(series, at, &mut self.solver, &mut self.part);
        if taken > 0 {
            self.signs.add_stack(series, at, &self.solver);
        }
        (taken, self.has_room())
    }
}
