//! Rows on their way out: built and compressed by workers, then written in order.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::runner::Runner;
use super::tally::Tally;
use crate::error::Error;
use crate::io::container::Compression;
use crate::io::sink::Sink;
use crate::io::source::foreign_ending;
use crate::log::BAD_RECORDS_TOLD;
use crate::recycle::Recycler;
use crate::tuning::UNIT_OUTPUT;
use crate::write::format::Format;

/// Where rows are written, and how.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Output {
    /// The file, which appears whole or not at all; `None` is standard output. A name that ends
    /// in `.gz` or `.zst` is compressed.
    pub path: Option<PathBuf>,
    /// By default the path's extension, else CSV if the first input is CSV, else JSONL.
    pub format: Option<Format>,
    /// Leaves out the `'` that keeps a spreadsheet from running a CSV or TSV cell as a formula.
    pub raw_cells: bool,
}

impl Output {
    pub(crate) fn check(&self) -> Result<(), Error> {
        match self.path.as_deref().and_then(foreign_ending) {
            Some(ending) => Err(Error::Options(format!(
                "puzzlekey does not write .{ending} files; end the output's name in .csv, .tsv or \
                 .jsonl, with .gz or .zst after it to compress"
            ))),
            None => Ok(()),
        }
    }

    pub(crate) fn compression(&self) -> Option<Compression> {
        Compression::of_path(self.path.as_deref()?)
    }

    pub(crate) fn format_for(&self, first_input_is_csv: bool) -> Format {
        let by_name = self.path.as_deref().and_then(|path| {
            let name =
                if self.compression().is_some() { Path::new(path.file_stem()?) } else { path };
            Format::from_extension(name.extension()?.to_str()?)
        });
        self.format.or(by_name).unwrap_or(if first_input_is_csv {
            Format::Csv
        } else {
            Format::Jsonl
        })
    }
}

/// The rows of one unit of work, and what there is to say about them.
#[derive(Default)]
pub struct Rows {
    pub bytes: Vec<u8>,
    pub tally: Tally,
    /// The first few bad records.
    problems: Vec<String>,
    /// Warnings, each with the topic under which it is given once.
    notes: Vec<(String, String)>,
    /// What ends the run at these rows.
    pub failure: Option<Error>,
}

impl Rows {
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
    compression: Option<Compression>,
    fail_fast: bool,
    buffers: Recycler<Vec<u8>>,
}

impl Delivery {
    pub fn new(output: &Output, fail_fast: bool) -> Self {
        Self { compression: output.compression(), fail_fast, buffers: Recycler::default() }
    }

    pub fn begin(&self) -> Rows {
        Rows { bytes: self.buffers.take().unwrap_or_default(), ..Rows::default() }
    }

    /// Breaks when `rows` should take no more.
    #[inline(always)]
    pub fn has_room(&self, rows: &Rows) -> ControlFlow<()> {
        match rows.bytes.len() >= UNIT_OUTPUT || self.fail_fast && !rows.problems.is_empty() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    }

    pub fn pack(&self, rows: &mut Rows) {
        match self.compression.map(|compression| compression.compress(&rows.bytes)) {
            Some(Ok(packed)) => rows.bytes.clone_from(&packed),
            Some(Err(cause)) => rows.failure = Some(Error::output("the compressed output", cause)),
            None => {}
        }
    }

    /// Even an empty header is packed, so that a compressed file of no rows is a valid one.
    pub fn write_header(
        &self,
        runner: &Runner,
        header: Vec<u8>,
        sink: &mut Sink,
    ) -> Result<(), Error> {
        let mut rows = Rows { bytes: header, ..Rows::default() };
        self.pack(&mut rows);
        self.deliver(runner, rows, sink)
    }

    pub fn deliver(&self, runner: &Runner, mut rows: Rows, sink: &mut Sink) -> Result<(), Error> {
        if let Some(failure) = rows.failure {
            return Err(failure);
        }
        sink.write(&rows.bytes)?;
        runner.update(|summary| summary.add(rows.tally));
        rows.notes.into_iter().for_each(|(topic, message)| runner.log.warn_once(&topic, message));
        if let Some(problem) = rows.problems.first().filter(|_| self.fail_fast) {
            return Err(Error::Input(format!("{problem} (stopped by --fail-fast)")));
        }
        rows.problems.iter().for_each(|problem| runner.log.bad_record(problem));
        rows.bytes.clear();
        if rows.bytes.capacity() <= 2 * UNIT_OUTPUT + (1 << 20) {
            self.buffers.put(rows.bytes);
        }
        Ok(())
    }
}
