//! Cuts JSONL and CSV, by visiting only the line breaks and the quotes.

use fearless_simd::{prelude::*, u8x64};

use super::span::{LOOKAHEAD, Lost, ScanPosition, Span};
use crate::read::formats::csv::quotes::ESCAPE_ADVICE;
use crate::vector::bits::live_lanes;

/// DOS tools end a file with this.
const END_OF_FILE: u8 = 0x1A;

/// The bytes whose marks are listed before any is visited.
const STRETCH: usize = 2048;
const LONG_RECORD: usize = 1024;

#[derive(Clone, Copy)]
pub struct LineScanner {
    /// Without one, quotes mean nothing.
    delimiter: Option<u8>,
    is_one_column: bool,
    escape: Option<u8>,
    /// The line of the quote that is open.
    open_quote: Option<u64>,
    /// The next quote is the second of a doubled pair.
    doubled: bool,
}

impl LineScanner {
    pub fn new(delimiter: Option<u8>, is_one_column: bool, escape: Option<u8>) -> Self {
        Self { delimiter, is_one_column, escape, open_quote: None, doubled: false }
    }

    #[inline(always)]
    pub fn scan<S: Simd>(
        &mut self,
        simd: S,
        padded: &[u8],
        len: usize,
        until: usize,
        cursor: &mut ScanPosition,
        spans: &mut Vec<Span>,
    ) -> Result<(), Lost> {
        // Local copies stay in registers.
        let mut scanner = *self;
        let mut here = *cursor;
        let bytes = &padded[..len];
        let quote = if self.delimiter.is_some() { b'"' } else { b'\n' };
        let mut offsets = [0u32; STRETCH + 4];
        while here.at < until {
            // In a long record marks are rare, and a plain search gets to the next one sooner.
            if here.at - here.start > LONG_RECORD {
                let rest = &bytes[here.at..until];
                here.at += memchr::memchr3(b'\n', b'\r', quote, rest).unwrap_or(rest.len());
            }
            let base = here.at;
            let end = until.min(here.at + STRETCH);
            let mut found = 0;
            for block in (base..end).step_by(64) {
                let block_bytes = u8x64::from_slice(simd, &padded[block..block + 64]);
                // A CRLF is marked once, at its LF.
                let next_bytes = u8x64::from_slice(simd, &padded[block + 1..block + 65]);
                let lone_returns = block_bytes.simd_eq(b'\r') & next_bytes.simd_ne(b'\n');
                let marks = block_bytes.simd_eq(b'\n') | block_bytes.simd_eq(quote) | lone_returns;
                let mut marks = marks.to_bitmask() & live_lanes(end - block);
                // Two offsets are written whether they exist or not, which spares a branch that
                // the processor could not predict.
                let mut next = found;
                let count = marks.count_ones() as usize;
                loop {
                    for offset in &mut offsets[next..next + 2] {
                        *offset = (block as u32).wrapping_add(marks.trailing_zeros());
                        marks &= marks.wrapping_sub(1);
                    }
                    next += 2;
                    if marks == 0 {
                        break;
                    }
                }
                found += count;
            }
            for &at in &offsets[..found] {
                scanner.visit(bytes, at as usize, &mut here, spans)?;
            }
            here.at = end;
        }
        *self = scanner;
        *cursor = here;
        Ok(())
    }

    #[inline(always)]
    fn visit(
        &mut self,
        bytes: &[u8],
        at: usize,
        cursor: &mut ScanPosition,
        spans: &mut Vec<Span>,
    ) -> Result<(), Lost> {
        if bytes[at] != b'"' {
            cursor.line += 1;
            if self.open_quote.is_none() {
                self.end_row(bytes, at, cursor, spans);
                cursor.start = at + 1;
                cursor.start_line = cursor.line;
            }
        } else if self.doubled {
            self.doubled = false;
        } else if let Some(opened) = self.open_quote {
            if self.escape.is_some_and(|escape| ends_in_escape(&bytes[cursor.start..at], escape)) {
                return Ok(());
            }
            self.doubled = bytes.get(at + 1) == Some(&b'"');
            if !self.doubled {
                self.open_quote = None;
                if opened != cursor.line && !self.ends_cell(&bytes[at + 1..]) {
                    return Err(self.never_closes(
                        opened,
                        Some(cursor.line),
                        &bytes[cursor.start..=at],
                    ));
                }
            }
        } else if at == cursor.start || Some(bytes[at - 1]) == self.delimiter {
            self.open_quote = Some(cursor.line);
        }
        Ok(())
    }

    fn ends_cell(self, after_quote: &[u8]) -> bool {
        let mut after_spaces = after_quote.iter().take(LOOKAHEAD).copied();
        let next = after_spaces.find(|&byte| byte != b' ' || Some(byte) == self.delimiter);
        next.is_none_or(|byte| matches!(byte, b'\n' | b'\r') || Some(byte) == self.delimiter)
    }

    #[inline(always)]
    fn end_row(self, bytes: &[u8], end: usize, cursor: &mut ScanPosition, spans: &mut Vec<Span>) {
        let end = end - usize::from(end > cursor.start && bytes[end - 1] == b'\r');
        let is_filler = |&byte: &u8| {
            matches!(byte, b' ' | b'\t' | END_OF_FILE)
                || self.delimiter.is_some_and(|delimiter| {
                    byte == delimiter || byte == b'"' && !self.is_one_column
                })
        };
        if cursor.too_long || !bytes[cursor.start..end].iter().all(is_filler) {
            cursor.end_record(end, spans);
        }
    }

    pub fn finish(
        self,
        bytes: &[u8],
        cursor: &mut ScanPosition,
        spans: &mut Vec<Span>,
    ) -> Result<(), Lost> {
        if let Some(line) = self.open_quote {
            return Err(self.never_closes(line, None, &bytes[cursor.start..]));
        }
        self.end_row(bytes, bytes.len(), cursor, spans);
        Ok(())
    }

    /// A quote that was left open has swallowed the rows up to the next one, which it `met`.
    #[cold]
    fn never_closes(self, opened: u64, met: Option<u64>, record: &[u8]) -> Lost {
        let mut cause = format!("the quote opened on line {opened} never closes");
        if let Some(met) = met {
            cause += &format!(": the next one, on line {met}, does not end a cell");
        }
        if self.escape.is_none() && memchr::memmem::find(record, b"\\\"").is_some() {
            cause = format!("{cause}; {ESCAPE_ADVICE}");
        }
        Lost { line: opened, cause }
    }
}

/// Escapes pair off, so only an odd run of them escapes what follows.
fn ends_in_escape(text: &[u8], escape: u8) -> bool {
    text.iter().rev().take_while(|&&byte| byte == escape).count() % 2 == 1
}
