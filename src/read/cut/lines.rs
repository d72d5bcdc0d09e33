//! Cuts JSONL and CSV, by visiting only the line breaks and the quotes.

use fearless_simd::{prelude::*, u8x64};

use super::chunk::{LOOKAHEAD, Lost, ScanPosition, Span};
use crate::base::live_lanes;
use crate::read::formats::csv::{Quote, Quotes};

/// DOS tools end a file with this.
const END_OF_FILE: u8 = 0x1A;

/// The bytes whose marks are listed before any is visited.
const STRETCH: usize = 2048;
const LONG_RECORD: usize = 1024;

#[derive(Clone, Copy)]
pub struct LineScanner {
    /// `None` for JSONL, where they mean nothing.
    quotes: Option<Quotes>,
    is_one_column: bool,
    /// The line of the quote that opened last.
    opened_on: u64,
}

impl LineScanner {
    pub fn new(quotes: Option<Quotes>, is_one_column: bool) -> Self {
        Self { quotes, is_one_column, opened_on: 0 }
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
        let quote = if self.quotes.is_some() { b'"' } else { b'\n' };
        let mut offsets = [0u32; STRETCH + 4];
        while here.at < until {
            // In a long record, line breaks and quotes are rare, and a plain search gets to the next one sooner.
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
            if !self.is_in_quotes() {
                self.end_row(bytes, at, cursor, spans);
                cursor.start = at + 1;
                cursor.start_line = cursor.line;
            }
        } else if let Some(quotes) = &mut self.quotes {
            match quotes.visit(bytes, at) {
                Quote::Opens => self.opened_on = cursor.line,
                Quote::Closes
                    if self.opened_on != cursor.line && goes_on(*quotes, &bytes[at + 1..]) =>
                {
                    return Err(self.never_closes(Some(cursor.line), &bytes[cursor.start..=at]));
                }
                _ => {}
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn is_in_quotes(self) -> bool {
        self.quotes.is_some_and(|quotes| quotes.is_open)
    }

    #[inline(always)]
    fn end_row(self, bytes: &[u8], end: usize, cursor: &mut ScanPosition, spans: &mut Vec<Span>) {
        let end = end - usize::from(end > cursor.start && bytes[end - 1] == b'\r');
        let is_filler = |&byte: &u8| {
            matches!(byte, b' ' | b'\t' | END_OF_FILE)
                || self.quotes.is_some_and(|quotes| {
                    byte == quotes.delimiter || byte == b'"' && !self.is_one_column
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
        if self.is_in_quotes() {
            return Err(self.never_closes(None, &bytes[cursor.start..]));
        }
        self.end_row(bytes, bytes.len(), cursor, spans);
        Ok(())
    }

    /// A quote that was left open has swallowed the rows up to the next one, which it `met`.
    #[cold]
    fn never_closes(self, met: Option<u64>, record: &[u8]) -> Lost {
        let opened = self.opened_on;
        let mut cause = format!("the quote opened on line {opened} never closes");
        if let Some(met) = met {
            cause += &format!(": the next one, on line {met}, does not end a cell");
        }
        let has_escape = self.quotes.is_some_and(|quotes| quotes.escape.is_some());
        let may_need_escape = !has_escape && memchr::memmem::find(record, b"\\\"").is_some();
        Lost { may_need_escape, ..Lost::at(opened, cause) }
    }
}

/// Whether more than spaces stands between a closing quote and the end of its cell.
fn goes_on(quotes: Quotes, after_quote: &[u8]) -> bool {
    let mut near = after_quote.iter().take(LOOKAHEAD);
    let next = near.find(|&&byte| byte != b' ' || byte == quotes.delimiter);
    next.is_some_and(|&byte| !quotes.ends_cell(byte))
}
