//! The summary file.

use std::collections::HashSet;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::inputs::Inputs;
use super::summary::Summary;
use super::summary_json::{OPENING, Subject, summary_json};
use crate::io::listing::{Selection, list_sources};
use crate::io::platform::FileId;
use crate::io::sink::Sink;
use crate::io::source::file_ids;
use crate::report::error::Error;
use crate::report::failure::Failure;
use crate::report::log::Log;
use crate::work::stop::Stop;
use crate::write::options::Output;

pub struct SummaryFile<'a> {
    path: &'a Path,
    subject: Subject,
    pub inputs: Vec<PathBuf>,
    recursive: bool,
    output: Option<&'a Path>,
    /// Another process will go on with the run, so a success leaves the file unfinished.
    pub is_continued: bool,
}

impl<'a> SummaryFile<'a> {
    pub fn new(path: &'a Path, subject: Subject, inputs: &Inputs, output: &'a Output) -> Self {
        Self {
            path,
            subject,
            inputs: inputs.paths_or_stdin(),
            recursive: inputs.recursive,
            output: output.path.as_deref(),
            is_continued: false,
        }
    }

    /// Marks the run as unfinished, so that one that is killed does not leave the last success
    /// standing. Returns the file, unless it is a stream, which gets only the final summary.
    pub fn begin(&self, log: &Log) -> Result<Option<FileId>, Failure> {
        let is_output = |output: &Path| {
            std::path::absolute(output).ok() == std::path::absolute(self.path).ok()
                || FileId::of_path(output).is_some_and(|id| Some(id) == FileId::of_path(self.path))
        };
        let is_stream =
            self.path == Path::new("-") || self.path.metadata().is_ok_and(|file| !file.is_file());
        if is_stream {
            return Ok(None);
        }
        if self.output.is_some_and(is_output) {
            return Err(Failure::Options(
                "the summary and the output cannot be the same file".into(),
            ));
        }
        // An earlier summary may lie in an input folder. Anything else there is an input.
        let mut start = [0; OPENING.len()];
        let was_read =
            std::fs::File::open(self.path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
        let mut inputs = HashSet::new();
        if !was_read || start != OPENING.as_bytes() {
            let selection = Selection { recursive: self.recursive, ..Selection::FLAT };
            inputs = file_ids(&list_sources(&self.inputs, selection).unwrap_or_default().sources);
        }
        let mut sink = Sink::open(Some(self.path), &inputs, log)?;
        if sink.file_path().is_some() {
            let summary = Summary { started: Some(SystemTime::now()), ..Summary::default() };
            self.write(&mut sink, &summary, "the run is under way, or was killed")?;
        }
        Ok(FileId::of_path(self.path))
    }

    pub fn finish(
        &self,
        summary: &Summary,
        error: Option<&Error>,
        log: &Log,
    ) -> Result<(), Failure> {
        if self.is_continued && error.is_none() {
            return Ok(());
        }
        let error = error.map(Error::to_string).unwrap_or_default();
        self.write(&mut Sink::open(Some(self.path), &HashSet::new(), log)?, summary, &error)
    }

    fn write(&self, sink: &mut Sink, summary: &Summary, error: &str) -> Result<(), Failure> {
        sink.write(&summary_json(summary, self.subject, error))?;
        // An interrupted run has a summary too.
        sink.commit(&Stop::default())
    }
}
