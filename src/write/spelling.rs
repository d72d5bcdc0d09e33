//! How the text formats spell a value, and how they keep a spreadsheet from running it.

use std::borrow::Cow;

use crate::notation::{Form, Value, append_strict_json};

/// Whether `text` needs no thought in any format: it is never quoted, escaped or taken for a formula.
#[inline(always)]
pub fn is_plain(text: &[u8]) -> bool {
    let is_special = |byte| (byte < b' ') | (byte == b'"') | (byte == b'\\');
    !has_any(text, |byte| is_special(byte) | (byte == b',') | (byte == b';'))
        && !starts_formula(text)
}

/// Looks at every byte of a stretch, which lets the compiler take many at once.
#[inline(always)]
fn has_any(text: &[u8], is_such: impl Fn(u8) -> bool) -> bool {
    text.chunks(64).any(|some| some.iter().fold(0, |any, &byte| any | u8::from(is_such(byte))) != 0)
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Spelling {
    /// An object a line.
    #[default]
    Json,
    /// Cells under a header, quoted as CSV's are.
    Cells { delimiter: u8, guards_formulas: bool },
}

impl Spelling {
    /// What goes before the value of a column.
    pub fn lead(self, column: usize, name: &str) -> Vec<u8> {
        let key = serde_json::Value::from(name);
        match (self, column) {
            (Self::Json, 0) => format!("{{{key}:").into(),
            (Self::Json, _) => format!(",{key}:").into(),
            (Self::Cells { .. }, 0) => Vec::new(),
            (Self::Cells { delimiter, .. }, _) => vec![delimiter],
        }
    }

    /// JSON keeps a value's type, unless `as_text`.
    pub fn append(self, value: Value<'_>, as_text: bool, out: &mut Vec<u8>) {
        match self {
            Self::Json if as_text => append_string(value, out),
            Self::Json => append_json(value, out),
            Self::Cells { delimiter, guards_formulas } => {
                append_cell(&value.text(), delimiter, guards_formulas, out);
            }
        }
    }
}

fn append_json(value: Value<'_>, out: &mut Vec<u8>) {
    match value.form {
        Form::Absent => out.extend_from_slice(b"null"),
        Form::Json if !value.is_text() => append_strict_json(out, value.bytes),
        _ => append_string(value, out),
    }
}

fn append_string(value: Value<'_>, out: &mut Vec<u8>) {
    let text = if value.is_null() { Cow::Borrowed("") } else { value.text() };
    // Writing a string to memory cannot fail.
    let _ = serde_json::to_writer(out, &text);
}

fn append_cell(text: &str, delimiter: u8, guards_formulas: bool, out: &mut Vec<u8>) {
    // In many countries a spreadsheet splits a CSV file at semicolons, and would run what follows one.
    let splits = |byte| (byte == delimiter) | (byte == b';') & (delimiter == b',');
    let needs_quotes = |byte| (byte == b'"') | (byte == b'\n') | (byte == b'\r') | splits(byte);
    let is_quoted = has_any(text.as_bytes(), needs_quotes);
    if is_quoted {
        out.push(b'"');
    }
    if guards_formulas && is_formula(text) {
        out.push(b'\'');
    }
    // A piece ends with a quote, and the next starts with the same one, which doubles it.
    let mut start = 0;
    for quote in memchr::memchr_iter(b'"', text.as_bytes()) {
        out.extend_from_slice(&text.as_bytes()[start..=quote]);
        start = quote;
    }
    out.extend_from_slice(&text.as_bytes()[start..]);
    if is_quoted {
        out.push(b'"');
    }
}

#[inline(always)]
pub fn starts_formula(text: &[u8]) -> bool {
    matches!(text, [b'=' | b'+' | b'-' | b'@' | b'\t' | b'\r' | b'\n' | b' ', ..])
}

/// Whether a spreadsheet would run `text`. Some skip leading spaces first.
pub fn is_formula(text: &str) -> bool {
    let text = text.trim_start_matches(' ');
    let is_number =
        || text.parse::<f64>().is_ok() && text.ends_with(|c: char| c.is_ascii_digit() || c == '.');
    starts_formula(text.as_bytes()) && !is_number()
}

/// `text` without the guard that a CSV output puts before a formula.
pub fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(text)
}
