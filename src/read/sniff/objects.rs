//! Whether a file is JSON, how it is cut, and its fields.

use super::head::Sample;
use super::look::{Look, Looks, infer_board, is_valid_alone, look};
use crate::base::Flaw;
use crate::notation::{Extent, JsonPart, Value, ValueEnd, parts_of, spelling};
use crate::puzzles::Grid;
use crate::read::cut::chunk::{Framing, Span};
use crate::read::dialect::{Dialect, Syntax};
use crate::read::formats::json;
use crate::read::formats::json::Member;
use crate::read::options::{InputFormat, ReadOptions};
use crate::read::request::ReadRequest;

/// Records read for their fields, unless the file is small enough to be read whole.
const SAMPLED_RECORDS: usize = 256;

/// How the file is cut, if it is JSON.
pub fn framing(sample: Sample<'_>) -> Result<Option<Framing>, Flaw> {
    let ReadRequest { options, flags, .. } = sample.request;
    let text = sample.text.trim_ascii_start();
    let lines = text.split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii);
    let lines: Vec<_> = lines.filter(|line| !line.is_empty()).take(100).collect();
    let objects = lines.iter().filter(|line| starts_object(line)).count();
    Ok(match options.format {
        Some(InputFormat::Jsonl) => Some(Framing::Lines),
        Some(InputFormat::Json) if text.starts_with(b"[") => Some(Framing::Elements),
        Some(InputFormat::Json) => Some(Framing::Values),
        Some(_) => None,
        None if is_one_array(text, options) => Some(Framing::Elements),
        None if text.starts_with(b"[") && json::check(text).is_ok() => {
            if could_be_flat_boards(text, options) {
                return Err(format!(
                    "the list could hold a board each, or the rows of one; give {flags}input-format \
                     json for a board each, or the one board's --size"
                ));
            }
            (lines.len() > 1).then_some(Framing::Values)
        }
        None if matches!(lines[..], [b"{", next, ..] if !starts_object(next)) => {
            Some(Framing::Values)
        }
        // The first lines may be the damaged ones.
        None => (starts_object(text) || objects > 0 && 2 * objects >= lines.len())
            .then_some(Framing::Lines),
    })
}

pub fn starts_object(text: &[u8]) -> bool {
    let inside = text.strip_prefix(b"{").unwrap_or_default().trim_ascii_start();
    matches!(inside, [b'"' | b'}', ..]) && !inside.starts_with(b"\"\"")
}

/// Whether `head` starts an array of records, as opposed to the rows of one board.
pub fn is_one_array(head: &[u8], options: &ReadOptions) -> bool {
    let head = head.trim_ascii();
    let Some(inside) = head.strip_prefix(b"[").map(<[u8]>::trim_ascii_start) else { return false };
    let is_followed = || {
        ValueEnd::default()
            .find(head)
            .is_some_and(|end| end < head.len() && json::check(&head[..end]).is_ok())
    };
    let is_record = |&value: &Value<'_>| {
        let mut grid = Grid::default();
        let Ok(spelled) = spelling::parse(value, options.notation(), &mut grid) else {
            return starts_object(value.bytes);
        };
        !spelled.flat || options.flat_cells() == Some(grid.len()) && !is_followed()
    };
    matches!(inside, [b'{', ..] | [b']']) || first_items(head).iter().any(is_record)
}

pub fn could_be_flat_boards(array: &[u8], options: &ReadOptions) -> bool {
    let is_board =
        |value: &Value<'_>| look(*value, options) == Look::Flat && is_valid_alone(*value, options);
    let elements = first_items(array);
    options.size.is_none() && elements.len() > 1 && elements.iter().all(is_board)
}

/// The first items of the list that `text` starts with, as far as they are sound.
fn first_items(text: &[u8]) -> Vec<Value<'_>> {
    let items = parts_of(text).take(SAMPLED_RECORDS).filter(|item| item.key.is_empty());
    items.take_while(|item| json::check(item.text).is_ok()).map(JsonPart::value).collect()
}

/// `None` if the sample holds too few records to tell.
pub fn sniff(sample: Sample<'_>, framing: Framing) -> Result<Option<Dialect>, Flaw> {
    let request = sample.request;
    let (spans, lost) = sample.cut(framing);
    if lost.is_none() && sample.is_too_short(&spans) {
        return Ok(None);
    }
    let mut dialect = request.dialect(framing, Syntax::Json { bare: false });
    let sampled = if sample.is_whole { spans.len() } else { spans.len().min(SAMPLED_RECORDS) };
    let (first, later) = spans.split_at(sampled);
    let mut sound = each_member(sample, first, |member, value| dialect.add_member(member, value));
    if !request.is_met_by(&dialect) {
        sound += each_member(sample, later, |member, value| dialect.add_member(member, value));
    }
    let is_named = request.is_met_by(&dialect);
    dialect.fields_are_complete = sample.is_whole;
    // After a damaged first line, it takes a count of the lines to say that they are JSON.
    let starts_soundly = starts_object(sample.text.trim_ascii_start()) || framing != Framing::Lines;
    dialect.is_settled = is_named && starts_soundly;

    if dialect.fields.is_empty() {
        dialect.syntax = Syntax::Json { bare: request.may_infer() };
    } else if !is_named && sound > 0 {
        let mut looks = vec![Looks::default(); dialect.fields.len()];
        each_member(sample, first, |member, value| {
            if let Some(place) = dialect.place_of(&member.name) {
                looks[place].add(value, &request.options);
            }
        });
        infer_board(&mut dialect, &looks, request)?;
    }
    Ok(Some(dialect))
}

/// Calls `visit` with each member of each record, and returns how many records were sound.
fn each_member(
    sample: Sample<'_>,
    spans: &[Span],
    mut visit: impl FnMut(&Member, Value<'_>),
) -> usize {
    let mut members = Vec::new();
    let paths = sample.request.paths();
    let mut sound = 0;
    for record in spans.iter().map(|span| &sample.text[span.range()]) {
        sound += usize::from(json::split(record, &paths, &mut members).is_ok());
        for member in &members {
            visit(member, Extent::of_json(record, member.range.clone()).value(record));
        }
    }
    sound
}
