//! Puts every record of some batches through a job's handler, in parallel and in order.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::batches::{Batch, Batches};
use super::context::Context;
use super::pipeline::{Event, Worked};
use crate::notation::column_type::StoredColumns;
use crate::puzzles::board::Board;
use crate::puzzles::common::effort::Effort;
use crate::puzzles::common::solution::{Detail, Search};
use crate::puzzles::common::states::StatesEvidence;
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

    /// What the part's boards show of their states, for a job whose results depend on those.
    fn evidence(&self, _part: &Self::Part) -> StatesEvidence {
        StatesEvidence::default()
    }

    /// Work on a whole part that need not be done in order.
    fn finish(&self, _part: &mut Self::Part, _stored: StoredColumns) {}
}

/// Gives `consume` each part in order.
pub fn for_each_record<H: Handler>(
    context: &Context,
    batches: Batches,
    handler: H,
    mut consume: impl FnMut(Event<H::Part>) -> Result<ControlFlow<()>, Failure>,
) -> Result<(), Failure> {
    let ledger = batches.ledger.clone();
    let mut evidence = batches.skipped_evidence;
    let mut input: Option<Arc<str>> = None;
    let mut is_cut_short = false;
    let host = context.pipeline.host.clone();
    let work = move |batch, stop: &Stop| work(&handler, &host, batch, stop);
    context.pipeline.run(batches, work, |event| {
        let Event::Done(done) = event else { return consume(Event::Waiting) };
        if let Some(earlier) = input.replace(done.input.clone())
            && !Arc::ptr_eq(&earlier, &done.input)
        {
            doubt_states(context, &earlier, std::mem::take(&mut evidence));
        }
        evidence += done.evidence;
        context.update(|summary| summary.bytes_done += done.bytes);
        let flow = consume(Event::Done(done.part))?;
        is_cut_short = flow.is_break();
        Ok(flow)
    })?;
    if let Some(last) = input {
        doubt_states(context, &last, evidence);
    }
    if is_cut_short { Ok(()) } else { ledger.check_unchanged(context) }
}

/// Warns if the boards of the input called `name` seem to have fewer states than the default.
pub fn doubt_states(context: &Context, name: &str, evidence: StatesEvidence) {
    let Some(states) = evidence.likely_states() else { return };
    context.log.warn(format!(
        "{name}: read with the default of 4 states, but no hand is above {}; if the boards have \
         {states} states the answers are wrong, so give --states {states} (or --states 4)",
        states - 1
    ));
    context.update(|summary| summary.likely_states = summary.likely_states.or(Some(states)));
}

/// What came of the first records of a batch.
struct Done<P> {
    part: P,
    input: Arc<str>,
    evidence: StatesEvidence,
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
    effort.input = batch.input.clone();
    let solver = Solver::with_effort(effort);
    let mut worker = Worker { handler, solver, part: handler.begin() };
    let taken = batch.group.visit(batch.records.clone(), batch.first_number, &mut worker);
    let mut part = worker.part;
    let first = batch.records.start;
    handler.finish(&mut part, batch.group.stored(first..first + taken));

    let bytes = batch.split_front(taken).bytes;
    let done = Done { evidence: handler.evidence(&part), part, input: batch.input.clone(), bytes };
    // Small pieces, because other workers may sit idle while the group's last one is finished.
    let piece = taken.div_ceil(4);
    let mut rest = Vec::new();
    while !batch.records.is_empty() {
        rest.push(batch.split_front(piece));
    }
    (done, rest)
}

/// Takes records until its part is full or has been costly.
struct Worker<'a, H: Handler> {
    handler: &'a H,
    solver: Solver,
    part: H::Part,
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
        self.handler.handle(record, at, &mut self.solver, &mut self.part);
        self.has_room()
    }

    fn takes_series(&mut self, model: &Board, is_mixed: bool) -> bool {
        H::TAKES_SERIES && self.solver.takes_stack(model, is_mixed)
    }

    fn series(&mut self, series: &Series<'_>, at: Locations<'_>) -> (usize, ControlFlow<()>) {
        let taken = self.handler.handle_series(series, at, &mut self.solver, &mut self.part);
        (taken, self.has_room())
    }
}
