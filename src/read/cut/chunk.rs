//! A chunk of text that holds whole records, their places in it, and the state that every scanner
//! shares.

use std::fmt::Display;
use std::sync::mpsc::Sender;

use crate::base::{Flaw, Recycler, locked};
use crate::notation::StoredColumn;
use crate::read::formats::csv::Quotes;

pub const MAX_RECORD: usize = 16 << 20;
/// Bytes of no meaning that must follow the data, so that vector loads can run past its end.
pub const PADDING: usize = 128;
/// How far a scanner may look past the byte that it is at.
pub const LOOKAHEAD: usize = 16;

/// This byte is put after a last row that was cut short. No UTF-8 has this byte, so the fast path declines the row.
pub const CUT_SHORT: u8 = 0xFE;

/// How records are told apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Framing {
    /// A record a line.
    #[default]
    Lines,
    /// A record a line, except that quoted cells may hold line breaks.
    Rows {
        delimiter: u8,
        /// Then `""` is a record: it is how CSV writers tell an empty cell from an empty line.
        is_one_column: bool,
        /// What stands before a quote inside a quoted cell, if quotes are not just doubled.
        escape: Option<u8>,
    },
    /// The elements of top-level JSON arrays.
    Elements,
    /// Top-level JSON values, which may span lines.
    Values,
}

impl Framing {
    pub fn quotes(self) -> Option<Quotes> {
        let Self::Rows { delimiter, escape, .. } = self else { return None };
        Some(Quotes::new(delimiter, escape))
    }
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

/// The start of a record.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    pub offset: u64,
    pub line: u64,
}

/// Why an input cannot be read on, and from which line, if one is to blame.
#[derive(Debug, PartialEq, Eq)]
pub struct Lost {
    pub line: Option<u64>,
    pub cause: Flaw,
    /// The flag for escapes would probably mend it.
    pub may_need_escape: bool,
}

impl Lost {
    pub fn at(line: u64, cause: impl Into<Flaw>) -> Self {
        Self { line: Some(line), cause: cause.into(), may_need_escape: false }
    }
}

impl<Cause: Display> From<Cause> for Lost {
    fn from(cause: Cause) -> Self {
        Self { line: None, cause: cause.to_string(), may_need_escape: false }
    }
}

/// Where a scan stands. Offsets are into the caller's current buffer.
#[derive(Clone, Copy)]
pub struct ScanPosition {
    /// The next byte to scan.
    pub at: usize,
    pub line: u64,
    /// The start of the record under way, and its line.
    pub start: usize,
    pub start_line: u64,
    /// Bytes of that record have been let go.
    pub too_long: bool,
}

impl ScanPosition {
    #[inline(always)]
    pub fn end_record(&mut self, end: usize, spans: &mut Vec<Span>) {
        let kept = !std::mem::take(&mut self.too_long) && end - self.start <= MAX_RECORD;
        let start = if kept { self.start } else { end };
        spans.push(Span { start: start as u32, end: end as u32, line: self.start_line });
    }
}

pub type Buffers = (Vec<u8>, Vec<Span>);

#[derive(Default)]
pub struct Chunk {
    /// The text, then at least the cutter's padding.
    pub buffer: Vec<u8>,
    pub spans: Vec<Span>,
    /// What to add to the line of each span.
    pub lines_before: u64,
    /// The chunk's share of the input as it lies on disk, for progress.
    pub bytes: u64,
    /// The ids and the kept fields of its records, if the input stores them by column.
    pub stored: Vec<Option<StoredColumn>>,
    /// The stream ends with its last record, and no line end follows that.
    pub is_unended: bool,
    /// The chunk's values are known to be UTF-8, so that no worker need check.
    pub is_checked: bool,
    /// Where the buffers go back to, unless a long record has made them too large to keep.
    pub home: Option<Recycler<Buffers>>,
    /// Held by a huge chunk; dropping it lets the reader go on.
    pub turn: Option<Sender<()>>,
}

impl Chunk {
    /// A chunk with no records yet. Its buffer may hold an earlier chunk's text.
    pub fn recycled(home: &Recycler<Buffers>) -> Self {
        let mut chunk = Self::default();
        (chunk.buffer, chunk.spans) = locked(home).pop().unwrap_or_default();
        chunk.spans.clear();
        chunk.home = Some(home.clone());
        chunk
    }
}

impl Drop for Chunk {
    fn drop(&mut self) {
        if let Some(home) = &self.home {
            locked(home).push((std::mem::take(&mut self.buffer), std::mem::take(&mut self.spans)));
        }
    }
}
