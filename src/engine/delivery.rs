//! Rows on their way out: built and compressed by workers, then written in order.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::context::Context;
use super::pipeline::Event;
use super::summary::Tally;
use crate::base::{BAD_RECORDS_TOLD, BATCH_OUTPUT, Failure, Recycler, locked};
use crate::io::{Compression, Sink};
use crate::notation::StoredColumns;
use crate::write::Table;
use crate::write::{Format, Output, Rows, TableColumn};

/// A buffer that one long row has made larger than this is let go.
const LARGEST_KEPT: usize = 2 * BATCH_OUTPUT + (1 << 20);

/// The rows of one batch, and what there is to say about them.
#[derive(Default)]
pub struct BatchOutput {
    pub rows: Rows,
    pub tally: Tally,
    /// How many of them took a result that was remembered.
    pub remembered: u64,
    /// The first few bad records.
    problems: Vec<String>,
    /// Warnings, each with the topic under which it is given once.
    notes: Vec<(String, String)>,
    /// What ends the run at these rows.
    pub failure: Option<Failure>,
    /// The buffer of `rows` is from the delivery's stock, and goes back there.
    is_lent: bool,
}

impl BatchOutput {
    pub fn problem(&mut self, message: impl FnOnce() -> String) {
        if self.problems.len() < BAD_RECORDS_TOLD {
            self.problems.push(message());
        }
    }

    pub fn note(&mut self, topic: &str, message: impl FnOnce() -> String) {
        if self.notes.len() < BAD_RECORDS_TOLD && self.notes.iter().all(|(known, _)| known != topic)
        {
            self.notes.push((topic.into(), message()));
        }
    }
}

/// How a job's rows are packed and delivered. Clones share their buffers.
#[derive(Clone)]
pub struct Delivery {
    pub table: Arc<Table>,
    compression: Option<Compression>,
    fail_fast: bool,
    buffers: Recycler<Rows>,
}

impl Delivery {
    pub fn new(
        context: &Context,
        (format, output): (Format, &Output),
        columns: Vec<TableColumn>,
        fail_fast: bool,
    ) -> Result<Self, Failure> {
        let table = Arc::new(Table::new(format, columns, output.raw_cells, context.pool())?);
        Ok(Self {
            table,
            compression: output.compression(),
            fail_fast,
            buffers: Recycler::default(),
        })
    }

    pub fn begin(&self) -> BatchOutput {
        let rows = locked(&self.buffers).pop().unwrap_or_else(|| self.table.rows());
        BatchOutput { rows, is_lent: true, ..BatchOutput::default() }
    }

    /// Whether `batch` can take more rows: it is not full, and the run does not end with its last.
    #[inline(always)]
    pub fn has_room(&self, output: &BatchOutput) -> bool {
        let ends_run = output.failure.is_some() || self.fail_fast && !output.problems.is_empty();
        output.rows.len() < BATCH_OUTPUT && !ends_run
    }

    /// The last step on a worker.
    pub fn pack(&self, output: &mut BatchOutput, stored: StoredColumns<'_>) {
        if output.failure.is_none() {
            output.failure = output.rows.pack(self.compression, stored).err();
        }
    }

    /// Even an empty header is packed, so that a compressed file of no rows is a valid one.
    pub fn write_header(&self, context: &Context, sink: &mut Sink) -> Result<(), Failure> {
        let mut output = BatchOutput { rows: self.table.header(), ..BatchOutput::default() };
        self.pack(&mut output, Default::default());
        self.deliver(context, output, sink)
    }

    pub fn deliver(
        &self,
        context: &Context,
        output: BatchOutput,
        sink: &mut Sink,
    ) -> Result<(), Failure> {
        let BatchOutput { mut rows, tally, remembered, problems, notes, failure, is_lent } = output;
        if let Some(failure) = failure {
            return Err(failure);
        }
        rows.write_to(sink)?;
        context.update(|summary| {
            summary.add(tally);
            summary.resumed_records += remembered;
        });
        for (topic, message) in notes {
            context.log.warn_once(&topic, message);
        }
        for problem in problems {
            if self.fail_fast {
                return Err(Failure::Record(format!("{problem} (stopped by --fail-fast)")));
            }
            context.log.bad_record(&problem);
        }
        if rows.capacity() <= LARGEST_KEPT && is_lent {
            locked(&self.buffers).push(rows);
        }
        Ok(())
    }

    /// The consumer for a job that has nothing else to do between batches.
    pub fn deliver_each(
        &self,
        context: &Context,
        sink: &mut Sink,
    ) -> impl FnMut(Event<BatchOutput>) -> Result<ControlFlow<()>, Failure> {
        move |event| {
            if let Event::Done(output) = event {
                self.deliver(context, output, sink)?;
            }
            Ok(ControlFlow::Continue(()))
        }
    }
}
