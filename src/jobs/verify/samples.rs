//! Many answers to one board: by a mark in their ids, or as a list in one record.

use crate::notation::value::Value;
use crate::read::formats::json::outline::{Part, json_value, parts_of};
use crate::read::names::same_name;

/// The id of the board that the answer called `id` is for.
pub fn before_mark<'a>(id: &'a str, mark: Option<&str>) -> &'a str {
    mark.and_then(|mark| id.rsplit_once(mark)).map_or(id, |(board, _)| board)
}

/// Adds the values at `path` inside `json`. Where the path leads nowhere, the value is null, so that
/// every sample keeps its number.
pub fn values_at<'a>(json: &'a [u8], path: &[String], values: &mut Vec<Value<'a>>) {
    let Some((wanted, rest)) = path.split_first() else { return values.push(json_value(json)) };
    let json = json.trim_ascii_start();
    let is_list = json.starts_with(b"[");
    let parts: Vec<Part<'_>> =
        if is_list || json.starts_with(b"{") { parts_of(json).collect() } else { Vec::new() };
    let found = match wanted.parse::<isize>() {
        _ if wanted == "*" => &parts[..],
        Ok(index) if is_list => {
            let index =
                if index < 0 { parts.len().wrapping_add_signed(index) } else { index as usize };
            parts.get(index).map_or(&[][..], std::slice::from_ref)
        }
        _ => parts
            .iter()
            .find(|part| same_name(&part.name(), wanted))
            .map_or(&[][..], std::slice::from_ref),
    };
    if found.is_empty() {
        values.push(Value::default());
    }
    for part in found {
        values_at(part.text, rest, values);
    }
}
