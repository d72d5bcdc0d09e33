//! Turns a job's inputs into one sequence of batches, and checks afterwards that no input has
//! changed.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard};

use super::context::Context;
use crate::base::{Failure, locked};
use crate::io::{Change, Digest, Meter, Source, Stamp};
use crate::read::{Dialect, InputChunk, InputChunks, OpenInput, ReadRequest, Record};

/// Some of a chunk's records: a batch.
#[derive(Clone)]
pub struct Batch {
    pub chunk: Arc<InputChunk>,
    /// Indices into the chunk.
    pub records: Range<usize>,
    /// The number in the run of the first of them.
    pub first_number: u64,
    /// The records' share of the source's bytes, for progress.
    pub bytes: u64,
}

impl Batch {
    pub fn of(chunk: InputChunk, first_number: u64) -> Self {
        let (records, bytes) = (0..chunk.raw.spans.len(), chunk.raw.bytes);
        Self { chunk: chunk.into(), records, first_number, bytes }
    }

    /// Parses each of its records for `take`.
    pub fn for_each(&self, take: impl FnMut(&Record<'_>)) {
        self.chunk.read(self.records.clone(), self.first_number, |records| records.for_each(take));
    }

    /// Removes and returns the first `count` records.
    pub fn split_front(&mut self, count: usize) -> Self {
        let count = count.min(self.records.len());
        let bytes = self.bytes * count as u64 / self.records.len().max(1) as u64;
        let front =
            Self { records: self.records.start..self.records.start + count, bytes, ..self.clone() };
        self.records.start += count;
        self.first_number += count as u64;
        self.bytes -= bytes;
        front
    }
}

/// A source whose turn has not come.
struct Waiting {
    source: Source,
    /// How the file was when the run began.
    stamp: Option<Stamp>,
    opened: Option<OpenInput>,
}

pub struct Batches {
    context: Context,
    pub request: ReadRequest,
    waiting: VecDeque<Waiting>,
    /// The input that is being read.
    current: Option<InputChunks>,
    next_number: u64,
    pub inputs_read: InputsRead,
    /// A function that sees each batch in order, before any worker has it.
    pub preview: Box<dyn FnMut(&Batch) + Send>,
}

impl Batches {
    pub fn new(context: &Context, request: ReadRequest, sources: Vec<Source>) -> Self {
        let waiting = |source| Waiting { stamp: Stamp::of(&source), source, opened: None };
        Self {
            context: context.clone(),
            next_number: 1,
            request,
            waiting: sources.into_iter().map(waiting).collect(),
            current: None,
            inputs_read: InputsRead::default(),
            preview: Box::new(|_| {}),
        }
    }

    /// Shows `visit` every source's dialect before any record is read, so that the output's
    /// columns can suit them all, and so that a file that will be refused is refused at once.
    pub fn survey<T: Send + 'static>(
        mut self,
        mut found: T,
        visit: fn(&mut T, &Dialect),
    ) -> Result<(Self, T), Failure> {
        self.context.pipeline.clone().wait_for(move || {
            for (index, waiting) in self.waiting.iter_mut().enumerate() {
                let opened = OpenInput::new(&waiting.source, &self.request)?;
                visit(&mut found, &opened.dialect);
                // Files are opened again in their turn: there may be more than can be open at once.
                if index == 0 || waiting.source.size().is_none() {
                    waiting.opened = Some(opened);
                }
            }
            Ok((self, found))
        })
    }

    fn begin(&mut self, Waiting { source, stamp, opened }: Waiting) -> Result<(), Failure> {
        let opened = opened.map_or_else(|| OpenInput::new(&source, &self.request), Ok)?;
        let stamp = if opened.is_text() || self.request.needs_digest { stamp } else { None };
        self.inputs_read.entries().push(InputRead {
            source,
            stamp,
            meter: opened.input.meter.clone(),
        });
        let pool = self.context.pipeline.host.pool.clone();
        self.current = Some(opened.records(&self.request, pool, self.context.log.clone())?);
        Ok(())
    }

    fn next_batch(&mut self) -> Result<Option<Batch>, Failure> {
        while !self.context.interrupt().is_set() {
            let Some(chunks) = &mut self.current else {
                let Some(next) = self.waiting.pop_front() else { return Ok(None) };
                self.begin(next)?;
                continue;
            };
            let Some(chunk) = chunks.next().transpose()? else {
                self.current = None;
                continue;
            };
            let batch = Batch::of(chunk, self.next_number);
            self.next_number += batch.records.len() as u64;
            if !batch.records.is_empty() {
                (self.preview)(&batch);
                return Ok(Some(batch));
            }
        }
        Err(Failure::Interrupted)
    }
}

impl Iterator for Batches {
    type Item = Result<Batch, Failure>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_batch().transpose()
    }
}

/// A source that has been begun: how it was when the run began, and what has been read of it.
pub struct InputRead {
    pub source: Source,
    pub stamp: Option<Stamp>,
    pub meter: Meter,
}

/// The sources that have been begun, in order.
#[derive(Clone, Default)]
pub struct InputsRead(Arc<Mutex<Vec<InputRead>>>);

impl InputsRead {
    pub fn digests(&self) -> Vec<Digest> {
        self.entries().iter().map(|begun| begun.meter.digest()).collect()
    }

    /// Fails if what was read of some file is no longer what it holds.
    pub fn check_unchanged(&self, context: &Context) -> Result<(), Failure> {
        let interrupt = context.interrupt();
        for InputRead { source, stamp, meter } in self.entries().iter() {
            let Some(stamp) = stamp else { continue };
            let name = source.name();
            let change = stamp.compare(source, meter, interrupt);
            if interrupt.is_set() {
                return Err(Failure::Interrupted);
            }
            let failure = |how| {
                Failure::input(
                    &name,
                    format!("the file {how} during the run; run again once it is whole"),
                )
            };
            let warn = |how| {
                context.log.warn(format!(
                    "{name}: the file {how} during the run; its new records may be missing"
                ))
            };
            match change.map_err(|cause| Failure::input(&name, cause))? {
                Change::None => {}
                Change::Grown => warn("grew"),
                Change::Replaced => warn("was replaced or removed"),
                Change::Shrunk => return Err(failure("shrank")),
                Change::Rewritten => return Err(failure("was rewritten")),
            }
        }
        Ok(())
    }

    pub fn entries(&self) -> MutexGuard<'_, Vec<InputRead>> {
        locked(&self.0)
    }
}
