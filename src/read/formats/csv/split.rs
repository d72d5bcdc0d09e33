//! The general path for a CSV row: the csv crate.

use std::collections::VecDeque;

use csv::{ByteRecord, ReaderBuilder};

use crate::read::names::MAX_FIELDS;
use crate::report::words::Flaw;

/// Splits rows that the cutter has already told apart.
pub struct Splitter {
    delimiter: u8,
    /// One reader is fed row after row, because building one costs as much as fifty rows.
    reader: ::csv::Reader<VecDeque<u8>>,
    cells: ByteRecord,
}

impl Splitter {
    pub fn new(delimiter: u8, escape: Option<u8>) -> Self {
        let mut builder = ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(delimiter).escape(escape);
        // The reader would strip a byte order mark from its first bytes, so those are a blank line.
        let reader = builder.from_reader(VecDeque::from(*b"\n"));
        Self { delimiter, reader, cells: ByteRecord::new() }
    }

    pub fn split(&mut self, row: &[u8]) -> Result<&ByteRecord, Flaw> {
        if row.len() > MAX_FIELDS && raw_cells(row, self.delimiter).nth(MAX_FIELDS).is_some() {
            return Err(format!("the row has more cells than the limit of {MAX_FIELDS}"));
        }
        self.reader.get_mut().reserve_exact(row.len() + 1);
        self.reader.get_mut().extend(row);
        self.reader.get_mut().push_back(b'\n');
        self.reader.read_byte_record(&mut self.cells).map_err(|error| error.to_string())?;
        Ok(&self.cells)
    }
}

/// A row's cells as they are written, quotes and all.
pub fn raw_cells(row: &[u8], delimiter: u8) -> impl Iterator<Item = &[u8]> {
    let mut rest = Some(row);
    std::iter::from_fn(move || {
        let text = rest?;
        let mut after_quotes = 0;
        while text.get(after_quotes) == Some(&b'"') {
            let closing = memchr::memchr(b'"', &text[after_quotes + 1..]);
            after_quotes = closing.map_or(text.len(), |closing| after_quotes + closing + 2);
        }
        let end = memchr::memchr(delimiter, &text[after_quotes..]).map(|end| after_quotes + end);
        rest = end.map(|end| &text[end + 1..]);
        Some(&text[..end.unwrap_or(text.len())])
    })
}
