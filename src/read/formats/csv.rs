//! CSV, and plain text with a board on each line. The csv crate splits a row; beside that crate,
//! only this file knows what each quote means.

use std::collections::VecDeque;

use csv::{ByteRecord, ReaderBuilder};

use crate::base::Flaw;
use crate::read::names::MAX_FIELDS;

/// `flags` is what the name of the flag starts with.
pub fn escape_advice(flags: impl std::fmt::Display) -> String {
    format!(r#"if quotes are written \" as by Spark, give {flags}escape '\'"#)
}

/// ```text
/// 5" tile,"a ""b"" \"c"
///  │      │  ││ ││  │ └ Closes
///  Stray  │  └┴─┴┴──┴── Inside
///         Opens
/// ```
#[derive(PartialEq)]
pub enum Quote {
    Opens,
    Inside,
    Closes,
    Stray,
}

/// Follows a text from quote to quote.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Quotes {
    pub delimiter: u8,
    /// What stands before a quote inside a quoted cell, if quotes are not just doubled.
    pub escape: Option<u8>,
    pub is_open: bool,
    /// The next quote is the second of a pair.
    is_doubled: bool,
}

impl Quotes {
    pub fn new(delimiter: u8, escape: Option<u8>) -> Self {
        Self { delimiter, escape, is_open: false, is_doubled: false }
    }

    /// The state in the middle of a quoted cell.
    #[inline(always)]
    pub fn opened(self) -> Self {
        Self { is_open: true, ..self }
    }

    /// Takes the text's next quote, which is at `at`.
    #[inline(always)]
    pub fn visit(&mut self, text: &[u8], at: usize) -> Quote {
        if !self.is_open {
            self.is_open = at == 0 || self.ends_cell(text[at - 1]);
            return if self.is_open { Quote::Opens } else { Quote::Stray };
        }
        let is_escaped = |escape| ends_in_escape(&text[..at], escape);
        if std::mem::take(&mut self.is_doubled) || self.escape.is_some_and(is_escaped) {
            return Quote::Inside;
        }
        self.is_doubled = text.get(at + 1) == Some(&b'"');
        self.is_open = self.is_doubled;
        if self.is_open { Quote::Inside } else { Quote::Closes }
    }

    #[inline(always)]
    pub fn ends_cell(self, byte: u8) -> bool {
        byte == self.delimiter || matches!(byte, b'\n' | b'\r')
    }

    /// Whether the cell goes on after the quote at `at`.
    pub fn is_followed(self, text: &[u8], at: usize) -> bool {
        text.get(at + 1).is_some_and(|&next| !self.ends_cell(next))
    }

    /// The first of `marks` from `from` on that is outside quotes.
    pub fn find(mut self, text: &[u8], from: usize, marks: [u8; 2]) -> Option<usize> {
        let found = memchr::memchr3_iter(b'"', marks[0], marks[1], &text[from..]);
        for at in found.map(|offset| from + offset) {
            if text[at] == b'"' {
                self.visit(text, at);
            } else if !self.is_open {
                return Some(at);
            }
        }
        None
    }

    /// A row's cells as they are written, quotes and all.
    pub fn raw_cells(self, row: &[u8]) -> impl Iterator<Item = &[u8]> {
        let mut rest = Some(row);
        std::iter::from_fn(move || {
            let text = rest?;
            let end = self.find(text, 0, [self.delimiter; 2]);
            rest = end.map(|end| &text[end + 1..]);
            Some(&text[..end.unwrap_or(text.len())])
        })
    }
}

/// Escapes pair off, so only an odd run of them escapes what follows.
fn ends_in_escape(text: &[u8], escape: u8) -> bool {
    text.iter().rev().take_while(|&&byte| byte == escape).count() % 2 == 1
}

/// Whether the quotes of `text` make sense with backslashes as escapes, and not without.
pub fn needs_escape(text: &[u8], delimiter: u8) -> bool {
    let closes_early = |escape| {
        let mut quotes = Quotes::new(delimiter, escape);
        memchr::memchr_iter(b'"', text)
            .any(|at| quotes.visit(text, at) == Quote::Closes && quotes.is_followed(text, at))
    };
    memchr::memmem::find(text, b"\\\"").is_some()
        && closes_early(None)
        && !closes_early(Some(b'\\'))
}

/// Splits rows that the cutter has already told apart.
pub struct Splitter {
    quotes: Quotes,
    /// One reader is fed row after row, because building one costs as much as fifty rows.
    reader: ::csv::Reader<VecDeque<u8>>,
    cells: ByteRecord,
}

impl Splitter {
    pub fn new(quotes: Quotes) -> Self {
        let mut builder = ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(quotes.delimiter).escape(quotes.escape);
        // The reader would strip a byte order mark from its first bytes, so those are a blank line.
        let reader = builder.from_reader(VecDeque::from(*b"\n"));
        Self { quotes, reader, cells: ByteRecord::new() }
    }

    pub fn split(&mut self, row: &[u8]) -> Result<&ByteRecord, Flaw> {
        if row.len() > MAX_FIELDS && self.quotes.raw_cells(row).nth(MAX_FIELDS).is_some() {
            return Err(format!("the row has more cells than the limit of {MAX_FIELDS}"));
        }
        self.reader.get_mut().reserve_exact(row.len() + 1);
        self.reader.get_mut().extend(row);
        self.reader.get_mut().push_back(b'\n');
        self.reader.read_byte_record(&mut self.cells).map_err(|error| error.to_string())?;
        Ok(&self.cells)
    }
}
