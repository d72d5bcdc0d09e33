//! Writes `--summary FILE`. Each field has a line of its own, for people who read it with `cat`.

use std::collections::HashSet;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use chrono::{DateTime, SecondsFormat, Utc};
use serde::ser::Error as _;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::inputs::Inputs;
use super::summary::{Counts, FileOutcome, FileSummary, Group, Summary, VERSION};
use crate::base::{Error, Failure, Log, Stop};
use crate::io::{FileId, PassedOver, Selection, Sink, file_ids, list_sources};
use crate::puzzles::Kind;
use crate::write::Output;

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

/// How every summary file starts.
pub const OPENING: &str = "{\n  \"complete\": ";

/// What the job makes.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    Key,
    KeyFolder,
    Grades,
}

#[derive(Serialize)]
struct SummaryFields<'a> {
    complete: bool,
    error: &'a str,
    #[serde(flatten)]
    counts: CountFields,
    resumed_records: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped_at: Option<&'a str>,
    started: Option<String>,
    seconds: f64,
    version: &'static str,
    #[serde(flatten)]
    by_puzzle: ByPuzzle,
    #[serde(flatten)]
    of_grades: Option<GradeFields<'a>>,
    #[serde(flatten)]
    of_folder: Option<FolderFields<'a>>,
    passed_over: Vec<OneLine<serde_json::Value>>,
    /// scripts/nightly.sh counts on a line for each.
    warnings: &'a [String],
}

#[derive(Serialize)]
struct CountFields {
    records: u64,
    #[serde(flatten)]
    outcomes: Outcomes,
    invalid: u64,
    undecided: u64,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Outcomes {
    Statuses { solved: u64, impossible: u64 },
    Verdicts { correct: u64, not_optimal: u64, wrong: u64, missing: u64 },
}

#[derive(Serialize)]
struct GradeFields<'a> {
    unknown_ids: u64,
    repeated_ids: u64,
    unanswered: u64,
    groups: Vec<OneLine<&'a Group>>,
}

#[derive(Serialize)]
struct FolderFields<'a> {
    files_solved: u64,
    files_skipped: u64,
    files_failed: usize,
    file_errors: OneLine<&'a [String]>,
    files: Vec<OneLine<FileFields<'a>>>,
    orphans: Vec<String>,
}

#[derive(Serialize)]
struct FileFields<'a> {
    input: String,
    key: String,
    status: &'static str,
    error: &'a str,
    #[serde(flatten)]
    counts: CountFields,
}

pub fn summary_json(summary: &Summary, subject: Subject, error: &str) -> Vec<u8> {
    let of_kind = |&kind| (kind, CountFields::new(summary.counts_of(kind), subject));
    let passed_over = |entry: &PassedOver| json!({"path": entry.path.display().to_string(), "reason": entry.reason});
    let fields = SummaryFields {
        complete: summary.complete,
        error,
        counts: CountFields::new(summary.counts(), subject),
        resumed_records: summary.resumed_records,
        stopped_at: (subject != Subject::Grades)
            .then(|| summary.stopped_at.as_deref().unwrap_or_default()),
        started: summary
            .started
            .map(|time| DateTime::<Utc>::from(time).to_rfc3339_opts(SecondsFormat::Secs, true)),
        seconds: (summary.seconds * 1e6).round() / 1e6,
        version: VERSION,
        by_puzzle: ByPuzzle(Kind::ALL.iter().map(of_kind).collect()),
        of_grades: (subject == Subject::Grades).then_some(GradeFields {
            unknown_ids: summary.unknown_ids,
            repeated_ids: summary.repeated_ids,
            unanswered: summary.unanswered,
            groups: summary.groups.iter().map(OneLine).collect(),
        }),
        of_folder: (subject == Subject::KeyFolder).then_some(FolderFields {
            files_solved: summary.files_solved,
            files_skipped: summary.files_skipped,
            files_failed: summary.file_errors.len(),
            file_errors: OneLine(&summary.file_errors),
            files: summary.files.iter().map(FileFields::new).map(OneLine).collect(),
            orphans: summary.orphans.iter().map(|key| key.display().to_string()).collect(),
        }),
        passed_over: summary.passed_over.iter().map(passed_over).map(OneLine).collect(),
        warnings: &summary.warnings,
    };
    // Numbers and strings cannot fail to be written to memory.
    let mut json = serde_json::to_vec_pretty(&fields).unwrap_or_default();
    json.push(b'\n');
    json
}

impl<'a> FileFields<'a> {
    fn new(file: &'a FileSummary) -> Self {
        let (status, error) = match &file.outcome {
            FileOutcome::Solved => ("solved", ""),
            FileOutcome::Skipped => ("skipped", ""),
            FileOutcome::Pending => ("pending", ""),
            FileOutcome::Failed(error) => ("failed", &error[..]),
        };
        Self {
            input: file.input.display().to_string(),
            key: file.key.as_ref().map(|key| key.display().to_string()).unwrap_or_default(),
            status,
            error,
            counts: CountFields::new(file.counts, Subject::Key),
        }
    }
}

impl CountFields {
    fn new(counts: Counts, subject: Subject) -> Self {
        let Counts { solved, impossible, invalid, undecided, correct, not_optimal, wrong, missing } =
            counts;
        let outcomes = match subject {
            Subject::Key | Subject::KeyFolder => Outcomes::Statuses { solved, impossible },
            Subject::Grades => Outcomes::Verdicts { correct, not_optimal, wrong, missing },
        };
        Self { records: counts.total(), outcomes, invalid, undecided }
    }
}

/// Counts under each puzzle's name.
struct ByPuzzle(Vec<(Kind, CountFields)>);

impl Serialize for ByPuzzle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(kind, counts)| (kind.name(), OneLine(counts))))
    }
}

/// A list or an object that stays on its field's line.
struct OneLine<T>(T);

impl<T: Serialize> Serialize for OneLine<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serde_json::value::to_raw_value(&self.0).map_err(S::Error::custom)?.serialize(serializer)
    }
}
