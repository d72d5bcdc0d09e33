//! Writes one key, from the start or from its checkpoint, and with what an earlier key has to give.

use std::ops::ControlFlow;

use super::earlier_key::{EarlierKey, Takeover};
use super::options::Solve;
use super::options_hash;
use super::rows::KeyRows;
use crate::engine::batches::Batches;
use crate::engine::checkpoint::{Checkpoints, Terms};
use crate::engine::context::Context;
use crate::engine::delivery::{Delivery, UnitOutput};
use crate::engine::handler::for_each_record;
use crate::engine::input_columns::{Awaited, InputColumns};
use crate::engine::pipeline::Event;
use crate::engine::stretches::Stretches;
use crate::engine::tally::Tally;
use crate::io::digest::Digest;
use crate::io::sink::Sink;
use crate::io::source::Source;
use crate::read::request::Request;
use crate::report::failure::Failure;
use crate::work::tuning::TUNING;
use crate::write::table::Table;

/// What a finished key was made from.
pub struct MadeKey {
    pub inputs: Vec<Digest>,
    pub tally: Tally,
    /// The `--max-search` that it stands for.
    pub limit: u64,
    /// How many of its rows are an earlier run's.
    pub resumed: u64,
}

/// A key on its way to the sink, in order.
struct Key<'a, 's> {
    context: &'a Context,
    job: &'a Solve,
    delivery: Delivery,
    checkpoints: Checkpoints<'a>,
    takeover: Option<Takeover<'a>>,
    resumed: u64,
    sink: &'a mut Sink<'s>,
}

pub fn write_key(
    context: &Context,
    job: &Solve,
    sources: Vec<Source>,
    earlier: Option<&EarlierKey>,
    sink: &mut Sink,
) -> Result<MadeKey, Failure> {
    let request = Request::new(&job.inputs.options).answered_on(sink);
    let batches = Batches::new(context, request.clone(), sources.clone());
    let (mut batches, columns) = InputColumns::plan(batches, &job.keep)?;
    let format = job.key_format(columns.first_format);
    let table = Table::new(
        format,
        columns.around(&job.own_columns()),
        job.output.raw_cells,
        context.pool(),
    )?;
    let delivery = Delivery::new(table, &job.output, job.fail_fast);

    let can_resume = format.is_text()
        && sink.staged().is_some()
        && sources.iter().all(|source| source.size().is_some());
    let interval = if can_resume { TUNING.checkpoint_every } else { None };
    context.update(|summary| summary.can_resume |= interval.is_some());
    let terms = Terms {
        options: Box::new(options_hash::of_key(job, &sources, format, &columns)),
        max_search: job.search.max_search,
        takes_any_limit: job.out_dir.is_some(),
        request,
        keep: &job.keep,
    };
    let ledger = batches.ledger.clone();
    let awaited = columns.awaited.clone();
    let mut checkpoints =
        Checkpoints::new(context, terms, ledger.clone(), awaited.clone(), interval);
    batches.request.needs_digest = interval.is_some() || job.out_dir.is_some();
    let resumed = checkpoints.resume(&sources, sink, batches.request.needs_digest)?;

    let handler = KeyRows::new(job, columns, delivery.clone());
    let mut key = Key { context, job, delivery, checkpoints, takeover: None, resumed, sink };
    let outcome = key.begin(earlier, &awaited, &mut batches).and_then(|()| {
        for_each_record(context, batches, handler, |event| key.add(event))?;
        key.finish(&awaited)
    });
    let (limit, resumed) = (key.checkpoints.limit(), key.resumed);
    let tally = key.checkpoints.close(outcome, key.sink)?;
    Ok(MadeKey { inputs: ledger.digests(), tally, limit, resumed })
}

impl<'a> Key<'a, '_> {
    fn records(&self) -> u64 {
        self.checkpoints.tally().all().total()
    }

    /// Tells `batches` which records are still to be solved.
    fn begin(
        &mut self,
        earlier: Option<&'a EarlierKey>,
        awaited: &Awaited,
        batches: &mut Batches,
    ) -> Result<(), Failure> {
        let done = self.records();
        if done == 0 {
            self.delivery.write_header(self.context, self.sink)?;
        }
        if let Some(earlier) = earlier {
            self.takeover = earlier.plan(self.context, self.job, &self.delivery.table, done)?;
        }
        batches.wanted = Stretches::from(done);
        if let Some(Takeover { wanted, .. }) = &self.takeover {
            batches.wanted = wanted.clone();
            // What the earlier records have shown holds without reading them again.
            awaited.resume(&[]);
        }
        Ok(())
    }

    fn add(&mut self, event: Event<UnitOutput>) -> Result<ControlFlow<()>, Failure> {
        if let Event::Done(unit) = event {
            // Not sooner: a checkpoint must have hashed the input as far as its rows go.
            self.take_over()?;
            self.write(unit, self.job.search.max_search)?;
        }
        self.checkpoints.save_if_due(self.sink).map(ControlFlow::Continue)
    }

    /// Copies the earlier key's rows, up to the next record that must be solved.
    fn take_over(&mut self) -> Result<(), Failure> {
        loop {
            let done = self.records();
            let Some(takeover) = &mut self.takeover else { return Ok(()) };
            let Some(unit) = takeover.next(self.context, done)? else { return Ok(()) };
            let (records, limit) = (unit.tally.all().total(), takeover.earlier.limit);
            self.write(unit, limit)?;
            self.resumed += records;
            self.context.update(|summary| summary.resumed_records += records);
            self.checkpoints.save_if_due(self.sink)?;
        }
    }

    fn write(&mut self, unit: UnitOutput, limit: u64) -> Result<(), Failure> {
        let tally = unit.tally;
        self.delivery.deliver(self.context, unit, self.sink)?;
        self.checkpoints.advance(tally, limit);
        Ok(())
    }

    fn finish(&mut self, awaited: &Awaited) -> Result<(), Failure> {
        self.take_over()?;
        if let Some(takeover) = &self.takeover {
            takeover.earlier.check_unchanged(self.context)?;
        }
        awaited.check(self.records())?;
        self.delivery.table.write_footer(self.sink)?;
        self.checkpoints.wait_for_save(self.sink.name())?;
        match self.job.out_dir {
            Some(_) => self.sink.commit_in_folder(self.context.interrupt()),
            None => self.sink.commit(self.context.interrupt()),
        }
    }
}
