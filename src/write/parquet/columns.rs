//! Gathers one column's values on a worker, in the type that the column is stored in.

use std::str::FromStr;
use std::sync::Arc;

use arrow_array::builder::{BinaryBuilder, BooleanBuilder, Float64Builder, Int64Builder};
use arrow_array::types::*;
use arrow_array::{
    Array, ArrayRef, BinaryArray, PrimitiveArray, StringArray, downcast_integer, new_null_array,
};
use arrow_schema::{DataType, Field};

use super::groups::ColumnPart;
use super::moves::MovesColumn;
use crate::base::{Flaw, excerpt};
use crate::notation::{ColumnType, Form, PlainType, Value};
use crate::read::item_of;
use crate::write::moves::Moves;
use crate::write::typed::TableColumn;

/// The error is a type whose meaning would be lost.
pub fn field_of(column: &TableColumn) -> Result<Field, Flaw> {
    let TableColumn { name, column_type, stored_at } = column;
    let data_type = match (&column_type.stored, column_type.plain) {
        (Some(stored), _) if has_ordered_categories(stored) => {
            return Err(format!(
                "the order of the categories in {name} cannot be kept in Parquet; leave the column \
                 out, store it as plain values, or write JSONL or CSV"
            ));
        }
        (Some(stored), _) => return Ok(stored.clone().with_name(name)),
        (None, PlainType::Integer | PlainType::LongInteger) => DataType::Int64,
        (None, PlainType::Float) => DataType::Float64,
        (None, PlainType::Boolean) => DataType::Boolean,
        (None, PlainType::Text | PlainType::Unknown) => DataType::Utf8,
        (None, PlainType::Moves) => {
            DataType::new_list(DataType::new_list(DataType::Int32, true), true)
        }
    };
    Ok(Field::new(name, data_type, stored_at.is_some()))
}

/// The order of categories is that of a file's dictionary, and the writer makes its own.
fn has_ordered_categories(field: &Field) -> bool {
    match field.data_type() {
        DataType::Struct(fields) => fields.iter().any(|field| has_ordered_categories(field)),
        DataType::Map(entry, _) => has_ordered_categories(entry),
        other if let Some(item) = item_of(other) => has_ordered_categories(item),
        _ => field.dict_is_ordered() == Some(true),
    }
}

pub enum ColumnBuilder {
    Integers(Int64Builder),
    Floats(Float64Builder),
    Booleans(BooleanBuilder),
    Texts(BinaryBuilder),
    Moves(MovesColumn),
    /// The input's own column will be passed on. This counts its rows, and those that are not null.
    Stored(DataType, usize, usize),
    /// So will this, unless some records have no id and go by their numbers.
    StoredIds(DataType, BinaryBuilder),
}

impl ColumnBuilder {
    pub fn new(column_type: &ColumnType, is_id: bool) -> Self {
        let stored = column_type.stored.as_ref().map(|stored| stored.data_type().clone());
        match (stored, column_type.plain) {
            (Some(stored), _) if is_id => Self::StoredIds(stored, BinaryBuilder::new()),
            (Some(stored), _) => Self::Stored(stored, 0, 0),
            (None, PlainType::Integer | PlainType::LongInteger) => {
                Self::Integers(Int64Builder::new())
            }
            (None, PlainType::Float) => Self::Floats(Float64Builder::new()),
            (None, PlainType::Boolean) => Self::Booleans(BooleanBuilder::new()),
            (None, PlainType::Text | PlainType::Unknown) => Self::Texts(BinaryBuilder::new()),
            (None, PlainType::Moves) => Self::Moves(MovesColumn::default()),
        }
    }

    /// Returns the value's length as text. The error says how it does not fit.
    #[inline(always)]
    pub fn push(&mut self, value: Value<'_>) -> Result<usize, Flaw> {
        let unescaped;
        let text = match value.form {
            _ if value.is_null() => None,
            Form::Text | Form::Digits => Some(value.bytes),
            _ => {
                unescaped = value.text();
                Some(unescaped.as_bytes())
            }
        };
        match self {
            Self::Integers(column) => column.append_option(parsed(value, text, "whole numbers")?),
            Self::Floats(column) => column.append_option(float(value, text)?),
            Self::Booleans(column) => column.append_option(parsed(value, text, "true or false")?),
            Self::Texts(column) | Self::StoredIds(_, column) => column.append_option(text),
            Self::Stored(_, rows, present) => {
                *rows += 1;
                *present += usize::from(text.is_some());
            }
            Self::Moves(_) => return Err("moves, but now has a value".into()),
        }
        Ok(text.map_or(1, <[u8]>::len))
    }

    /// Returns about their length as text.
    pub fn push_moves(&mut self, moves: Moves<'_>) -> Result<usize, Flaw> {
        let Self::Moves(lists) = self else { return Err("values, but now has moves".into()) };
        Ok(lists.push(moves))
    }

