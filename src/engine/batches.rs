//! Turns a job's sources into one sequence of numbered batches of records.

use std::ops::Range;
use std::sync::Arc;

use super::ledger::{Begun, Ledger};
use super::runner::Runner;
use crate::error::Error;
use crate::io::change::Stamp;
use crate::io::source::Source;
use crate::puzzles::common::states::StatesEvidence;
use crate::read::cut::chunks::Chunk;
use crate::read::dialect::Dialect;
use crate::read::open::{OpenInput, Opener};
use crate::read::schema::{Extras, Schema};

/// What workers need to know of one source.
pub struct Input {
    pub name: String,
    pub schema: Arc<Schema>,
}

/// Some of a chunk's records: a unit of work.
#[derive(Clone)]
pub struct Batch {
    pub input: Arc<Input>,
    pub chunk: Arc<Chunk>,
    /// Indices into the chunk's spans.
    pub records: Range<usize>,
    /// The number in the run of the first of them.
    pub first_number: u64,
    /// Their share of the source's bytes, for progress.
    pub bytes: u64,
}

impl Batch {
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

struct Current {
    opened: OpenInput,
    input: Arc<Input>,
    /// The source's bytes that batches have accounted for.
    counted: u64,
    has_told_guess: bool,
}

pub struct Batches {
    runner: Runner,
    opener: Opener,
    /// Each source, how it was when the run began, and its stream if that is already open.
    sources: std::vec::IntoIter<(Source, Option<Stamp>, Option<OpenInput>)>,
    current: Option<Current>,
    next_number: u64,
    /// The fields that the job reads beside the board and the id.
    pub extras: Extras,
    /// The id's field, where it is only known after the survey.
    pub id_field: Option<String>,
    /// How many records to pass over, because an earlier run did them.
    pub skip: u64,
    pub skipped_evidence: StatesEvidence,
    pub ledger: Ledger,
}

impl Batches {
    pub fn new(runner: &Runner, opener: Opener, sources: Vec<Source>) -> Self {
        let stamped = |source| {
            let stamp = Stamp::of(&source);
            (source, stamp, None)
        };
        Self {
            runner: runner.clone(),
            next_number: 1 + opener.origin.as_ref().map_or(0, |origin| origin.records_before),
            opener,
            sources: Vec::from_iter(sources.into_iter().map(stamped)).into_iter(),
            current: None,
            extras: Extras::default(),
            id_field: None,
            skip: 0,
            skipped_evidence: StatesEvidence::default(),
            ledger: Ledger::default(),
        }
    }

    /// Shows `visit` every source's dialect before any record is read, so that the output's
    /// columns can suit them all, and so that a file that will be refused is refused at once.
    pub fn survey<T: Send + 'static>(
        mut self,
        mut found: T,
        visit: fn(&mut T, &Dialect),
    ) -> Result<(Self, T), Error> {
        self.runner.clone().pipeline.wait_for(move || {
            for (index, (source, _, kept)) in self.sources.as_mut_slice().iter_mut().enumerate() {
                let opened = self.opener.open(source)?;
                visit(&mut found, &opened.dialect);
                // Files are opened again in their turn: there may be more than can be open at once.
                *kept = (index == 0 || source.size().is_none()).then_some(opened);
            }
            Ok((self, found))
        })
    }

    pub fn is_piece(&self) -> bool {
        self.opener.origin.is_some()
    }

    fn begin(
        &self,
        source: Source,
        stamp: Option<Stamp>,
        opened: Option<OpenInput>,
    ) -> Result<Current, Error> {
        let mut opened = opened.map_or_else(|| self.opener.open(&source), Ok)?;
        if let Some(name) = &self.id_field {
            opened.dialect.id_name.clone_from(name);
        }
        for note in &opened.dialect.notes {
            self.runner.log.warn(format!("{}: {note}", opened.name));
        }
        self.ledger.entries().push(Begun { source, stamp, meter: opened.meter.clone() });
        let schema = Schema::new(&opened.dialect, &self.opener.options, &self.extras);
        let schema = schema.map_err(|cause| Error::input(&opened.name, cause))?;
        let input = Arc::new(Input { name: opened.name.clone(), schema: Arc::new(schema) });
        Ok(Current { opened, input, counted: 0, has_told_guess: false })
    }

    fn next_batch(&mut self) -> Result<Option<Batch>, Error> {
        while !self.runner.pipeline.interrupt.is_set() {
            let Some(current) = &mut self.current else {
                let Some((source, stamp, opened)) = self.sources.next() else { return Ok(None) };
                self.current = Some(self.begin(source, stamp, opened)?);
                continue;
            };
            let chunk = current.opened.chunks.next();
            if let Some(encoding) =
                current.opened.findings.guess.get().filter(|_| !current.has_told_guess)
            {
                current.has_told_guess = true;
                let name = &current.input.name;
                self.runner.log.warn(format!(
                    "{name}: not UTF-8; guessed the encoding {encoding} (--encoding overrides)"
                ));
            }
            let Some(chunk) = chunk.transpose()? else {
                self.current = None;
                continue;
            };
            if current.opened.findings.is_all_valid() {
                chunk.vouch_for_utf8();
            }
            let last_heading_line = current.opened.dialect.last_heading_line;
            let headings = chunk.spans.partition_point(|span| span.line <= last_heading_line);
            if let Some(last) = chunk.unended.filter(|last| last.line > last_heading_line)
                && current.opened.dialect.lacks_cells(&chunk.buffer[last.range()])
            {
                self.runner.log.warn(format!(
                    "{}:{}: the last line has no line end and fewer cells than the header; \
                     the file may be cut short",
                    current.input.name, last.line
                ));
            }
            let bytes = current.opened.meter.bytes() - current.counted;
            current.counted += bytes;
            let (input, records) = (current.input.clone(), headings..chunk.spans.len());
            let mut batch = Batch {
                input,
                chunk: Arc::new(chunk),
                records,
                first_number: self.next_number,
                bytes,
            };
            self.next_number += batch.records.len() as u64;
            if self.skip > 0 {
                let skipped = batch.split_front(usize::try_from(self.skip).unwrap_or(usize::MAX));
                self.skip -= skipped.records.len() as u64;
                self.runner.update(|summary| summary.bytes_done += skipped.bytes);
            }
            if !batch.records.is_empty() {
                return Ok(Some(batch));
            }
        }
        Err(Error::Interrupted)
    }
}

impl Iterator for Batches {
    type Item = Result<Batch, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_batch().transpose()
    }
}
