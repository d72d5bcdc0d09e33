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
//!
//! A wrong guess of where a record starts costs only time.

use std::collections::VecDeque;
use std::io::Read;
use std::ops::Range;
use std::sync::Arc;

use rayon::ThreadPool;
use twox_hash::XxHash3_128;

use super::chunk::{Buffers, Chunk, Framing, PADDING, Position};
use super::cutter::Cutter;
use crate::base::{Recycler, Task};
use crate::io::SharedFile;
use crate::read::formats::csv::{Quote, Quotes};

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

const FIRST_PROBE: usize = 2 << 10;

#[derive(Clone, Copy)]
pub struct Guesser {
    pub quotes: Option<Quotes>,
    /// How far to look.
    pub reach: usize,
    /// Whether to look that far for a quote, before taking the text to be outside quotes.
    pub seeks_quotes: bool,
}

impl Guesser {
    /// The start of some record after `position`, and within reach of it.
    pub fn record_start(self, file: &SharedFile, position: u64) -> Option<u64> {
        let mut probe = Vec::new();
        let mut stream = file.at(position);
        while probe.len() < self.reach {
            let known = probe.len();
            probe.resize((4 * known).max(FIRST_PROBE).min(self.reach), 0);
            stream.read_exact(&mut probe[known..]).ok()?;
            let may_assume = !self.seeks_quotes || probe.len() == self.reach;
            if let Some(start) = self.next_row(&probe, may_assume) {
                return Some(position + start as u64);
            }
        }
        None
    }

    fn next_row(self, text: &[u8], may_assume: bool) -> Option<usize> {
        let end = match self.quotes {
            None => memchr::memchr2(b'\n', b'\r', text)?,
            Some(outside) => {
                let (from, quotes) = told(outside, text).or(may_assume.then_some((0, outside)))?;
                quotes.find(text, from, *b"\n\r")?
            }
        };
        let is_crlf = text[end] == b'\r' && *text.get(end + 1)? == b'\n';
        Some(end + 1 + usize::from(is_crlf))
    }
}

/// Reads `text` as if it began outside quotes, and as if inside. Returns the offset after the first
/// quote that is out of place in only one reading, and the other reading.
fn told(outside: Quotes, text: &[u8]) -> Option<(usize, Quotes)> {
    let mut readings = [outside, outside.opened()];
    // Quotes at the very start may be the last of a longer run.
    let first = text.iter().position(|&byte| byte != b'"')?;
    for at in memchr::memchr_iter(b'"', text).filter(|&at| at > first) {
        let fits = readings.each_mut().map(|quotes| match quotes.visit(text, at) {
            Quote::Stray => false,
            Quote::Closes => !quotes.is_followed(text, at),
            Quote::Opens | Quote::Inside => true,
        });
        if fits[0] != fits[1] {
            return Some((at + 1, readings[usize::from(fits[1])]));
        }
    }
    None
}
