//! Arrow's values that hold no others. Keys that users have stored spell them so.

use std::fmt::{Debug, Display, LowerExp};
use std::io::Write;

use arrow_array::cast::AsArray;
use arrow_array::timezone::Tz;
use arrow_array::types::*;
use arrow_array::{Array, ArrayAccessor, PrimitiveArray, downcast_integer_array};
use arrow_schema::{DataType, TimeUnit};
use chrono::{Offset, SecondsFormat};

use crate::base::Flaw;
use crate::notation::Form;

/// Appends one row's value, and says how to read it.
pub type Speller<'a> = Box<dyn Fn(usize, &mut Vec<u8>) -> Form + 'a>;

pub fn speller(array: &dyn Array) -> Result<Speller<'_>, Flaw> {
    use TimeUnit::{Microsecond, Millisecond, Nanosecond, Second};
    Ok(downcast_integer_array! {
        array => Box::new(|row, out| integer(array.value(row), out)),
        DataType::Null => Box::new(|_, out| null(out)),
        DataType::Boolean => {
            let array = array.as_boolean();
            Box::new(|row, out| append(array.value(row), Form::Json, out))
        }
        DataType::Float16 => floats::<Float16Type, _>(array, |value| value.to_f32()),
        DataType::Float32 => floats::<Float32Type, _>(array, |value| value),
        DataType::Float64 => floats::<Float64Type, _>(array, |value| value),
        DataType::Decimal32(..) => decimals::<Decimal32Type>(array),
        DataType::Decimal64(..) => decimals::<Decimal64Type>(array),
        DataType::Decimal128(..) => decimals::<Decimal128Type>(array),
        DataType::Decimal256(..) => decimals::<Decimal256Type>(array),
        DataType::Utf8 => strings(array.as_string::<i32>()),
        DataType::LargeUtf8 => strings(array.as_string::<i64>()),
        DataType::Utf8View => strings(array.as_string_view()),
        DataType::Binary => bytes(array.as_binary::<i32>()),
        DataType::LargeBinary => bytes(array.as_binary::<i64>()),
        DataType::BinaryView => bytes(array.as_binary_view()),
        DataType::FixedSizeBinary(_) => {
            let array = array.as_fixed_size_binary();
            texts(|row| array.value(row).iter().map(|byte| format!("{byte:02x}")).collect())
        }
        DataType::Timestamp(Second, _) => timestamps::<TimestampSecondType>(array)?,
        DataType::Timestamp(Millisecond, _) => timestamps::<TimestampMillisecondType>(array)?,
        DataType::Timestamp(Microsecond, _) => timestamps::<TimestampMicrosecondType>(array)?,
        DataType::Timestamp(Nanosecond, _) => timestamps::<TimestampNanosecondType>(array)?,
        DataType::Date32 => times::<Date32Type>(array, date),
        DataType::Date64 => times::<Date64Type>(array, date_and_time),
        DataType::Time32(Second) => times::<Time32SecondType>(array, time),
        DataType::Time32(_) => times::<Time32MillisecondType>(array, time),
        DataType::Time64(Microsecond) => times::<Time64MicrosecondType>(array, time),
        DataType::Time64(_) => times::<Time64NanosecondType>(array, time),
        DataType::Duration(Second) => times::<DurationSecondType>(array, duration),
        DataType::Duration(Millisecond) => times::<DurationMillisecondType>(array, duration),
        DataType::Duration(Microsecond) => times::<DurationMicrosecondType>(array, duration),
        DataType::Duration(Nanosecond) => times::<DurationNanosecondType>(array, duration),
        other => return Err(format!("its type is {other}")),
    })
}

pub fn null(out: &mut Vec<u8>) -> Form {
    append("null", Form::Json, out)
}

fn append(value: impl Display, form: Form, out: &mut Vec<u8>) -> Form {
    // Writing to memory cannot fail.
    let _ = write!(out, "{value}");
    form
}

fn integer(value: impl itoa::Integer, out: &mut Vec<u8>) -> Form {
    let mut digits = itoa::Buffer::new();
    match digits.format(value).as_bytes() {
        // A cell of a board, which needs no call to copy it.
        &[digit] => out.push(digit),
        negative @ [b'-', ..] => return append(negative.escape_ascii(), Form::Json, out),
        digits => out.extend_from_slice(digits),
    }
    Form::Digits
}

