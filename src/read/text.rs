//! The records of CSV, JSON or plain text.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};

use super::cut::chunk::Chunk;
use super::cut::input::InputChunks;
use super::cut::span::Span;
use super::dialect::Dialect;
use super::reader::Reader;
use super::record::{Location, RecordGroup, Visitor};
use super::schema::Schema;
use crate::error::Error;
use crate::log::Log;
use crate::puzzles::common::stack::Stack;
use crate::recycle::Recycler;

/// What every chunk of one input shares.
struct Shared {
    name: String,
    schema: Arc<Schema>,
    /// Readers keep what they have learned of the input.
    readers: Recycler<Box<Reader>>,
}

pub struct TextInput {
    shared: Arc<Shared>,
    dialect: Dialect,
    chunks: InputChunks,
    log: Log,
    /// The input's bytes that groups have accounted for.
    counted: u64,
    has_told_guess: bool,
}

impl TextInput {
    pub fn new(chunks: InputChunks, dialect: Dialect, schema: Schema, log: Log) -> Self {
        let name = chunks.text.name.clone();
        let shared = Shared { name, schema: Arc::new(schema), readers: Recycler::default() };
        Self { shared: Arc::new(shared), dialect, chunks, log, counted: 0, has_told_guess: false }
    }

    fn tell_of_guess(&mut self) {
        if let Some(encoding) = self.chunks.text.findings.guess.get()
            && !self.has_told_guess
        {
            self.has_told_guess = true;
            let name = &self.shared.name;
            self.log.warn(format!(
                "{name}: not UTF-8; guessed the encoding {encoding} (--encoding overrides)"
            ));
        }
    }

    fn group_of(&mut self, chunk: Chunk) -> Box<dyn RecordGroup> {
        let dialect = &self.dialect;
        if let Some(last) = chunk.unended
            && last.line > dialect.last_heading_line
            && dialect.lacks_cells(&chunk.buffer[last.range()])
        {
            self.log.warn(format!(
                "{}:{}: the last line has no line end and fewer cells than the header; \
                 the file may be cut short",
                self.shared.name, last.line
            ));
        }
        let headings = chunk
            .spans
            .partition_point(|span| chunk.lines_before + span.line <= dialect.last_heading_line);
        let bytes = self.chunks.text.meter.bytes() - self.counted;
        self.counted += bytes;
        Box::new(TextGroup { shared: self.shared.clone(), chunk, headings, bytes })
    }
}

impl Iterator for TextInput {
    type Item = Result<Box<dyn RecordGroup>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let chunk = self.chunks.next();
        self.tell_of_guess();
        Some(chunk?.map(|chunk| self.group_of(chunk)))
    }
}

struct TextGroup {
    shared: Arc<Shared>,
    chunk: Chunk,
    /// How many of the chunk's first spans are titles or the header.
    headings: usize,
    bytes: u64,
}

impl RecordGroup for TextGroup {
    fn len(&self) -> usize {
        self.chunk.spans.len() - self.headings
    }

    fn bytes(&self) -> u64 {
        self.bytes
    }

    fn visit(&self, records: Range<usize>, first_number: u64, visitor: &mut dyn Visitor) -> usize {
        let Shared { schema, readers, .. } = &*self.shared;
        let mut reader = readers.take().unwrap_or_else(|| Box::new(Reader::new(schema.clone())));
        let spans = &self.chunk.spans[self.headings..][records];
        let taken = dispatch!(Level::new(), simd => self.visit_each(simd, spans, first_number, &mut reader, visitor));
        readers.put(reader);
        taken
    }
}

impl TextGroup {
    #[inline(always)]
    fn visit_each<S: Simd>(
        &self,
        simd: S,
        spans: &[Span],
        first_number: u64,
        reader: &mut Reader,
        visitor: &mut dyn Visitor,
    ) -> usize {
        let buffer = &self.chunk.buffer[..];
        let is_utf8 = self.chunk.is_utf8();
        let mut taken = 0;
        while let Some(&span) = spans.get(taken) {
            let number = first_number + taken as u64;
            let at = Location {
                name: &self.shared.name,
                line: self.chunk.lines_before + span.line,
                number,
            };
            let fast = if is_utf8 { reader.read_fast(simd, buffer, span) } else { None };
            let is_fast = fast.is_some();
            let flow = match &fast {
                Some(record) => visitor.record(record, at),
                None => visitor.record(&reader.read_generally(buffer, span), at),
            };
            taken += 1;
            if flow.is_break() {
                break;
            }
            let mut expects_series = is_fast;
            while expects_series
                && reader
                    .series_model()
                    .is_some_and(|(model, is_mixed)| visitor.takes_series(model, is_mixed))
            {
                let series = reader.read_series(buffer, &spans[taken..]);
                let (in_series, flow) = visitor.series(&series, first_number + taken as u64);
                taken += in_series;
                if flow.is_break() {
                    return taken;
                }
                expects_series = in_series == Stack::CAPACITY && taken < spans.len();
            }
        }
        taken
    }
}
