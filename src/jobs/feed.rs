//! Turns a job's sources into one sequence of numbered batches of records.

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Runner;
use super::opened::{Opened, Opener};
use crate::Error;
use crate::formats::{Dialect, Extras, Schema};
use crate::puzzles::Hands;
use crate::stream::{Change, Chunk, Digest, Source, Stamp, Tap};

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

/// A source that has been begun: how it was when the run began, and what has been read of it.
struct Begun {
    source: Source,
    stamp: Option<Stamp>,
    tap: Tap,
}

/// The sources that have been begun, in order.
#[derive(Clone, Default)]
pub struct Ledger(Arc<Mutex<Vec<Begun>>>);

impl Ledger {
    pub fn digests(&self) -> Vec<Digest> {
        self.entries().iter().map(|begun| begun.tap.digest()).collect()
    }

    /// Fails if what was read of some file is no longer what it holds.
    pub fn check_unchanged(&self, runner: &Runner) -> Result<(), Error> {
        let interrupt = &runner.pipeline.interrupt;
        for Begun { source, stamp, tap } in self.entries().iter() {
            let Some(stamp) = stamp else { continue };
            let name = source.name();
            let change = stamp.compare(source, &tap.digest(), interrupt);
            if interrupt.is_set() {
                return Err(Error::Interrupted);
            }
            let failure = |how| {
                Error::input(
                    &name,
                    format!("the file {how} during the run; run again once it is whole"),
                )
            };
            let warn = |how| {
                runner.log.warn(format!(
                    "{name}: the file {how} during the run; its new records may be missing"
                ))
            };
            match change.map_err(|cause| Error::input(&name, cause))? {
                Change::None => {}
                Change::Grown => warn("grew"),
                Change::Replaced => warn("was replaced or removed"),
                Change::Shrunk => return Err(failure("shrank")),
                Change::Rewritten => return Err(failure("was rewritten")),
            }
        }
        Ok(())
    }

    fn entries(&self) -> MutexGuard<'_, Vec<Begun>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Current {
    opened: Opened,
    input: Arc<Input>,
    /// The source's bytes that batches have accounted for.
    counted: u64,
    has_told_guess: bool,
}

pub struct Feed {
    runner: Runner,
    opener: Opener,
    /// Each source, how it was when the run began, and its stream if that is already open.
    sources: std::vec::IntoIter<(Source, Option<Stamp>, Option<Opened>)>,
    current: Option<Current>,
    next_number: u64,
    /// The fields that the job reads beside the board and the id.
    pub extras: Extras,
    /// The id's field, where it is only known after the survey.
    pub id_field: Option<String>,
    /// How many records to pass over, because an earlier run did them.
    pub skip: u64,
    pub skipped_hands: Hands,
    pub ledger: Ledger,
}

impl Feed {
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
            skipped_hands: Hands::default(),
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
        opened: Option<Opened>,
    ) -> Result<Current, Error> {
        let mut opened = opened.map_or_else(|| self.opener.open(&source), Ok)?;
        if let Some(name) = &self.id_field {
            opened.dialect.id_name.clone_from(name);
        }
        for note in &opened.dialect.notes {
            self.runner.log.warn(format!("{}: {note}", opened.name));
        }
        self.ledger.entries().push(Begun { source, stamp, tap: opened.tap.clone() });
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
            let bytes = current.opened.tap.bytes() - current.counted;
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

impl Iterator for Feed {
    type Item = Result<Batch, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_batch().transpose()
    }
}
