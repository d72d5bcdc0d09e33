//! The general path for a CSV row: the csv crate.

use std::collections::VecDeque;

use csv::{ByteRecord, ReaderBuilder};

use super::quotes::Quotes;
use crate::read::names::MAX_FIELDS;
use crate::report::words::Flaw;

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
