//! Cuts a stream of text into chunks of whole records.

use std::sync::mpsc::{Receiver, channel};

use super::chunk::{Buffers, Chunk};
use super::cutter::Cutter;
use super::span::{Framing, Lost, PADDING, Position};
use crate::io::stream::{Filled, Stream};
use crate::work::recycle::Recycler;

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
