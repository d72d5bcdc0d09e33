//! The chunks of one input. Workers cut a plain file in blocks; this thread cuts its start, its end,
//! whatever they cannot, and any other input.

use std::sync::Arc;

use rayon::ThreadPool;

use super::blocks::{BlockReader, Blocks, FileBlock};
use super::chunk::Chunk;
use super::chunks::SerialChunks;
use super::guess::Guesser;
use super::span::{Framing, Lost};
use crate::io::stream::Stream;
use crate::read::input::Input;
use crate::work::recycle::Recycler;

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

#[cfg(test)]
mod tests {
    use std::io::Read;

    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;
    use crate::io::digest::Meter;
    use crate::io::shared_file::SharedFile;
    use crate::io::source::Source;
    use crate::read::cut::span::Position;
    use crate::read::formats::encoding::Charset;
    use crate::testing::seeded;
    use crate::work::stop::Stop;

    const CSV: Framing = Framing::Rows { delimiter: b',', is_one_column: false, escape: None };
    const ROWS: [&str; 9] = [
        "1,AA/BB\n",
        "2,\"AA\nBB\nCC\"\r\n",
        "\"3\",\"[\"\"AA\"\",\n\"\"BB\"\"]\"\n",
        "5\" tile,AA\r",
        "\n",
        ",,\r\n",
        "\"\n\",\",\"\n",
        "\"\",x\n",
        "a rather long id that spans more than the smallest blocks,AA\n",
    ];

    /// What comes of `text`, with a digest that fits it, and how many records the workers cut.
    fn cut(
        text: &[u8],
        framing: Framing,
        chunk_bytes: usize,
        threads: Option<usize>,
    ) -> (Vec<String>, usize) {
        let stored = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&stored, text).unwrap();
        let file = SharedFile::open(&Source::File(stored.path().into())).unwrap().unwrap();
        let meter = Meter::new(true);
        let charset = Charset {
            encoding: Arc::default(),
            notes: std::sync::mpsc::channel().0,
            flags: Default::default(),
        };
        let input = Input {
            stream: charset.decoded(meter.over(Stream::new(file.at(0)), 0)),
            start: Position { offset: 0, line: 1 },
            file: threads.map(|_| file),
            meter: meter.clone(),
            charset,
        };
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(1)).build().unwrap();

        let mut records = Vec::new();
        let mut by_workers = 0;
        for chunk in TextChunks::new(input, framing, Arc::new(pool), (chunk_bytes, false)) {
            let Ok(chunk) = chunk.map_err(|error| records.push(format!("{error:?}"))) else {
                break;
            };
            for span in &chunk.spans {
                let bytes = chunk.buffer[span.range()].escape_ascii();
                records.push(format!("{}: {bytes}", chunk.lines_before + span.line));
                by_workers += usize::from(chunk.lines_before > 0);
            }
        }
        assert!(meter.fits(text, &Stop::default()).unwrap());
        let middle = meter.bytes() as usize / 2;
        let changed = text[..middle].chain(&b"~"[..]).chain(&text[middle + 1..]);
        assert!(!meter.fits(changed, &Stop::default()).unwrap());
        (records, by_workers)
    }

    #[test]
    fn the_workers_cut_most_of_a_file_even_with_line_breaks_in_its_cells() {
        let tall = format!("7,\"{}\"\n", "0123456789\n".repeat(600));
        for (row, count, chunk_bytes) in
            [(ROWS[1], 3000, 256), (ROWS[2], 3000, 256), (&tall, 300, 16 << 10)]
        {
            let (records, by_workers) =
                cut(row.repeat(count).as_bytes(), CSV, chunk_bytes, Some(2));
            assert_eq!(records.len(), count);
            assert!(10 * by_workers > 8 * count, "{by_workers} of {count}");
        }
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn blocks_hold_the_records_that_one_reader_finds(
            rows in vec(select(&ROWS[..]), 20..200), framing in select(vec![CSV, CSV, Framing::Lines]),
            oddity in select(vec![&b""[..], b"", b"\"", b",\"", "é".as_bytes(), b"\xE9t\xE9", b"\xFF"]),
            place: prop::sample::Index, chunk_bytes in 24..200usize, threads in 1..4usize,
        ) {
            let mut text = rows.concat().into_bytes();
            let place = place.index(text.len());
            text.splice(place..place, oddity.iter().copied());
            let (expected, _) = cut(&text, framing, chunk_bytes, None);
            prop_assert_eq!(cut(&text, framing, chunk_bytes, Some(threads)).0, expected);
        }
    }
}
