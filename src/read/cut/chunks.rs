//! Cuts a stream of text into chunks of whole records.

use std::sync::mpsc::{Receiver, channel};

use super::chunk::{Buffers, Chunk};
use super::cutter::Cutter;
use super::span::{Framing, PADDING, Position, Span};
use crate::io::stream::{Filled, Stream};
use crate::report::failure::Failure;
use crate::work::recycle::Recycler;

/// After a chunk this large, the next is not read until it has been dropped.
const HUGE: usize = 6 << 20;

pub struct Chunks {
    pub name: String,
    stream: Stream,
    cutter: Cutter,
    chunk_bytes: usize,
    /// The next chunk's buffer, and how much of it is filled.
    buffer: Vec<u8>,
    len: usize,
    /// Where that buffer starts in the source.
    offset: u64,
    is_done: bool,
    /// What ended the stream, held back until the records before it have gone out.
    failure: Option<Failure>,
    recycler: Recycler<Buffers>,
    huge_chunk: Option<Receiver<()>>,
}

impl Chunks {
    /// `stream` begins at `start`.
    pub fn new(
        name: String,
        stream: Stream,
        framing: Framing,
        start: Position,
        chunk_bytes: usize,
    ) -> Self {
        Self {
            name,
            stream,
            cutter: Cutter::new(framing, start.line),
            offset: start.offset,
            chunk_bytes,
            buffer: Vec::new(),
            len: 0,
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

    fn read_on(&mut self, spans: &mut Vec<Span>) -> Result<(), Failure> {
        let goal = self.len + self.chunk_bytes;
        if self.buffer.len() < goal + PADDING {
            self.buffer.resize(goal + PADDING, 0);
        }
        let read = self.stream.fill(&mut self.buffer[self.len..goal]);
        let (length, filled) = read.map_err(|cause| Failure::input(&self.name, cause))?;
        self.len += length;
        self.is_done = filled == Filled::Ended;
        let cut = self.cutter.cut(&self.buffer, self.len, self.is_done, spans);
        cut.map_err(|lost| Failure::input_at(&self.name, lost.line, lost.cause))
    }
}

impl Iterator for Chunks {
    type Item = Result<Chunk, Failure>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some(huge_chunk) = self.huge_chunk.take() {
            let _ = huge_chunk.recv();
        }
        let (mut next_buffer, mut spans) = self.recycler.take().unwrap_or_default();
        spans.clear();
        while spans.is_empty() {
            if self.is_done {
                return self.failure.take().map(Err);
            }
            self.failure = self.read_on(&mut spans).err();
            self.is_done |= self.failure.is_some();
            if self.is_done {
                continue;
            }
            let tail = self.cutter.release()..self.len;
            self.len = tail.len();
            self.offset += tail.start as u64;
            if !spans.is_empty() {
                next_buffer.resize(next_buffer.len().max(tail.len()), 0);
                next_buffer[..tail.len()].copy_from_slice(&self.buffer[tail]);
            } else if tail.start > 0 {
                self.buffer.copy_within(tail, 0);
            }
        }
        let mut chunk = Chunk::default();
        chunk.is_unended =
            self.is_done && spans.last().is_some_and(|last| last.range().end == self.len);
        chunk.buffer = std::mem::replace(&mut self.buffer, next_buffer);
        chunk.spans = spans;
        let is_usual = chunk.buffer.len() <= 4 * self.chunk_bytes + PADDING;
        chunk.home = is_usual.then(|| self.recycler.clone());
        (chunk.turn, self.huge_chunk) = (chunk.buffer.len() > HUGE).then(channel).unzip();
        Some(Ok(chunk))
    }
}
