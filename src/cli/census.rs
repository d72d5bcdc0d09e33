//! The screen of `stats`. It fits 80 columns, however much a dataset holds.

use console::{measure_text_width, truncate_str};
use indicatif::HumanCount;
use puzzlekey::{BoardGroup, Census, Counts, InputCounts, InvalidRecords};

use super::summary::{Verb, amount, breakdown};
use super::tables::{aligned, bar, escaped};

const WIDTH: usize = 80;
/// The rows of a table after these are summed up.
const MOST_ROWS: usize = 20;
/// The largest groups get bars for their difficulty, and at most so many bars each.
const MOST_CHARTS: usize = 4;
const MOST_BARS: u32 = 12;
const BAR: usize = 48;

pub fn screen(census: &Census, counts: Counts) -> String {
    let headline =
        format!("{}\n{}", amount(census.records, "record"), breakdown(counts, Verb::Stats));
    let group = |group: &BoardGroup| {
        (label(group), [group.records, group.solved, group.impossible, group.undecided])
    };
    let invalid = |invalid: &InvalidRecords| {
        let text = format!("{}: {}", shortened(&invalid.first, 24), escaped(&invalid.cause));
        (truncate_str(&text, WIDTH - 13, "…").into(), [invalid.records])
    };
    let input = |input: &InputCounts| {
        (input.input.clone(), [input.records, input.duplicates, input.seen_before])
    };
    let mut parts = vec![
        headline.trim_end().into(),
        table(
            ("boards", ["records", "solved", "impossible", "undecided"]),
            census.groups.iter().map(group),
        ),
        table(
            ("invalid, and the first of each cause", ["records"]),
            census.invalid.iter().map(invalid),
        ),
        table(("input", ["records", "duplicates", "seen before"]), census.inputs.iter().map(input)),
    ];
    parts.extend(census.groups.iter().take(MOST_ROWS).filter_map(chart).take(MOST_CHARTS));
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n") + "\n"
}

fn label(BoardGroup { kind, rows, cols, states, .. }: &BoardGroup) -> String {
    let states = if *states > 0 { format!(", {states} states") } else { String::new() };
    format!("{kind} {rows}×{cols}{states}")
}

/// Rows of a name and some counts. The names get the room that the counts leave.
fn table<const N: usize>(
    (title, titles): (&str, [&str; N]),
    rows: impl Iterator<Item = (String, [u64; N])>,
) -> String {
    let mut rows = Vec::from_iter(rows);
    if rows.len() > MOST_ROWS {
        let rest = rows.split_off(MOST_ROWS);
        let sums = std::array::from_fn(|column| rest.iter().map(|row| row.1[column]).sum());
        rows.push((format!("{} more", HumanCount(rest.len() as u64)), sums));
    }
    let spelled = rows
        .into_iter()
        .map(|(name, counts)| (name, counts.map(|count| HumanCount(count).to_string())));
    let rows =
        Vec::from_iter([(title.into(), titles.map(String::from))].into_iter().chain(spelled));
    let taken: usize =
        (0..N).filter_map(|column| rows.iter().map(|row| 2 + row.1[column].len()).max()).sum();
    let cells = |(name, counts): (String, [String; N])| {
        [&[shortened(&name, WIDTH.saturating_sub(taken))], &counts[..]].concat()
    };
    if rows.len() == 1 {
        String::new()
    } else {
        aligned(&Vec::from_iter(rows.into_iter().map(cells)), 1..N + 1)
    }
}

/// A long name loses its start, as the end of a path or of a label says the most.
fn shortened(name: &str, width: usize) -> String {
    let name = escaped(name);
    let endings = name.char_indices().map(|(start, _)| format!("…{}", &name[start..]));
    [name.clone()]
        .into_iter()
        .chain(endings)
        .find(|text| measure_text_width(text) <= width)
        .unwrap_or_default()
}

/// `None` if the group's boards have no difficulty.
fn chart(group: &BoardGroup) -> Option<String> {
    let (&low, &high) = (
        group.difficulty.keys().next()?,
        group.difficulty.keys().last().filter(|&&high| high > 0)?,
    );
    let bin = (high - low + 1).div_ceil(MOST_BARS);
    let bins = (low..=high).step_by(bin as usize).map(|start| (start, high.min(start + bin - 1)));
    let count_in =
        |(start, end)| group.difficulty.range(start..=end).map(|(_, count)| count).sum::<u64>();
    let most = bins.clone().map(count_in).max()?;
    let row = |(start, end)| {
        let values = if start == end { format!("{start}") } else { format!("{start}–{end}") };
        let count = count_in((start, end));
        vec![values, HumanCount(count).to_string(), bar(count as f64 / most as f64, BAR)]
    };
    let title = shortened(&label(group), WIDTH - 14);
    Some(format!("difficulty of {title}\n{}", aligned(&Vec::from_iter(bins.map(row)), 0..2)))
}
