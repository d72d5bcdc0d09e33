//! Cuts a stream that arrives in pieces.

use fearless_simd::Level;

use super::lines::LineScanner;
use super::span::{Framing, LOOKAHEAD, Lost, MAX_RECORD, PADDING, ScanPosition, Span};
use super::values::ValueScanner;
use crate::vector::dispatch::dispatch;

enum Scanner {
    Lines(LineScanner),
    Values(ValueScanner),
}

/// Cuts a stream that arrives in pieces. The cuts do not depend on where the pieces end.
pub struct Cutter {
    pub level: Level,
    cursor: ScanPosition,
    scanner: Scanner,
}

impl Cutter {
    pub fn new(framing: Framing, first_line: u64) -> Self {
        let scanner = match framing {
            Framing::Lines => Scanner::Lines(LineScanner::new(None, false)),
            Framing::Rows { is_one_column, .. } => {
                Scanner::Lines(LineScanner::new(framing.quotes(), is_one_column))
            }
            Framing::Elements => Scanner::Values(ValueScanner::new(true)),
            Framing::Values => Scanner::Values(ValueScanner::new(false)),
        };
        let cursor = ScanPosition {
            at: 0,
            line: first_line,
            start: 0,
            start_line: first_line,
            too_long: false,
        };
        Self { level: Level::new(), cursor, scanner }
    }

    /// Sets the cutter for a stream that starts after so many bytes of the buffer.
    pub fn after(self, bytes: usize) -> Self {
        Self { cursor: ScanPosition { at: bytes, start: bytes, ..self.cursor }, ..self }
    }

    /// Scans on through `padded[..len]`, and adds the records that end there. Blank ones are
    /// left out. `is_last` says that the stream ends at `len`.
    pub fn cut(
        &mut self,
        padded: &[u8],
        len: usize,
        is_last: bool,
        spans: &mut Vec<Span>,
    ) -> Result<(), Lost> {
        debug_assert!(padded.len() >= len + PADDING, "vector loads run past the data");
        // No scanner looks past a line's end, so a whole line need not wait for what follows it.
        let mut until = if is_last { len } else { len.saturating_sub(LOOKAHEAD) };
        until += memchr::memrchr(b'\n', &padded[until..len]).map_or(0, |end| end + 1);
        until = until.max(self.cursor.at);
        let bytes = &padded[..len];
        let cursor = &mut self.cursor;
        match &mut self.scanner {
            Scanner::Lines(scanner) => {
                dispatch!(self.level, simd => scanner.scan(simd, padded, len, until, cursor, spans))?;
                if is_last { scanner.finish(bytes, cursor, spans) } else { Ok(()) }
            }
            Scanner::Values(scanner) => {
                dispatch!(self.level, simd => scanner.scan(simd, padded, len, until, cursor, spans))?;
                if is_last { scanner.finish(bytes, cursor, spans) } else { Ok(()) }
            }
        }
    }

    /// The line on which the record under way starts, unless some of its bytes have been let go.
    pub fn start_line(&self) -> Option<u64> {
        (!self.cursor.too_long).then_some(self.cursor.start_line)
    }

    /// How many leading bytes are no longer needed. The next buffer must start after them.
    pub fn release(&mut self) -> usize {
        let cursor = &mut self.cursor;
        // One byte more may be the CR of its line ending.
        cursor.too_long |= cursor.at - cursor.start > MAX_RECORD + 1;
        // Of a record that is too long, one byte stays: scanners look back that far.
        let released = if cursor.too_long { cursor.at - 1 } else { cursor.start };
        cursor.start = 0;
        cursor.at -= released;
        released
    }
}
