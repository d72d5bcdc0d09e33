//! The lines that end a run.

use indicatif::HumanCount;
use puzzlekey::{Counts, Kind, Summary};

#[derive(Clone, Copy)]
pub enum Verb {
    Solve,
    Generate { count: u64 },
    Verify,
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
    if summary.records > 0 {
        text += &format!(": {}", breakdown(summary.counts(), verb));
    }
    if summary.resumed_records > 0 {
        text += &format!(" ({} from a checkpoint)", HumanCount(summary.resumed_records));
    }
    let solved = summary.files_solved;
    let skipped = summary.files_skipped;
    let failed = summary.file_errors.len() as u64;
    if solved + skipped + failed > 0 {
        text += &format!(
            "\nfiles: {}",
            nonzero(&[(solved, "solved"), (skipped, "up to date"), (failed, "failed")])
        );
    }
    let graded = if matches!(verb, Verb::Verify) { Kind::ALL } else { &[] };
    for &kind in graded {
        let correct = summary.counts_of(kind).correct;
        let total = summary.counts_of(kind).total();
        // Rounded down, so that 100% means every one.
        if let Some(per_mille) = (1000 * correct).checked_div(total) {
            let correct = HumanCount(correct);
            let total = HumanCount(total);
            text += &format!(
                "\n{kind}: {correct} of {total} correct ({}.{}%)",
                per_mille / 10,
                per_mille % 10
            );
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

fn breakdown(counts: Counts, verb: Verb) -> String {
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

pub fn say_interrupted(summary: &Summary) {
    super::say(format_args!("puzzlekey: interrupted after {}", amount(summary.records, "record")));
}
