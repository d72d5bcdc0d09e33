//! JSON by column, as records. Each is on the line whose number is its row.
//!
//! ```text
//! lists    {"id": [5, 6],             "board": ["33/30", "AA/"]}
//! labels   {"id": {"0": 5, "1": 6},   "board": {"0": "33/30", "1": "AA/"}}
//! split    {"columns": ["id", "board"], "index": [0, 1], "data": [[5, "33/30"], [6, "AA/"]]}
//! ```

use std::ops::Range;

use crate::base::{Flaw, excerpt};
use crate::io::Stream;
use crate::notation::{JsonPart, append_strict_json, parts_of};
use crate::read::formats::json;
use crate::read::names::MAX_FIELDS;

/// The field that holds pandas' labels, unless a column has this name.
const INDEX: &[u8] = b"\"index\"";

struct JsonColumn {
    /// As JSON.
    key: Vec<u8>,
    /// Where each value stands in the text. A single value beside the lists holds for every row.
    values: Vec<Range<u32>>,
    is_shared: bool,
}

/// The records of `text`, which is the whole document.
pub fn open(text: Vec<u8>) -> Result<Stream, Flaw> {
    let columns = columns_of(&text)?;
    let mut rows = 0..count_rows(&columns)?;
    Ok(Stream::of_parts(move |out| {
        let Some(row) = rows.next() else { return Ok(false) };
        for column in &columns {
            let place = &column.values[if column.is_shared { 0 } else { row }];
            out.push(if out.is_empty() { b'{' } else { b',' });
            out.extend_from_slice(&column.key);
            out.push(b':');
            append_strict_json(out, &text[place.start as usize..place.end as usize]);
        }
        out.extend_from_slice(b"}\n");
        Ok(true)
    }))
}

fn columns_of(text: &[u8]) -> Result<Vec<JsonColumn>, Flaw> {
    json::check(text)?;
    let members: Vec<_> = parts_of(text.trim_ascii_start()).take(MAX_FIELDS + 1).collect();
    if members.len() > MAX_FIELDS {
        return Err(format!("there are more columns than the limit of {MAX_FIELDS}"));
    }
    let finder = ColumnFinder(text);
    match split_parts(&members) {
        Some([names, rows]) => finder.of_split(names, rows, &members),
        None if members.iter().all(|member| member.is_object()) => finder.of_labelled(&members),
        None => Ok(members.iter().map(|&member| finder.of_list(member)).collect()),
    }
}

/// The names and the rows of pandas' `orient="split"`.
pub fn split_parts<'a>(members: &[JsonPart<'a>]) -> Option<[JsonPart<'a>; 2]> {
    let list =
        |key: &[u8]| members.iter().copied().find(|member| member.key == key && member.is_list());
    let (names, rows) = list(b"\"columns\"").zip(list(b"\"data\""))?;
    rows.parts().next().is_none_or(JsonPart::is_list).then_some([names, rows])
}

fn count_rows(columns: &[JsonColumn]) -> Result<usize, Flaw> {
    let mut lists = columns.iter().filter(|column| !column.is_shared);
    let Some(first) = lists.next() else { return Ok(0) };
    let describe =
        |column: &JsonColumn| format!("{} has {}", excerpt(&column.key), column.values.len());
    match lists.find(|column| column.values.len() != first.values.len()) {
        Some(other) => Err(format!(
            "the columns differ in length: {}, but {}",
            describe(first),
            describe(other)
        )),
        None => Ok(first.values.len()),
    }
}

/// Finds columns in the text that it holds.
struct ColumnFinder<'a>(&'a [u8]);

impl ColumnFinder<'_> {
    fn of(&self, part: &[u8]) -> Range<u32> {
        let start = (part.as_ptr().addr() - self.0.as_ptr().addr()) as u32;
        start..start + part.len() as u32
    }

    fn column<'a>(&self, key: &[u8], values: impl Iterator<Item = &'a [u8]>) -> JsonColumn {
        JsonColumn {
            key: key.into(),
            values: values.map(|value| self.of(value)).collect(),
            is_shared: false,
        }
    }

    fn of_list(&self, member: JsonPart<'_>) -> JsonColumn {
        if member.is_list() {
            self.column(member.key, member.parts().map(|item| item.text))
        } else {
            JsonColumn {
                key: member.key.into(),
                values: vec![self.of(member.text)],
                is_shared: true,
            }
        }
    }

    fn of_labelled<'a>(&self, members: &[JsonPart<'a>]) -> Result<Vec<JsonColumn>, Flaw> {
        let labels = |member: JsonPart<'a>| member.parts().map(|item| item.key);
        let Some(&first) = members.first() else { return Ok(Vec::new()) };
        let first_labels: Vec<_> = labels(first).collect();
        let mut columns = Vec::new();
        for &member in members {
            if !labels(member).eq(first_labels.iter().copied()) {
                let names = [first, member].map(|column| excerpt(column.key));
                return Err(format!(
                    "the columns {} and {} differ in their labels",
                    names[0], names[1]
                ));
            }
            columns.push(self.column(member.key, member.parts().map(|item| item.text)));
        }
        add_index(&mut columns, self.column(INDEX, first_labels.into_iter()));
        Ok(columns)
    }

    fn of_split(
        &self,
        names: JsonPart<'_>,
        rows: JsonPart<'_>,
        members: &[JsonPart<'_>],
    ) -> Result<Vec<JsonColumn>, Flaw> {
        let empty_column = |name: JsonPart<'_>| {
            let key = serde_json::Value::from(name.value().text()).to_string();
            self.column(key.as_bytes(), std::iter::empty())
        };
        let mut columns: Vec<_> = names.parts().take(MAX_FIELDS).map(empty_column).collect();
        for (row, number) in rows.parts().zip(1..) {
            if row.parts().count() != columns.len() {
                return Err(format!(
                    "row {number} of the data does not have a value for each of the {} columns",
                    columns.len()
                ));
            }
            for (column, value) in columns.iter_mut().zip(row.parts()) {
                column.values.push(self.of(value.text));
            }
        }
        if let Some(&index) = members.iter().find(|member| member.key == INDEX) {
            add_index(&mut columns, self.of_list(index));
        }
        Ok(columns)
    }
}

fn add_index(columns: &mut Vec<JsonColumn>, index: JsonColumn) {
    if columns.iter().all(|column| column.key != INDEX) {
        columns.push(index);
    }
}
