//! Cuts JSON that is not a record a line, by following its strings and brackets.

use fearless_simd::{prelude::*, u8x64};

use super::chunk::{Lost, ScanPosition, Span};
use crate::notation::Nesting;

#[derive(Clone, Copy)]
pub struct ValueScanner {
    /// Records are the elements of top-level arrays, not the top-level values themselves.
    elements: bool,
    /// The line on which the open top-level array began.
    open_array: Option<u64>,
    in_record: bool,
    /// Within the record.
    nesting: Nesting,
}

impl ValueScanner {
    pub fn new(elements: bool) -> Self {
        Self { elements, open_array: None, in_record: false, nesting: Nesting::default() }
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
        let mut scanner = *self;
        let mut here = *cursor;
        let bytes = &padded[..len];
        while here.at < until {
            let block = u8x64::from_slice(simd, &padded[here.at..here.at + 64]);
            here.at += scanner.nesting.skip(block, until - here.at);
            if here.at == until {
                break;
            }
            scanner.step(bytes, &mut here, spans)?;
            here.at += 1;
        }
        if !scanner.in_record {
            here.start = here.at;
        }
        *self = scanner;
        *cursor = here;
        Ok(())
    }

    #[inline(always)]
    fn step(
        &mut self,
        bytes: &[u8],
        cursor: &mut ScanPosition,
        spans: &mut Vec<Span>,
    ) -> Result<(), Lost> {
        let at = cursor.at;
        let byte = bytes[cursor.at];
        if matches!(byte, b'\n' | b'\r') {
            if self.nesting.in_string {
                return Err(Lost::at(cursor.line, "a JSON string never closes"));
            }
            cursor.line += u64::from(byte == b'\n' || bytes.get(at + 1) != Some(&b'\n'));
        }
        if self.nesting.in_string {
            self.nesting.step(byte);
            return Ok(());
        }
        let is_gap = byte.is_ascii_whitespace() || byte == b',';
        if self.nesting.depth == 0 && self.in_record && (is_gap || byte == b']') {
            self.in_record = false;
            cursor.end_record(at, spans);
        }
        if !self.in_record {
            match (byte, self.open_array) {
                _ if is_gap => {}
                (b'[', None) if self.elements => self.open_array = Some(cursor.line),
                (b']', Some(_)) => self.open_array = None,
                (_, None) if self.elements => {
                    return Err(Lost::at(cursor.line, "text stands outside the JSON array"));
                }
                _ => {
                    self.in_record = true;
                    cursor.start = at;
                    cursor.start_line = cursor.line;
                }
            }
        }
        if self.in_record {
            self.nesting.step(byte);
            if matches!(byte, b']' | b'}') && self.nesting.depth == 0 {
                self.in_record = false;
                cursor.end_record(at + 1, spans);
            }
        }
        Ok(())
    }

    pub fn finish(
        self,
        bytes: &[u8],
        cursor: &mut ScanPosition,
        spans: &mut Vec<Span>,
    ) -> Result<(), Lost> {
        if self.nesting.is_open() {
            return Err(Lost::at(
                cursor.start_line,
                "the JSON record that starts here never closes",
            ));
        }
        if let Some(line) = self.open_array {
            return Err(Lost::at(line, "the JSON array that starts here never closes"));
        }
        if self.in_record {
            cursor.end_record(bytes.len(), spans);
        }
        Ok(())
    }
}