fn floats<T: ArrowPrimitiveType, F: Display + LowerExp + 'static>(
    array: &dyn Array,
    widen: fn(T::Native) -> F,
) -> Speller<'_> {
    let array = array.as_primitive::<T>();
    Box::new(move |row, out| float(widen(array.value(row)), out))
}

/// `3.0`, `0.00001`, `1.0e-6` or `1.5e10`; and Python's words for what JSON has no number for.
fn float(value: impl Display + LowerExp, out: &mut Vec<u8>) -> Form {
    let scientific = format!("{value:e}");
    let Some((digits, power)) = scientific.split_once('e') else {
        return append(scientific.replace("inf", "Infinity"), Form::Json, out);
    };
    let point = |digits: &str| if digits.contains('.') { "" } else { ".0" };
    if power.parse().is_ok_and(|power: i32| (-5..=9).contains(&power)) {
        let digits = value.to_string();
        append(format_args!("{digits}{}", point(&digits)), Form::Json, out)
    } else {
        append(format_args!("{digits}{}e{power}", point(digits)), Form::Json, out)
    }
}

fn decimals<T: DecimalType>(array: &dyn Array) -> Speller<'_> {
    let array = array.as_primitive::<T>();
    Box::new(|row, out| {
        let text = array.value_as_string(row);
        let is_digits = text.bytes().all(|byte| byte.is_ascii_digit());
        append(text, if is_digits { Form::Digits } else { Form::Json }, out)
    })
}

fn strings<'a>(array: impl ArrayAccessor<Item = &'a str> + 'a) -> Speller<'a> {
    Box::new(move |row, out| {
        out.extend_from_slice(array.value(row).as_bytes());
        Form::Text
    })
}

/// Some writers do not mark their strings, and a board in hexadecimal would be another board.
fn bytes<'a>(array: impl ArrayAccessor<Item = &'a [u8]> + 'a) -> Speller<'a> {
    Box::new(move |row, out| match str::from_utf8(array.value(row)) {
        Ok(text) => append(text, Form::Text, out),
        Err(_) => append(array.value(row).escape_ascii(), Form::Text, out),
    })
}

fn texts<'a>(text_of: impl Fn(usize) -> String + 'a) -> Speller<'a> {
    Box::new(move |row, out| append(text_of(row), Form::Text, out))
}

/// A value that the calendar does not reach stays its number.
fn times<'a, T: ArrowTemporalType>(
    array: &'a dyn Array,
    text_of: impl Fn(&PrimitiveArray<T>, usize) -> Option<String> + 'a,
) -> Speller<'a> {
    let array = array.as_primitive::<T>();
    texts(move |row| text_of(array, row).unwrap_or_else(|| iso(array.value(row))))
}

/// chrono's debug form is ISO 8601.
fn iso(value: impl Debug) -> String {
    format!("{value:?}")
}

fn date(array: &PrimitiveArray<Date32Type>, row: usize) -> Option<String> {
    array.value_as_date(row).map(iso)
}

fn date_and_time<T: ArrowTemporalType<Native = i64>>(
    array: &PrimitiveArray<T>,
    row: usize,
) -> Option<String> {
    array.value_as_datetime(row).map(iso)
}

fn time<T: ArrowTemporalType>(array: &PrimitiveArray<T>, row: usize) -> Option<String>
where
    i64: From<T::Native>,
{
    array.value_as_time(row).map(iso)
}

fn duration<T: ArrowTemporalType<Native = i64>>(
    array: &PrimitiveArray<T>,
    row: usize,
) -> Option<String> {
    array.value_as_duration(row).map(|duration| duration.to_string())
}

fn timestamps<T: ArrowTimestampType>(array: &dyn Array) -> Result<Speller<'_>, Flaw> {
    let Some(zone) = array.as_primitive::<T>().timezone() else {
        return Ok(times::<T>(array, date_and_time));
    };
    let zone: Tz = zone.parse().map_err(|cause| format!("{cause}"))?;
    Ok(times::<T>(array, move |array, row| {
        let local = array.value_as_datetime_with_tz(row, zone)?.fixed_offset();
        // RFC 3339 has no seconds in an offset, which old local times have.
        let has_seconds = local.offset().fix().local_minus_utc() % 60 != 0;
        let shown = if has_seconds { local.to_utc().fixed_offset() } else { local };
        Some(shown.to_rfc3339_opts(SecondsFormat::AutoSi, true))
    }))
}
