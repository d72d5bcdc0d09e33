//! Reads and cuts a plain file on the workers.
//!
//! The file is marked off at even steps, and each mark is moved on to where a record seems to start.
//! A worker cuts the block between two marks as though it were a whole file. If it starts at a true
//! record and ends outside quotes, the next block starts at a true record too. So all that is left
//! to do in order is to see that each block ended well, and to add up the lines.
//!
//! ```text
//! steps    |         |         |         |
//! records  [  ][   ][   ][ ][    ][  ][    ][  ]
//! blocks   [------------][-------][--------]
//! ```

use std::collections::VecDeque;
use std::io::Read;
use std::ops::Range;
use std::sync::Arc;

use rayon::ThreadPool;
use twox_hash::XxHash3_128;

use super::chunk::{Buffers, Chunk};
use super::cutter::Cutter;
use super::guess::Guesser;
use super::span::{Framing, PADDING, Position};
use crate::io::shared_file::SharedFile;
use crate::work::recycle::Recycler;
use crate::work::task::Task;

const CACHE_LINE: usize = 64;

/// How the blocks of one file are read.
#[derive(Clone)]
pub struct BlockReader {
    pub file: SharedFile,
    pub framing: Framing,
    pub guesser: Guesser,
    /// Whether to hash each block, because no digest of the whole is needed.
    pub hashes: bool,
    pub buffers: Recycler<Buffers>,
}

/// One end of a block.
#[derive(Clone, Copy)]
enum Boundary {
    Known(u64),
    After(u64),
}

pub struct FileBlock {
    pub chunk: Chunk,
    pub start: u64,
    /// The block's place in the chunk's buffer.
    pub text: Range<usize>,
    lines: u64,
    pub hash: Option<u128>,
}

impl BlockReader {
    /// `None` on any trouble, which a serial reader will meet again and can explain.
    fn read(&self, marks: [Boundary; 2]) -> Option<FileBlock> {
        let [start, end] = marks.map(|mark| match mark {
            Boundary::Known(offset) => Some(offset),
            Boundary::After(offset) => self.guesser.record_start(&self.file, offset),
        });
        let start = start?;
        let len = end?.checked_sub(start)? as usize;
        let mut chunk = Chunk::recycled(&self.buffers);
        let Chunk { buffer, spans, .. } = &mut chunk;
        let text = make_room(buffer, start, len);
        self.file.at(start).read_exact(&mut buffer[text.clone()]).ok()?;
        let mut cutter = Cutter::new(self.framing, 0).after(text.start);
        cutter.cut(buffer, text.end, true, spans).ok()?;
        let bytes = &buffer[text.clone()];
        let hash = self.hashes.then(|| XxHash3_128::oneshot(bytes));
        chunk.is_checked = bytes.is_ascii();
        Some(FileBlock { chunk, start, text, lines: cutter.start_line()?, hash })
    }
}

/// Where in `buffer` to put the `len` bytes that the file has at `start`. They keep their place in a
/// cache line: AMD's processors copy five times slower to a place just after the source's in its page.
fn make_room(buffer: &mut Vec<u8>, start: u64, len: usize) -> Range<usize> {
    let needed = CACHE_LINE + len + PADDING;
    if buffer.len() < needed {
        // A little more, so that the next block need not move it again.
        buffer.reserve_exact(needed + len / 16 - buffer.len());
        buffer.resize(buffer.capacity(), 0);
    }
    let first = (start as usize).wrapping_sub(buffer.as_ptr().addr()) % CACHE_LINE;
    // The scanner looks one byte back, to see whether a quote starts its cell.
    buffer[..first].fill(b'\n');
    // An LF left here by an earlier block would join a closing CR.
    buffer[first + len] = 0;
    first..first + len
}

/// The blocks from some record on, until one is not sound or the file's end is near.
pub struct Blocks {
    reader: Arc<BlockReader>,
    pool: Arc<ThreadPool>,
    under_way: VecDeque<Task<FileBlock>>,
    /// Where the next block to be begun starts.
    mark: Boundary,
    /// Where the next block to be yielded must start.
    pub position: Position,
}

impl Blocks {
    pub fn new(reader: BlockReader, pool: Arc<ThreadPool>, position: Position) -> Self {
        let mark = Boundary::Known(position.offset);
        Self { reader: Arc::new(reader), pool, under_way: VecDeque::new(), mark, position }
    }

    fn read_ahead(&mut self) {
        let threads = self.pool.current_num_threads();
        let step = self.reader.guesser.reach as u64;
        while self.under_way.len() < threads + 1 {
            let (Boundary::Known(offset) | Boundary::After(offset)) = self.mark;
            if offset + 2 * step > self.reader.file.len {
                break;
            }
            let marks = [self.mark, Boundary::After(offset + step)];
            self.mark = marks[1];
            let reader = self.reader.clone();
            self.under_way.push_back(Task::spawn(&self.pool, move || reader.read(marks)));
        }
    }

    /// The next block, if it is sound and `accepts` it.
    pub fn next(&mut self, accepts: impl FnOnce(&FileBlock) -> bool) -> Option<FileBlock> {
        self.read_ahead();
        let mut block = self.under_way.pop_front()?.wait()?;
        if block.start != self.position.offset || !accepts(&block) {
            return None;
        }
        block.chunk.lines_before = self.position.line;
        self.position.offset += block.text.len() as u64;
        self.position.line += block.lines;
        Some(block)
    }
}
