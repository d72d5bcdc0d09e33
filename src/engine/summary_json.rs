//! The fields of a summary file. They have a line each, for people who read it with `cat`.

use chrono::{DateTime, SecondsFormat, Utc};
use serde::ser::Error as _;
use serde::{Serialize, Serializer};

use super::summary::{FileOutcome, FileSummary, Summary, VERSION};
use super::tally::Counts;
use crate::io::listing::PassedOver;
use crate::puzzles::list::Kind;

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
    of_grades: Option<GradeFields>,
    #[serde(flatten)]
    of_folder: Option<FolderFields<'a>>,
    passed_over: Vec<OneLine<PassedOverFields>>,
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
struct GradeFields {
    unknown_ids: u64,
    repeated_ids: u64,
    unanswered: u64,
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

#[derive(Serialize)]
struct PassedOverFields {
    path: String,
    reason: &'static str,
}

pub fn summary_json(summary: &Summary, subject: Subject, error: &str) -> Vec<u8> {
    let of_kind = |&kind| (kind, CountFields::new(summary.counts_of(kind), subject));
    let passed_over = |entry: &PassedOver| PassedOverFields {
        path: entry.path.display().to_string(),
        reason: entry.reason,
    };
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
        let value = serde_json::to_value(&self.0).map_err(S::Error::custom)?;
        let line = serde_json::value::to_raw_value(&value).map_err(S::Error::custom)?;
        line.serialize(serializer)
    }
}
