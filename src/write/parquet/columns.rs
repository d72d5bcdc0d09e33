//! Turns rows into typed columns, on a worker.

use std::sync::Arc;

use arrow_array::builder::{BinaryBuilder, Int32Builder, ListBuilder};
use arrow_array::{
    Array, ArrayRef, BooleanArray, DictionaryArray, Float64Array, Int8Array, Int64Array,
    StringArray, new_null_array,
};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_schema::DataType;

use crate::notation::column_type::{ColumnType, PlainType, StoredColumn};
use crate::report::words::{Flaw, excerpt};
use crate::write::column::TableColumn;
use crate::write::table::{END, NULL, Rows, Table};

/// A value's text, or `None` for null.
type Cell<'a> = Option<&'a [u8]>;

pub fn data_type_of(column_type: &ColumnType) -> DataType {
    match (&column_type.stored, column_type.plain) {
        (Some(stored), _) => stored.clone(),
        (None, PlainType::Integer) => DataType::Int64,
        (None, PlainType::Float) => DataType::Float64,
        (None, PlainType::Boolean) => DataType::Boolean,
        (None, PlainType::Text | PlainType::Unknown) => DataType::Utf8,
        (None, PlainType::Moves) => {
            DataType::new_list(DataType::new_list(DataType::Int32, true), true)
        }
    }
}

pub fn columns_of(
    table: &Table,
    rows: &Rows,
    stored: &[Option<StoredColumn>],
) -> Result<Vec<ArrayRef>, Flaw> {
    let bytes = rows.bytes();
    let mut cells = Vec::with_capacity(bytes.len() / 4);
    let mut start = 0;
    // Most cells are a few bytes, so a search for each end would cost more than this.
    for (end, _) in bytes.iter().enumerate().filter(|&(_, &byte)| byte == END) {
        let cell = &bytes[start..end];
        cells.push((!matches!(cell, [NULL])).then_some(cell));
        start = end + 1;
    }
    let width = table.columns.len();
    let array_of = |(index, column): (usize, &TableColumn)| {
        let cells = cells.chunks_exact(width).map(move |row| row[index]);
        let stored = column.stored_at.and_then(|place| stored.get(place)?.as_ref());
        let is_id = index == 0;
        match (&column.column_type.stored, stored) {
            (None, _) => plain_array(column, cells),
            (Some(_), Some(array)) if !is_id || array.null_count() == 0 => Ok(array.clone()),
            // Some records go by their numbers.
            (Some(data_type), _) if is_id => cast(&texts(cells)?, data_type),
            (Some(data_type), _) => Ok(new_null_array(data_type, cells.len())),
        }
    };
    table.columns.iter().enumerate().map(array_of).collect()
}

fn plain_array<'a>(
    column: &TableColumn,
    cells: impl ExactSizeIterator<Item = Cell<'a>> + Clone,
) -> Result<ArrayRef, Flaw> {
    let name = &column.name;
    Ok(match column.column_type.plain {
        PlainType::Integer => Arc::new(parsed::<i64, Int64Array>(name, "whole numbers", cells)?),
        PlainType::Float => Arc::new(parsed::<f64, Float64Array>(name, "numbers", cells)?),
        PlainType::Boolean => Arc::new(parsed::<bool, BooleanArray>(name, "true or false", cells)?),
        PlainType::Text | PlainType::Unknown => match only_value(cells.clone()) {
            Some(text) => repeated(text, cells.len())?,
            None => texts(cells)?,
        },
        PlainType::Moves => moves(cells),
    })
}

fn parsed<'a, T: std::str::FromStr, A: FromIterator<Option<T>>>(
    name: &str,
    kind: &str,
    cells: impl Iterator<Item = Cell<'a>>,
) -> Result<A, Flaw> {
    let parse = |text: &[u8]| {
        str::from_utf8(text).ok().and_then(|text| text.parse().ok()).ok_or_else(|| {
            format!(
                "the column {name} began with {kind}, but now has '{}'; a Parquet column has one \
                 type, so write JSONL or CSV",
                excerpt(text)
            )
        })
    };
    cells.map(|cell| cell.map(parse).transpose()).collect()
}

fn texts<'a>(cells: impl ExactSizeIterator<Item = Cell<'a>>) -> Result<ArrayRef, Flaw> {
    let mut bytes = BinaryBuilder::with_capacity(cells.len(), 8 * cells.len());
    bytes.extend(cells);
    let texts = StringArray::try_from_binary(bytes.finish());
    Ok(Arc::new(texts.map_err(|cause| cause.to_string())?))
}

fn only_value<'a>(mut cells: impl Iterator<Item = Cell<'a>>) -> Cell<'a> {
    let first = cells.next()??;
    cells.all(|cell| cell.is_some_and(|text| text.iter().eq(first))).then_some(first)
}

/// The kind, the status and the error are mostly one value. As a dictionary, the writer looks it up once.
fn repeated(text: &[u8], count: usize) -> Result<ArrayRef, Flaw> {
    let keys = Int8Array::from(vec![0; count]);
    Ok(Arc::new(DictionaryArray::new(keys, texts([Some(text)].into_iter())?)))
}

fn cast(texts: &ArrayRef, data_type: &DataType) -> Result<ArrayRef, Flaw> {
    let strictly = CastOptions { safe: false, ..CastOptions::default() };
    cast_with_options(texts, data_type, &strictly).map_err(|cause| {
        format!(
            "a record with no id goes by its number, which does not fit the ids' type ({cause})"
        )
    })
}

/// From our own spelling, `[[0,1,2],[3,4,5]]`.
fn moves<'a>(cells: impl Iterator<Item = Cell<'a>>) -> ArrayRef {
    let mut lists = ListBuilder::new(ListBuilder::new(Int32Builder::new()));
    for text in cells {
        let steps = lists.values();
        let mut number = None;
        let mut sign = 1;
        for &byte in text.unwrap_or_default() {
            if byte == b'-' {
                sign = -1;
            } else if byte.is_ascii_digit() {
                number = Some(10 * number.unwrap_or(0) + i32::from(byte - b'0'));
            } else if let Some(number) = number.take() {
                steps.values().append_value(sign * number);
                sign = 1;
                if byte == b']' {
                    steps.append(true);
                }
            }
        }
        lists.append(true);
    }
    Arc::new(lists.finish())
}
