//! One field of a record, still in the input's own bytes, and the types that a column of such
//! values can have.

use std::borrow::Cow;
use std::ops::Range;

use crate::base::{excerpt, whole_number};

/// How a value's bytes are to be read.
// A whole word, so that an `Extent` has no padding: copying padding stalls the processor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u32)]
pub enum Form {
    /// The record has no such field.
    #[default]
    Absent,
    /// The text itself: a CSV cell, or the inside of a JSON string without escapes.
    Text,
    /// The inside of a quoted CSV cell whose quotes are still doubled.
    Doubled,
    /// A JSON number of digits alone, which is safe to write anywhere.
    Digits,
    /// Any other JSON, or Python's `NaN` and `Infinity`.
    Json,
}

/// Where a value lies in a buffer.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    pub start: u32,
    pub end: u32,
    pub form: Form,
}

impl Extent {
    #[inline(always)]
    pub fn new(range: Range<usize>, form: Form) -> Self {
        Self { start: range.start as u32, end: range.end as u32, form }
    }

    /// The JSON value at `range`.
    pub fn of_json(buffer: &[u8], range: Range<usize>) -> Self {
        match &buffer[range.clone()] {
            [b'"', inside @ .., b'"'] if !inside.contains(&b'\\') => {
                Self::new(range.start + 1..range.end - 1, Form::Text)
            }
            raw if raw.iter().all(u8::is_ascii_digit) => Self::new(range, Form::Digits),
            _ => Self::new(range, Form::Json),
        }
    }

    /// Drops the spaces at both ends.
    pub fn trim(&mut self, buffer: &[u8]) {
        let bytes = self.value(buffer).bytes;
        self.start += (bytes.len() - bytes.trim_ascii_start().len()) as u32;
        self.end = self.start + bytes.trim_ascii().len() as u32;
    }

    #[inline(always)]
    pub fn value(self, buffer: &[u8]) -> Value<'_> {
        Value { bytes: &buffer[self.start as usize..self.end as usize], form: self.form }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Value<'a> {
    pub bytes: &'a [u8],
    pub form: Form,
}

impl<'a> Value<'a> {
    pub fn of_text(text: &'a str) -> Self {
        Self { bytes: text.as_bytes(), form: Form::Text }
    }

    /// Absent, or JSON's and Python's ways of saying so.
    #[inline(always)]
    pub fn is_null(self) -> bool {
        self.form == Form::Absent
            || self.form == Form::Json && matches!(self.bytes, b"null" | b"NaN")
    }

    #[inline(always)]
    pub fn is_string(self) -> bool {
        matches!(self.form, Form::Text | Form::Doubled)
            || self.form == Form::Json && self.bytes.starts_with(b"\"")
    }

    /// Whether it is a string of whole characters. Half a surrogate pair is none.
    pub fn is_text(self) -> bool {
        match self.form {
            Form::Json => self.is_string() && serde_json::from_slice::<String>(self.bytes).is_ok(),
            _ => self.is_string(),
        }
    }

    pub fn is_number(self) -> bool {
        !self.is_string() && self.bytes.last().is_some_and(u8::is_ascii_digit)
    }

    pub fn plain_type(self) -> PlainType {
        let integer = str::from_utf8(self.bytes).ok().and_then(|text| text.parse().ok());
        match self.bytes {
            _ if self.is_null() => PlainType::Unknown,
            _ if self.is_string() => PlainType::Text,
            b"true" | b"false" => PlainType::Boolean,
            _ if let Some(integer) = integer => PlainType::of_integer(integer),
            b"Infinity" | b"-Infinity" => PlainType::Float,
            // A float would round a longer whole number.
            _ if self.is_number() && self.bytes.iter().any(|byte| b".eE".contains(byte)) => {
                PlainType::Float
            }
            _ => PlainType::Text,
        }
    }

