//! The values whose meaning is in their field's metadata: UUIDs and tensors.

use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_schema::Field;
use serde::Deserialize;

use super::{Speller, enclose, json};
use crate::notation::value::Form;
use crate::report::words::Flaw;

/// For the rows that are not null. `None` for any other field.
pub fn speller<'a>(array: &'a dyn Array, field: &Field) -> Result<Option<Speller<'a>>, Flaw> {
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
    let spell = super::speller(lists.values(), None)?;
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
