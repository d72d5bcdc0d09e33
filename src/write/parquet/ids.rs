//! Ids in the type that their input stores, where some are the numbers of records that had none.

use std::str::FromStr;
use std::sync::Arc;

use arrow_array::types::*;
use arrow_array::{ArrayRef, BinaryArray, PrimitiveArray, StringArray, downcast_integer};
use arrow_schema::DataType;

use crate::report::words::Flaw;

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
