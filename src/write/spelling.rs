//! How the text formats spell a value, and how they keep a spreadsheet from running it.

use std::borrow::Cow;

use crate::notation::{Form, Value, append_strict_json};

/// Bytes that need no thought in any format: never quoted, escaped or taken for a formula.
static IS_PLAIN: [bool; 256] = {
    let mut table = [true; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = !matches!(byte as u8, 0..0x20 | b'"' | b'\\' | b',' | b';');
        byte += 1;
    }
    table
};

#[inline(always)]
pub fn is_plain(text: &[u8]) -> bool {
    let has_plain_bytes =
        text.iter().fold(true, |plain, &byte| plain & IS_PLAIN[usize::from(byte)]);
    has_plain_bytes && !starts_formula(text)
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
    let splits = |byte| byte == delimiter || byte == b';' && delimiter == b',';
    let is_quoted = text.bytes().any(|byte| matches!(byte, b'"' | b'\n' | b'\r') || splits(byte));
    if is_quoted {
        out.push(b'"');
    }
    if guards_formulas && is_formula(text) {
        out.push(b'\'');
    }
    for piece in text.split_inclusive('"') {
        out.extend_from_slice(piece.as_bytes());
        if piece.ends_with('"') {
            out.push(b'"');
        }
    }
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
