//! Many answers to one board: by a mark in their ids, or as a list in one record.

use crate::notation::value::Value;
use crate::read::formats::json::outline::{json_value, parts_of};
use crate::read::names::same_name;

/// The id of the board that the answer called `id` is for.
pub fn before_mark<'a>(id: &'a str, mark: Option<&str>) -> &'a str {
    mark.and_then(|mark| id.rsplit_once(mark)).map_or(id, |(board, _)| board)
}

/// Adds the values at `path` inside `json`, until there are over `most`. Where the path leads
/// nowhere, the value is null, so that every sample keeps its number.
pub fn values_at<'a>(json: &'a [u8], path: &[String], most: usize, values: &mut Vec<Value<'a>>) {
    let Some((wanted, rest)) = path.split_first() else { return values.push(json_value(json)) };
    let json = json.trim_ascii_start();
    let is_list = json.starts_with(b"[");
    let parts =
        || (is_list || json.starts_with(b"{")).then(|| parts_of(json)).into_iter().flatten();
    let first = match wanted.parse::<isize>() {
        _ if wanted == "*" => parts().next(),
        Ok(index @ ..0) if is_list => parts().nth(parts().count().wrapping_add_signed(index)),
        Ok(index) if is_list => parts().nth(index as usize),
        _ => parts().find(|part| same_name(&part.name(), wanted)),
    };
    let Some(first) = first else { return values.push(Value::default()) };
    values_at(first.text, rest, most, values);
    if wanted == "*" {
        let mut others = parts().skip(1);
        while values.len() <= most
            && let Some(part) = others.next()
        {
            values_at(part.text, rest, most, values);
        }
    }
}
