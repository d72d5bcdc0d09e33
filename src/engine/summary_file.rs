//! The summary file.

use std::collections::HashSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::inputs::file_ids;
use super::output::Output;
use super::summary::Summary;
use super::tally::Counts;
use crate::error::Error;
use crate::io::platform::FileId;
use crate::io::sink::Sink;
use crate::io::source::list_sources;
use crate::log::Log;
use crate::puzzles::list::Kind;
use crate::stop::Stop;

/// How every summary file starts.
const OPENING: &str = "{\n  \"complete\": ";

#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    Key,
    KeyFolder,
    Grades,
}

pub struct SummaryFile<'a> {
    path: &'a Path,
    subject: Subject,
    inputs: Vec<PathBuf>,
    output: Option<&'a Path>,
}

impl<'a> SummaryFile<'a> {
    pub fn new(
        path: Option<&'a Path>,
        subject: Subject,
        inputs: Vec<PathBuf>,
        output: &'a Output,
    ) -> Option<Self> {
        Some(Self { path: path?, subject, inputs, output: output.path.as_deref() })
    }

    /// Marks the run as unfinished, so that one that is killed does not leave the last success
    /// standing. Returns the file, unless it is a stream, which gets only the final summary.
    pub fn begin(&self, log: &Log) -> Result<Option<FileId>, Error> {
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
            return Err(Error::Options(
                "the summary and the output cannot be the same file".into(),
            ));
        }
        // An earlier summary may lie in an input folder. Anything else there is an input.
        let mut start = [0; OPENING.len()];
        let was_read =
            std::fs::File::open(self.path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
        let inputs = match was_read && start == OPENING.as_bytes() {
            true => HashSet::new(),
            false => file_ids(&list_sources(&self.inputs, &|_| true).unwrap_or_default().sources),
        };
        let mut sink = Sink::open(Some(self.path), &inputs, log)?;
        if sink.staged().is_some() {
            self.write(&mut sink, &Summary::default(), "the run is under way, or was killed")?;
        }
        Ok(FileId::of_path(self.path))
    }

    pub fn finish(&self, summary: &Summary, error: Option<&Error>, log: &Log) -> Result<(), Error> {
        let error = error.map(Error::to_string).unwrap_or_default();
        self.write(&mut Sink::open(Some(self.path), &HashSet::new(), log)?, summary, &error)
    }

    fn write(&self, sink: &mut Sink, summary: &Summary, error: &str) -> Result<(), Error> {
        let mut fields = vec![("complete", json!(summary.complete)), ("error", json!(error))];
        fields.extend(self.counts(summary.counts()));
        fields.push(("resumed_records", json!(summary.resumed_records)));
        fields.push(("seconds", json!((summary.seconds * 1e6).round() / 1e6)));
        fields.extend(
            Kind::ALL
                .iter()
                .map(|&kind| (kind.name(), Value::from_iter(self.counts(summary.counts_of(kind))))),
        );
        match self.subject {
            Subject::Grades => {
                fields.extend([
                    ("unknown_ids", json!(summary.unknown_ids)),
                    ("repeated_ids", json!(summary.repeated_ids)),
                ]);
            }
            _ => fields.push((
                "hint",
                json!(
                    summary
                        .likely_states
                        .map_or(String::new(), |states| format!("try --states {states}"))
                ),
            )),
        }
        if self.subject == Subject::KeyFolder {
            fields.extend([
                ("files_solved", json!(summary.files_solved)),
                ("files_skipped", json!(summary.files_skipped)),
                ("files_failed", json!(summary.file_errors.len())),
                ("file_errors", json!(summary.file_errors)),
            ]);
        }
        // A field a line, in this order, for people who read it with `cat`.
        let mut lines: Vec<_> =
            fields.iter().map(|(name, value)| format!("  \"{name}\": {value}")).collect();
        // scripts/nightly.sh counts on a line for each warning.
        lines.push(format!("  \"warnings\": {:#}", json!(summary.warnings)).replace('\n', "\n  "));
        sink.write(format!("{{\n{}\n}}\n", lines.join(",\n")).as_bytes())?;
        // An interrupted run has a summary too.
        sink.commit(&Stop::default())
    }

    fn counts(&self, counts: Counts) -> Vec<(&'static str, Value)> {
        let own: &[_] = match self.subject {
            Subject::Grades => &[
                ("correct", counts.correct),
                ("not_optimal", counts.not_optimal),
                ("wrong", counts.wrong),
                ("missing", counts.missing),
            ],
            _ => &[("solved", counts.solved), ("impossible", counts.impossible)],
        };
        let all = [
            &[("records", counts.total())],
            own,
            &[("invalid", counts.invalid), ("undecided", counts.undecided)],
        ];
        all.concat().into_iter().map(|(name, count)| (name, json!(count))).collect()
    }
}