    /// A string's characters, nothing for null, and the JSON of anything else.
    #[inline(always)]
    pub fn text(self) -> Cow<'a, str> {
        match self.form {
            Form::Absent => "".into(),
            Form::Text | Form::Digits if let Ok(text) = simdutf8::basic::from_utf8(self.bytes) => {
                text.into()
            }
            _ => self.decoded(),
        }
    }

    /// [`Value::text`] for prose, where half a surrogate pair must not hide the rest.
    #[inline(always)]
    pub fn prose(self) -> Cow<'a, str> {
        if self.form == Form::Json && self.is_string() {
            return with_lone_surrogates(self.bytes).map_or_else(|| self.text(), Cow::from);
        }
        self.text()
    }

    fn decoded(self) -> Cow<'a, str> {
        let raw = str::from_utf8(self.bytes)
            .map_or_else(|_| String::from_utf8_lossy(self.bytes), Cow::from);
        match (self.form, self.bytes) {
            (Form::Doubled, _) => raw.replace("\"\"", "\"").into(),
            (Form::Json, b"null") => "".into(),
            // Half a surrogate pair is no character, so it stays spelled as it was.
            (Form::Json, [b'"', .., b'"']) => serde_json::from_str(&raw)
                .unwrap_or_else(|_| raw[1..raw.len() - 1].to_owned())
                .into(),
            _ => raw,
        }
    }

    /// The value as a count (`3`, `"3"`, `3.0`), or `None` when it is null or blank.
    /// The error is the text that is not a count.
    pub fn count(self) -> Result<Option<usize>, String> {
        let text = self.text();
        if self.is_null() || text.trim().is_empty() {
            return Ok(None);
        }
        let count = whole_number(&text).and_then(|n| usize::try_from(n).ok());
        count.map(Some).ok_or_else(|| excerpt(text.as_bytes()))
    }
}

/// A JSON string's characters, with U+FFFD for what is none.
fn with_lone_surrogates(json: &[u8]) -> Option<String> {
    struct Lossy;

    impl serde::de::Visitor<'_> for Lossy {
        type Value = String;

        fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("a string")
        }

        fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
            Ok(String::from_utf8_lossy(bytes).into())
        }
    }

    serde::Deserializer::deserialize_bytes(&mut serde_json::Deserializer::from_slice(json), Lossy)
        .ok()
}

pub use stored::*;

#[cfg(feature = "parquet")]
mod stored {
    /// A field with no name. Its metadata may hold part of its meaning.
    pub type StoredType = arrow_schema::Field;
    pub type StoredColumn = arrow_array::ArrayRef;
}

#[cfg(not(feature = "parquet"))]
mod stored {
    #[derive(Clone, Debug, PartialEq)]
    pub enum StoredType {}
    pub enum StoredColumn {}
}

/// The ids, and then each kept field, as an input stores them.
#[derive(Default)]
pub struct StoredColumns<'a> {
    pub columns: &'a [Option<StoredColumn>],
    /// The rows of them that are meant.
    pub rows: std::ops::Range<usize>,
}

/// What a value can be in any format.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum PlainType {
    /// No value has been seen.
    #[default]
    Unknown,
    Integer,
    /// A whole number that a float would round.
    LongInteger,
    Float,
    Boolean,
    /// Any value can be this, if need be as its JSON.
    Text,
    Moves,
}

impl PlainType {
    pub fn of_integer(number: i64) -> Self {
        if number.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS {
            Self::Integer
        } else {
            Self::LongInteger
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ColumnType {
    pub plain: PlainType,
    /// The column's exact type, if every input that has the column stores it so.
    pub stored: Option<StoredType>,
}

impl From<PlainType> for ColumnType {
    fn from(plain: PlainType) -> Self {
        Self { plain, stored: None }
    }
}

impl ColumnType {
    /// Makes it wide enough for values of `other` too.
    pub fn widen(&mut self, other: &Self) {
        use PlainType::{Float, Integer, LongInteger, Text, Unknown};
        if other.plain == Unknown {
            return;
        }
        if self.plain == Unknown {
            return self.clone_from(other);
        }
        self.plain = match (self.plain, other.plain) {
            (ours, theirs) if ours == theirs => ours,
            (Integer, Float) | (Float, Integer) => Float,
            (Integer, LongInteger) | (LongInteger, Integer) => LongInteger,
            _ => Text,
        };
        if self.stored != other.stored {
            self.stored = None;
        }
    }
}
