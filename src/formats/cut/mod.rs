//! Finds where each record starts and ends, and on which line, without parsing it.

mod lines;
mod values;

use fearless_simd::{Level, dispatch};

pub const MAX_RECORD: usize = 16 << 20;
/// Bytes of no meaning that must follow the data, so that vector loads can run past its end.
pub const PADDING: usize = 128;
/// How far a scanner may look past the byte that it is at.
const LOOKAHEAD: usize = 16;

/// How records are told apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Framing {
    /// A record a line.
    Lines,
    /// A record a line, except that quoted cells may hold line breaks.
    Rows {
        delimiter: u8,
        /// Then `""` is a record: it is how CSV writers tell an empty cell from an empty line.
        is_one_column: bool,
    },
    /// The elements of top-level JSON arrays.
    Elements,
    /// Top-level JSON values, which may span lines.
    Values,
}

/// One record's place in a buffer, without its line ending.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
    pub line: u64,
}

impl Span {
    /// Whether the record was past [`MAX_RECORD`]. Its bytes are not kept.
    pub fn is_too_long(self) -> bool {
        self.start == self.end
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// The next record's start can no longer be told.
#[derive(Debug, PartialEq, Eq)]
pub struct Lost {
    pub line: u64,
    pub cause: String,
}

/// Where a scan stands. Offsets are into the caller's current buffer.
#[derive(Clone, Copy)]
struct Cursor {
    /// The next byte to scan.
    at: usize,
    line: u64,
    /// The start of the record under way, and its line.
    start: usize,
    start_line: u64,
    /// Bytes of that record have been let go.
    too_long: bool,
}

impl Cursor {
    #[inline(always)]
    fn end_record(&mut self, end: usize, spans: &mut Vec<Span>) {
        let kept = !std::mem::take(&mut self.too_long) && end - self.start <= MAX_RECORD;
        let start = if kept { self.start } else { end };
        spans.push(Span { start: start as u32, end: end as u32, line: self.start_line });
    }
}

enum Scanner {
    Lines(lines::Scanner),
    Values(values::Scanner),
}

/// Cuts a stream that arrives in pieces. The cuts do not depend on where the pieces end.
pub struct Cutter {
    level: Level,
    cursor: Cursor,
    scanner: Scanner,
}

impl Cutter {
    pub fn new(framing: Framing, first_line: u64) -> Self {
        let scanner = match framing {
            Framing::Lines => Scanner::Lines(lines::Scanner::new(None, false)),
            Framing::Rows { delimiter, is_one_column } => {
                Scanner::Lines(lines::Scanner::new(Some(delimiter), is_one_column))
            }
            Framing::Elements | Framing::Values => {
                Scanner::Values(values::Scanner::new(framing == Framing::Elements))
            }
        };
        let cursor =
            Cursor { at: 0, line: first_line, start: 0, start_line: first_line, too_long: false };
        Self { level: Level::new(), cursor, scanner }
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
        let until = if is_last { len } else { len.saturating_sub(LOOKAHEAD).max(self.cursor.at) };
        let (bytes, cursor) = (&padded[..len], &mut self.cursor);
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

    /// How many leading bytes are no longer needed. The next buffer must start after them.
    pub fn release(&mut self) -> usize {
        let cursor = &mut self.cursor;
        // One byte more may be the CR of its line ending.
        cursor.too_long |= cursor.at - cursor.start > MAX_RECORD + 1;
        // Of a record that is too long, one byte stays: scanners look back that far.
        let released = if cursor.too_long { cursor.at - 1 } else { cursor.start };
        (cursor.start, cursor.at) = (0, cursor.at - released);
        released
    }
}

#[cfg(test)]
mod tests;
