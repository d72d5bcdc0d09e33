//! Cuts a stream of text into chunks of whole records, however its bytes arrive.

use std::sync::mpsc::{Receiver, channel};

use fearless_simd::Level;

use super::chunk::{
    Buffers, Chunk, Framing, LOOKAHEAD, Lost, MAX_RECORD, PADDING, Position, ScanPosition, Span,
};
use super::lines::LineScanner;
use super::values::ValueScanner;
use crate::base::{Recycler, dispatch};
use crate::io::{Filled, Stream};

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

/// After a chunk this large, the next is not read until it has been dropped.
const HUGE: usize = 6 << 20;

pub struct SerialChunks {
    stream: Stream,
    cutter: Cutter,
    chunk_bytes: usize,
    /// What has been read of the next chunk, and where that starts in the source.
    rest: Vec<u8>,
    offset: u64,
    is_done: bool,
    /// What ended the stream, held back until the records before it have gone out.
    failure: Option<Lost>,
    recycler: Recycler<Buffers>,
    huge_chunk: Option<Receiver<()>>,
}

impl SerialChunks {
    /// `stream` begins at `start`.
    pub fn new(stream: Stream, framing: Framing, start: Position, chunk_bytes: usize) -> Self {
        Self {
            stream,
            cutter: Cutter::new(framing, start.line),
            chunk_bytes,
            rest: Vec::new(),
            offset: start.offset,
            is_done: false,
            failure: None,
            recycler: Recycler::default(),
            huge_chunk: None,
        }
    }

    /// Where the next chunk starts, if another reader could take over there.
    pub fn position(&self) -> Option<Position> {
        let line = self.cutter.start_line()?;
        (!self.is_done && self.huge_chunk.is_none())
            .then_some(Position { offset: self.offset, line })
    }

    /// Reads until `chunk` has a record, or the stream has ended.
    fn fill(&mut self, Chunk { buffer, spans, is_unended, .. }: &mut Chunk) -> Result<(), Lost> {
        buffer.append(&mut self.rest);
        loop {
            let goal = buffer.len() + self.chunk_bytes;
            buffer.reserve_exact(self.chunk_bytes + PADDING);
            self.is_done = self.stream.gather(buffer, goal)? == Filled::Ended;
            let len = buffer.len();
            buffer.resize(len + PADDING, 0);
            self.cutter.cut(buffer, len, self.is_done, spans)?;
            if self.is_done {
                *is_unended = spans.last().is_some_and(|last| last.range().end == len);
                return Ok(());
            }
            let released = self.cutter.release();
            self.offset += released as u64;
            if !spans.is_empty() {
                self.rest.extend_from_slice(&buffer[released..len]);
                return Ok(());
            }
            buffer.truncate(len);
            buffer.drain(..released);
        }
    }
}

impl Iterator for SerialChunks {
    type Item = Result<Chunk, Lost>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some(huge_chunk) = self.huge_chunk.take() {
            let _ = huge_chunk.recv();
        }
        let mut chunk = Chunk::recycled(&self.recycler);
        chunk.buffer.clear();
        if !self.is_done {
            self.failure = self.fill(&mut chunk).err();
            self.is_done |= self.failure.is_some();
        }
        if chunk.spans.is_empty() {
            return self.failure.take().map(Err);
        }
        if chunk.buffer.capacity() > 4 * self.chunk_bytes + PADDING {
            chunk.home = None;
        }
        (chunk.turn, self.huge_chunk) = (chunk.buffer.len() > HUGE).then(channel).unzip();
        Some(Ok(chunk))
    }
}
