//! Finds where each record starts and ends, and on which line, without parsing it.
//!
//! Workers cut a plain file in `blocks`. The reading thread cuts that file's start and end,
//! whatever the workers cannot, and any other input. Both use a `cutter`, which scans by `lines` or
//! by JSON `values`. Start with `cutter`.

pub mod blocks;
pub mod chunk;
pub mod cutter;
pub mod lines;
#[cfg(test)]
mod tests;
pub mod values;

use std::sync::Arc;

use rayon::ThreadPool;

use self::blocks::{BlockReader, Blocks, FileBlock, Guesser};
use self::chunk::{Chunk, Framing, Lost};
use self::cutter::SerialChunks;
use super::input::Input;
use crate::base::Recycler;
use crate::io::Stream;

/// After this many sound blocks in a row, it is clear that going back to the workers has paid.
const GOOD_STRETCH: u32 = 16;
const LONGEST_PAUSE: u32 = 256;

/// Where the cuts fall depends on the text alone, and never on the number of workers.
pub struct TextChunks {
    input: Input,
    serial: SerialChunks,
    pool: Arc<ThreadPool>,
    /// `None` if this input cannot be read in blocks.
    reader: Option<BlockReader>,
    blocks: Option<Blocks>,
    /// The chunks since the work last changed hands.
    stretch: u32,
    /// How many this thread cuts before it tries the workers again. It doubles while they fail.
    pause: u32,
    /// The input's bytes that chunks have accounted for.
    counted: u64,
}

impl TextChunks {
    /// With `needs_digest`, the meter gets every byte, and so gives the digest that state files hold.
    pub fn new(
        mut input: Input,
        framing: Framing,
        pool: Arc<ThreadPool>,
        (chunk_bytes, needs_digest): (usize, bool),
    ) -> Self {
        let has_lines = matches!(framing, Framing::Lines | Framing::Rows { .. });
        let guesser = Guesser { quotes: framing.quotes(), reach: chunk_bytes, seeks_quotes: false };
        let reader = input.file.take().filter(|_| has_lines).map(|file| BlockReader {
            file,
            framing,
            guesser,
            hashes: !needs_digest,
            buffers: Recycler::default(),
        });
        let stream = std::mem::take(&mut input.stream);
        let serial = SerialChunks::new(stream, framing, input.start, chunk_bytes);
        Self { input, serial, pool, reader, blocks: None, stretch: 0, pause: 1, counted: 0 }
    }

    fn next_of_workers(&mut self) -> Option<Chunk> {
        let Input { meter, charset, .. } = &self.input;
        // The first byte that is not ASCII settles the encoding, which only the serial reader can do.
        let accepts =
            |block: &FileBlock| block.chunk.is_checked || charset.encoding.get().is_some();
        let block = self.blocks.as_mut()?.next(accepts)?;
        let bytes = &block.chunk.buffer[block.text];
        match block.hash {
            Some(hash) => meter.add_block(block.start, bytes, hash),
            None => meter.add_at(block.start, bytes),
        }
        Some(block.chunk)
    }

    fn take_back_from_workers(&mut self) {
        let Some((blocks, reader)) = self.blocks.take().zip(self.reader.as_mut()) else { return };
        let Input { meter, charset, .. } = &self.input;
        let start = blocks.position;
        let stream =
            charset.decoded(meter.over(Stream::new(reader.file.at(start.offset)), start.offset));
        self.serial = SerialChunks::new(stream, reader.framing, start, reader.guesser.reach);

        let has_paid = self.stretch >= GOOD_STRETCH;
        reader.guesser.seeks_quotes |= !has_paid && self.pause > 1;
        self.pause = if has_paid { 1 } else { LONGEST_PAUSE.min(2 * self.pause) };
        self.stretch = 0;
    }

    fn offer_to_workers(&mut self) {
        if self.blocks.is_none()
            && self.stretch >= self.pause
            && !self.input.charset.is_transcoded()
            && let Some(reader) = &self.reader
            && let Some(position) = self.serial.position()
        {
            self.blocks = Some(Blocks::new(reader.clone(), self.pool.clone(), position));
            self.stretch = 0;
        }
    }
}

impl Iterator for TextChunks {
    type Item = Result<Chunk, Lost>;

    fn next(&mut self) -> Option<Self::Item> {
        let chunk = self.next_of_workers().map(Ok).or_else(|| {
            self.take_back_from_workers();
            self.serial.next()
        });
        self.stretch = self.stretch.saturating_add(1);
        self.offer_to_workers();
        Some(chunk?.map(|mut chunk| {
            chunk.bytes = self.input.meter.bytes() - self.counted;
            self.counted += chunk.bytes;
            chunk
        }))
    }
}
