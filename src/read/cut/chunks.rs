//! Cuts a stream of text into chunks of whole records.

use std::io::{self, Read};
use std::sync::mpsc::{Receiver, channel};

use super::chunk::{Buffers, Chunk};
use super::cutter::Cutter;
use super::span::{Framing, PADDING, Position, Span};
use crate::io::bytes::ByteStream;
use crate::io::live::is_idle;
use crate::report::failure::Failure;
use crate::work::recycle::Recycler;

/// After a chunk this large, the next is not read until it has been dropped.
const HUGE: usize = 6 << 20;

pub struct Chunks {
    name: String,
    stream: ByteStream,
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
        stream: ByteStream,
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

    /// Fills the chunk unless the stream says that it is idle, so that cuts do not otherwise depend on
    /// how a pipe delivers its bytes. Returns whether the stream has ended.
    fn fill(&mut self) -> io::Result<bool> {
        let goal = self.len + self.chunk_bytes;
        if self.buffer.len() < goal + PADDING {
            self.buffer.resize(goal + PADDING, 0);
        }
        while self.len < goal {
            match self.stream.read(&mut self.buffer[self.len..goal]) {
                Ok(0) => return Ok(true),
                Ok(read) => self.len += read,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) if is_idle(&error) => break,
                Err(error) => return Err(error),
            }
        }
        Ok(false)
    }

    fn read_on(&mut self, spans: &mut Vec<Span>) -> Result<(), Failure> {
        self.is_done = self.fill().map_err(|cause| Failure::input(&self.name, cause))?;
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
        let unended =
            spans.last().copied().filter(|last| self.is_done && last.end as usize == self.len);
        let buffer = std::mem::replace(&mut self.buffer, next_buffer);
        let home = (buffer.len() <= 4 * self.chunk_bytes + PADDING).then(|| self.recycler.clone());
        let mut chunk = Chunk::new((buffer, spans), home);
        chunk.unended = unended;
        (chunk.turn, self.huge_chunk) = (chunk.buffer.len() > HUGE).then(channel).unzip();
        Some(Ok(chunk))
    }
}
