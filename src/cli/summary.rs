//! The lines that end a run.

use std::time::Duration;

use indicatif::HumanCount;
use puzzlekey::{Counts, FileOutcome, Kind, Summary};

use super::tables::percent;

/// The exit code that sysexits calls a temporary failure.
pub const OUT_OF_TIME: u8 = 75;

#[derive(Clone, Copy)]
pub enum Verb {
    Solve { time_limit: Option<Duration> },
    Generate { count: u64 },
    Verify,
    Stats,
    Show { to_file: bool },
}

/// `1 record`, `1,024 records`.
pub fn amount(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(count), if count == 1 { "" } else { "s" })
}

pub fn describe(summary: &Summary, verb: Verb) -> String {
    let noun =
        if matches!(verb, Verb::Generate { .. } | Verb::Show { .. }) { "board" } else { "record" };
    let mut text = format!("{} in {:.2} s", amount(summary.records, noun), summary.seconds);
    if summary.counts().total() > 0 {
        text += &format!(": {}", breakdown(summary.counts(), verb));
    }
    if summary.resumed_records > 0 {
        text += &format!(" ({} remembered)", HumanCount(summary.resumed_records));
    }
    let solved = summary.files_solved;
    let skipped = summary.files_skipped;
    let failed = summary.file_errors.len() as u64;
    let pending = summary.files.iter().filter(|file| file.outcome == FileOutcome::Pending).count();
    if !summary.files.is_empty() {
        text += &format!(
            "\nfiles: {}",
            nonzero(&[
                (solved, "solved"),
                (skipped, "up to date"),
                (failed, "failed"),
                (pending as u64, "pending")
            ])
        );
    }
    let graded = if matches!(verb, Verb::Verify) { Kind::ALL } else { &[] };
    for &kind in graded {
        let correct = summary.counts_of(kind).correct;
        let total = summary.counts_of(kind).total();
        if total > 0 {
            let share = percent(correct as f64 / total as f64);
            let (correct, total) = (HumanCount(correct), HumanCount(total));
            text += &format!("\n{kind}: {correct} of {total} correct ({share})");
        }
    }
    if summary.unknown_ids + summary.repeated_ids > 0 && matches!(verb, Verb::Verify) {
        text += &format!(
            "\nids among the answers: {}",
            nonzero(&[(summary.unknown_ids, "unknown"), (summary.repeated_ids, "repeated")])
        );
    }
    if summary.unanswered > 0 {
        text += &format!("\n{} with no answer", amount(summary.unanswered, "board"));
    }
    text
}

pub fn breakdown(counts: Counts, verb: Verb) -> String {
    nonzero(&[
        (counts.solved, if matches!(verb, Verb::Generate { .. }) { "solvable" } else { "solved" }),
        (counts.impossible, "impossible"),
        (counts.correct, "correct"),
        (counts.not_optimal, "not optimal"),
        (counts.wrong, "wrong"),
        (counts.missing, "missing"),
        (counts.invalid, "invalid"),
        (counts.undecided, "undecided"),
    ])
}

fn nonzero(counts: &[(u64, &str)]) -> String {
    let parts = counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|&(count, name)| format!("{} {name}", HumanCount(count)));
    parts.collect::<Vec<_>>().join(", ")
}

/// Says why and where a run has stopped, and returns its exit `code`.
pub fn say_stopped(summary: &Summary, code: u8) -> u8 {
    let how = if code == OUT_OF_TIME { "stopped at the time limit" } else { "interrupted" };
    let mut line = format!("puzzlekey: {how} after {}", amount(summary.records, "record"));
    if let Some(place) = &summary.stopped_at {
        line += &format!(", while searching {place}");
    }
    line += match (summary.can_resume, summary.has_kept_work) {
        (false, _) => "",
        (true, false) => "; nothing new is kept",
        (true, true) if summary.files_total > 0 => {
            "; finished keys and the results of slow boards are kept"
        }
        (true, true) => {
            "; the results of slow boards are kept, and quick ones will be solved again"
        }
    };
    super::say(line);
    code
}