    /// Takes out the values so far. `stored` is the input's own column for those rows.
    pub fn finish(&mut self, stored: Option<ArrayRef>) -> Result<ColumnPart, Flaw> {
        Ok(ColumnPart::Array(match self {
            Self::Integers(column) => Arc::new(column.finish()),
            Self::Floats(column) => Arc::new(column.finish()),
            Self::Booleans(column) => Arc::new(column.finish()),
            Self::Texts(column) => Arc::new(
                StringArray::try_from_binary(column.finish()).map_err(|cause| cause.to_string())?,
            ),
            Self::Moves(column) => return Ok(ColumnPart::Moves(column.take())),
            Self::Stored(data_type, rows, present) => {
                let rows = std::mem::take(rows);
                if std::mem::take(present) > 0 && stored.is_none() {
                    return Err(format!(
                        "a column that one input stores as {data_type} has other values in another; write JSONL or CSV"
                    ));
                }
                stored.unwrap_or_else(|| new_null_array(data_type, rows))
            }
            Self::StoredIds(data_type, column) => {
                let ids = column.finish();
                match stored {
                    Some(stored) if stored.null_count() == 0 => stored,
                    _ if ids.is_empty() => new_null_array(data_type, 0),
                    _ => ids_as(data_type, ids)?,
                }
            }
        }))
    }
}

#[inline]
pub fn text_length(number: i64) -> usize {
    match number {
        0..10 => 1,
        _ => number.unsigned_abs().ilog10() as usize + 1 + usize::from(number < 0),
    }
}

/// A string such as `007` fits only where it is spelled as its value is.
fn parsed<T: FromStr + ToString>(
    value: Value<'_>,
    text: Option<&[u8]>,
    kind: &str,
) -> Result<Option<T>, Flaw> {
    let Some(text) = text else { return Ok(None) };
    let is_kept = |parsed: &T| !value.is_string() || parsed.to_string().as_bytes() == text;
    let parsed = str::from_utf8(text).ok().and_then(|text| text.parse().ok()).filter(is_kept);
    parsed.map(Some).ok_or_else(|| format!("{kind}, but now has '{}'", excerpt(text)))
}

fn float(value: Value<'_>, text: Option<&[u8]>) -> Result<Option<f64>, Flaw> {
    match value.plain_type() {
        PlainType::Unknown if value.bytes == b"NaN" => Ok(Some(f64::NAN)),
        PlainType::LongInteger | PlainType::Text if value.is_number() => {
            Err(format!("floats, which would round {}", excerpt(value.bytes)))
        }
        _ => parsed(value, text, "numbers"),
    }
}

pub fn ids_as(data_type: &DataType, ids: BinaryArray) -> Result<ArrayRef, Flaw> {
    let texts = StringArray::try_from_binary(ids.clone()).map_err(|cause| cause.to_string())?;
    macro_rules! numbers {
        ($type:ty) => {
            numbers::<$type>(&texts, data_type, |text| text.parse().ok())
        };
    }
    downcast_integer! {
        data_type => (numbers),
        DataType::Float16 => numbers!(Float16Type),
        DataType::Float32 => numbers!(Float32Type),
        DataType::Float64 => numbers!(Float64Type),
        DataType::Decimal32(..) => decimals::<Decimal32Type>(&texts, data_type),
        DataType::Decimal64(..) => decimals::<Decimal64Type>(&texts, data_type),
        DataType::Decimal128(..) => decimals::<Decimal128Type>(&texts, data_type),
        DataType::Decimal256(..) => decimals::<Decimal256Type>(&texts, data_type),
        // The writer takes any layout of the same values.
        DataType::Dictionary(_, values) => ids_as(values, ids),
        DataType::Utf8 | DataType::LargeUtf8 | DataType::Utf8View => Ok(Arc::new(texts)),
        DataType::Binary | DataType::LargeBinary | DataType::BinaryView => Ok(Arc::new(ids)),
        _ => Err(misfit(data_type)),
    }
}

fn numbers<T: ArrowPrimitiveType>(
    texts: &StringArray,
    data_type: &DataType,
    parse: impl Fn(&str) -> Option<T::Native>,
) -> Result<ArrayRef, Flaw> {
    let numbers: Option<Vec<_>> = texts.iter().map(|text| parse(text?)).collect();
    let numbers = PrimitiveArray::<T>::from_iter_values(numbers.ok_or_else(|| misfit(data_type))?);
    Ok(Arc::new(numbers.with_data_type(data_type.clone())))
}

/// A stored id has all its decimals, and a record's number has none.
fn decimals<T: DecimalType<Native: FromStr>>(
    texts: &StringArray,
    data_type: &DataType,
) -> Result<ArrayRef, Flaw> {
    let like = PrimitiveArray::<T>::new_null(0).with_data_type(data_type.clone());
    numbers::<T>(texts, data_type, |text| {
        let (whole, decimals) = text.split_once('.').unwrap_or((text, ""));
        let scale = usize::try_from(like.scale()).ok()?;
        let value = format!("{whole}{decimals:0<scale$}").parse().ok()?;
        T::is_valid_decimal_precision(value, like.precision()).then_some(value)
    })
}

fn misfit(data_type: &DataType) -> Flaw {
    format!(
        "a record with no id goes by its number, which does not fit the ids' type ({data_type})"
    )
}
