//! Writes one key, from the start or from its checkpoint.

use std::ops::ControlFlow;

use super::options::Solve;
use super::options_hash;
use super::rows::KeyRows;
use crate::engine::batches::Batches;
use crate::engine::checkpoint::Checkpoints;
use crate::engine::context::Context;
use crate::engine::delivery::Delivery;
use crate::engine::handler::for_each_record;
use crate::engine::input_columns::InputColumns;
use crate::engine::pipeline::Event;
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
}

pub fn write_key(
    context: &Context,
    job: &Solve,
    sources: Vec<Source>,
    sink: &mut Sink,
) -> Result<MadeKey, Failure> {
    let mut request = Request::new(&job.inputs.options).answered_on(sink);
    request.origin.clone_from(&job.inputs.origin);
    let batches = Batches::new(context, request, sources.clone());
    let (mut batches, columns) = InputColumns::plan(batches, &job.keep)?;
    let format = job.key_format(columns.first_format);
    let table = Table::new(format, columns.around(&job.own_columns()), job.output.raw_cells)?;
    let delivery = Delivery::new(table, &job.output, job.fail_fast);

    let options = options_hash::of_key(job, &sources, format, &columns);
    let can_resume = format.is_text()
        && sink.staged().is_some()
        && sources.iter().all(|source| source.size().is_some());
    let interval = if can_resume { TUNING.checkpoint_every } else { None };
    let ledger = batches.ledger.clone();
    let awaited = columns.awaited.clone();
    let mut checkpoints =
        Checkpoints::new(context, options, ledger.clone(), awaited.clone(), interval);
    let is_in_folder = job.out_dir.is_some();
    batches.request.needs_digest = interval.is_some() || is_in_folder;
    batches.skip = checkpoints.resume(&sources, sink, batches.request.needs_digest)?;
    batches.earlier = checkpoints.tally();
    if batches.skip == 0 {
        delivery.write_header(context, sink)?;
    }

    let handler = KeyRows::new(job, columns, delivery.clone());
    let write_rows = || {
        for_each_record(context, batches, handler, |event| {
            if let Event::Done(unit) = event {
                let tally = unit.tally;
                delivery.deliver(context, unit, sink)?;
                checkpoints.advance(tally);
            }
            checkpoints.save_if_due(sink)?;
            Ok(ControlFlow::Continue(()))
        })?;
        awaited.check(checkpoints.tally().all().total())?;
        delivery.table.write_footer(sink)?;
        checkpoints.wait_for_save(sink.name())?;
        if is_in_folder {
            sink.commit_in_folder(context.interrupt())
        } else {
            sink.commit(context.interrupt())
        }
    };
    let outcome = write_rows();
    let tally = checkpoints.close(outcome, sink)?;
    Ok(MadeKey { inputs: ledger.digests(), tally })
}
