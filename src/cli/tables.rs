//! Tables for people: aligned columns, percentages and bars.

use console::{Alignment, measure_text_width, pad_str, truncate_str};
use indicatif::HumanCount;
use puzzlekey::Group;

const WIDEST_NAME: usize = 32;
const SCORE_BAR: usize = 12;

/// A row for each group, in the order of their values.
pub fn scores(groups: &[Group], by: &[String]) -> String {
    let mut groups = Vec::from_iter(groups);
    // Numbers come in their own order, even if a CSV file has made text of them.
    let rank = |text: String| (text.parse::<i64>().ok(), text);
    groups.sort_by_cached_key(|group| Vec::from_iter(values_of(group, by).map(rank)));

    let titles = ["boards", "answers", "correct", "±", "pass@k", "k", "", "commonest cause"];
    let mut rows =
        vec![Vec::from_iter(by.iter().map(|field| name(field)).chain(titles.map(String::from)))];
    for group in groups {
        let share = |count: u64| count as f64 / group.answers as f64;
        let (k, pass) = group.pass_at.last_key_value().unwrap_or((&0, &0.0));
        let cause = group.causes.iter().max_by_key(|&(_, count)| count);
        let cells = [
            HumanCount(group.boards).to_string(),
            HumanCount(group.answers).to_string(),
            percent(share(group.correct)),
            group.standard_error.map(percent).unwrap_or_default(),
            percent(*pass),
            k.to_string(),
            bar(share(group.correct), SCORE_BAR),
            cause
                .map(|(cause, &count)| format!("{} {}", cause.name(), percent(share(count))))
                .unwrap_or_default(),
        ];
        rows.push(values_of(group, by).chain(cells).collect());
    }
    aligned(&rows, by.len()..by.len() + 6)
}

fn values_of(group: &Group, by: &[String]) -> impl Iterator<Item = String> {
    by.iter().map(|field| match &group.by[field] {
        serde_json::Value::String(text) => name(text),
        serde_json::Value::Null => "(none)".into(),
        other => name(&other.to_string()),
    })
}

fn name(text: &str) -> String {
    truncate_str(&escaped(text), WIDEST_NAME, "…").into()
}

/// A user's text on one line, with nothing in it that could steer the terminal.
pub fn escaped(text: &str) -> String {
    let is_safe = |c: char| c.escape_debug().len() == 1 || "'\"\\".contains(c);
    text.chars()
        .map(|c| if is_safe(c) { c.to_string() } else { c.escape_debug().to_string() })
        .collect()
}

/// Rounded down, so that 100% means every one.
pub fn percent(share: f64) -> String {
    // The tiny addition keeps 0.29, which is stored as 0.28999…, from becoming 28.9%.
    format!("{:.1}%", (1000.0 * share + 1e-9).floor() / 10.0)
}

/// A bar of up to `width` cells, in eighths of a cell. Any share above 0 shows.
pub fn bar(share: f64, width: usize) -> String {
    let eighths = (share * 8.0 * width as f64).ceil() as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

/// The columns of `numbers` are aligned to the right, and the others to the left.
pub fn aligned(rows: &[Vec<String>], numbers: std::ops::Range<usize>) -> String {
    let width_of = |column: usize| rows.iter().map(|row| measure_text_width(&row[column])).max();
    let widths = Vec::from_iter((0..rows[0].len()).filter_map(width_of));
    let line = |row: &Vec<String>| {
        let side =
            |column| if numbers.contains(&column) { Alignment::Right } else { Alignment::Left };
        let cells =
            row.iter().enumerate().map(|(at, cell)| pad_str(cell, widths[at], side(at), None));
        Vec::from_iter(cells).join("  ").trim_end().to_owned()
    };
    Vec::from_iter(rows.iter().map(line)).join("\n")
}
