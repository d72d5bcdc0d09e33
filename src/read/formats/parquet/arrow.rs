//! Spells Arrow's typed values as the values of a record.
//!
//! A string is its own bytes and a number its digits. A list, a struct or a tensor has no other
//! spelling in a key of text, and so is its JSON.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ListLikeArray, downcast_run_array};
use arrow_schema::{DataType, Field};
use serde::Deserialize;

use super::scalars::{self, Speller};
use crate::base::Flaw;
use crate::notation::{Form, PlainType};

/// One step into a struct or a list. -1 is a list's last item.
#[derive(Clone)]
pub enum PathStep {
    Key(String),
    Item(i64),
}

impl PathStep {
    pub fn key(&self) -> Option<&str> {
        if let Self::Key(key) = self { Some(key) } else { None }
    }
}

pub fn plain_type(data_type: &DataType) -> PlainType {
    match data_type {
        DataType::Dictionary(_, values) => plain_type(values),
        DataType::Null => PlainType::Unknown,
        DataType::Boolean => PlainType::Boolean,
        _ if data_type.is_integer() => PlainType::Integer,
        _ if data_type.is_floating() => PlainType::Float,
        _ => PlainType::Text,
    }
}

/// Spells what `path` leads to. That is absent in a row where a null or a short list is in the way.
/// `field` describes the end of the path.
pub fn speller_at<'a>(
    array: &'a dyn Array,
    path: &[PathStep],
    field: &Field,
) -> Result<Speller<'a>, Flaw> {
    let inside: Speller<'a> = match path {
        [] => return speller(array, Some(field)),
        [PathStep::Key(key), rest @ ..] => {
            let member = array.as_struct_opt().and_then(|fields| fields.column_by_name(key));
            speller_at(member.ok_or("it was not decoded")?, rest, field)?
        }
        &[PathStep::Item(index), ref rest @ ..] => {
            let list = as_list(array).ok_or("it is no list")?;
            let spell = speller_at(list.values(), rest, field)?;
            Box::new(move |row, out| {
                item_at(list.element_range(row), index)
                    .map_or(Form::Absent, |item| spell(item, out))
            })
        }
    };
    let Some(nulls) = array.nulls() else { return Ok(inside) };
    Ok(Box::new(move |row, out| if nulls.is_null(row) { Form::Absent } else { inside(row, out) }))
}

fn item_at(mut items: Range<usize>, index: i64) -> Option<usize> {
    match usize::try_from(index) {
        Ok(index) => items.nth(index),
        Err(_) => items.nth_back(index.unsigned_abs() as usize - 1),
    }
}

fn as_list(array: &dyn Array) -> Option<&dyn ListLikeArray> {
    Some(match array.data_type() {
        DataType::List(_) => array.as_list::<i32>(),
        DataType::LargeList(_) => array.as_list::<i64>(),
        DataType::ListView(_) => array.as_list_view::<i32>(),
        DataType::LargeListView(_) => array.as_list_view::<i64>(),
        DataType::FixedSizeList(..) => array.as_fixed_size_list(),
        _ => return None,
    })
}

/// The field of a list's items.
pub fn item_of(data_type: &DataType) -> Option<&Field> {
    use DataType::{FixedSizeList, LargeList, LargeListView, List, ListView};
    match data_type {
        List(item)
        | LargeList(item)
        | ListView(item)
        | LargeListView(item)
        | FixedSizeList(item, _) => Some(item),
        _ => None,
    }
}

fn speller<'a>(array: &'a dyn Array, field: Option<&Field>) -> Result<Speller<'a>, Flaw> {
    let extended = field.map(|field| speller_of_extension(array, field)).transpose()?.flatten();
    let spell = extended.map_or_else(|| speller_of_present(array), Ok)?;
    let Some(nulls) = array.logical_nulls().filter(|nulls| nulls.null_count() > 0) else {
        return Ok(spell);
    };
    Ok(Box::new(
        move |row, out| if nulls.is_null(row) { scalars::null(out) } else { spell(row, out) },
    ))
}

/// For the rows that are not null.
fn speller_of_present(array: &dyn Array) -> Result<Speller<'_>, Flaw> {
    if let Some(list) = as_list(array) {
        let spell = speller(list.values(), item_of(array.data_type()))?;
        return Ok(Box::new(move |row, out| {
            enclose(*b"[]", list.element_range(row), out, |item, out| json(&spell, item, out))
        }));
    }
    if let Some(dictionary) = array.as_any_dictionary_opt() {
        let spell = speller(dictionary.values(), None)?;
        let is_all_null = dictionary.values().is_empty();
        let keys = if is_all_null { Vec::new() } else { dictionary.normalized_keys() };
        return Ok(Box::new(move |row, out| spell(keys[row], out)));
    }
    downcast_run_array! {
        array => {
            let spell = speller(array.values(), None)?;
            Ok(Box::new(move |row, out| spell(array.get_physical_index(row), out)))
        }
        DataType::Struct(_) => speller_of_struct(array),
        DataType::Map(..) => speller_of_map(array),
        _ => scalars::speller(array),
    }
}

fn speller_of_struct(array: &dyn Array) -> Result<Speller<'_>, Flaw> {
    let array = array.as_struct();
    let mut members = Vec::new();
    for (field, column) in array.fields().iter().zip(array.columns()) {
        let key = format!("{}:", serde_json::Value::from(&**field.name()));
        members.push((key, speller(column, Some(field))?));
    }
    Ok(Box::new(move |row, out| {
        enclose(*b"{}", members.iter(), out, |(key, spell), out| {
            out.extend_from_slice(key.as_bytes());
            json(spell, row, out);
        })
    }))
}

fn speller_of_map(array: &dyn Array) -> Result<Speller<'_>, Flaw> {
    let map = array.as_map();
    let (key, value) = map.entries_fields();
    let spell_key = speller(map.keys(), Some(key))?;
    let spell_value = speller(map.values(), Some(value))?;
    Ok(Box::new(move |row, out| {
        let offsets = map.value_offsets();
        enclose(*b"{}", offsets[row] as usize..offsets[row + 1] as usize, out, |entry, out| {
            let start = out.len();
            spell_key(entry, out);
            quote_from(start, out);
            out.push(b':');
            json(&spell_value, entry, out);
        })
    }))
}

fn enclose<T>(
    [opener, closer]: [u8; 2],
    parts: impl Iterator<Item = T>,
    out: &mut Vec<u8>,
    spell: impl Fn(T, &mut Vec<u8>),
) -> Form {
    out.push(opener);
    for (index, part) in parts.enumerate() {
        if index > 0 {
            out.push(b',');
        }
        spell(part, out);
    }
    out.push(closer);
    Form::Json
}

/// Appends a value that stands inside another.
fn json(spell: &Speller<'_>, row: usize, out: &mut Vec<u8>) {
    let start = out.len();
    if spell(row, out) == Form::Text {
        quote_from(start, out);
    }
}

/// Makes a JSON string of the text from `start` on.
fn quote_from(start: usize, out: &mut Vec<u8>) {
    if out[start..].iter().all(|byte| !matches!(byte, ..b' ' | b'"' | b'\\')) {
        out.insert(start, b'"');
        return out.push(b'"');
    }
    let text = out.split_off(start);
    // Writing a string to memory cannot fail.
    let _ = serde_json::to_writer(out, &String::from_utf8_lossy(&text));
}

/// Spells the rows that are not null of a field whose meaning is in its metadata: UUIDs and tensors.
fn speller_of_extension<'a>(
    array: &'a dyn Array,
    field: &Field,
) -> Result<Option<Speller<'a>>, Flaw> {
    match field.extension_type_name() {
        Some("arrow.uuid") => Ok(uuids(array)),
        Some("arrow.fixed_shape_tensor") => tensors(array, field).map(Some),
        _ => Ok(None),
    }
}

fn uuids(array: &dyn Array) -> Option<Speller<'_>> {
    let array = array.as_fixed_size_binary_opt()?;
    Some(Box::new(|row, out| {
        for (index, byte) in array.value(row).iter().enumerate() {
            if matches!(index, 4 | 6 | 8 | 10) {
                out.push(b'-');
            }
            out.extend([byte >> 4, byte & 15].map(|half| b"0123456789abcdef"[usize::from(half)]));
        }
        Form::Text
    }))
}

#[derive(Deserialize)]
struct Tensor {
    /// As it is stored.
    shape: Vec<usize>,
    /// For each axis as it is meant, the stored one.
    #[serde(default, alias = "permutations")]
    permutation: Option<Vec<usize>>,
}

struct Axis {
    length: usize,
    stride: usize,
}

impl Tensor {
    /// `None` unless it describes so many items.
    fn axes(&self, items: usize) -> Option<Vec<Axis>> {
        let Self { shape, permutation } = self;
        let product = shape.iter().try_fold(1usize, |product, &side| product.checked_mul(side))?;
        let order = permutation.clone().unwrap_or_else(|| (0..shape.len()).collect());
        let is_order =
            order.len() == shape.len() && (0..shape.len()).all(|axis| order.contains(&axis));
        if product != items || items == 0 || shape.len() > 64 || !is_order {
            return None;
        }
        let axis = |&axis: &usize| Axis {
            length: shape[axis],
            stride: shape[axis + 1..].iter().product(),
        };
        Some(order.iter().map(axis).collect())
    }
}

/// Spells each tensor as lists in lists.
fn tensors<'a>(array: &'a dyn Array, field: &Field) -> Result<Speller<'a>, Flaw> {
    let misfit = || Flaw::from("its tensors do not have the shape that it states");
    let lists = array.as_fixed_size_list_opt().ok_or_else(misfit)?;
    let tensor =
        serde_json::from_str::<Tensor>(field.extension_type_metadata().unwrap_or_default());
    let axes = tensor.ok().and_then(|tensor| tensor.axes(lists.value_length() as usize));
    let mut axes = axes.ok_or_else(misfit)?;
    // A board may be stored as a picture of one channel.
    while axes.len() > 2
        && let Some(single) = axes.iter().position(|axis| axis.length == 1)
    {
        axes.remove(single);
    }
    let spell = speller(lists.values(), None)?;
    Ok(Box::new(move |row, out| {
        nest(&spell, &axes, lists.value_offset_at(row), out);
        Form::Json
    }))
}

fn nest(spell: &Speller<'_>, axes: &[Axis], first: usize, out: &mut Vec<u8>) {
    let [axis, inner @ ..] = axes else { return json(spell, first, out) };
    enclose(*b"[]", 0..axis.length, out, |step, out| {
        nest(spell, inner, first + step * axis.stride, out)
    });
}
