//! A chunk of records that have been counted, but not yet parsed. Counting first gives each its
//! number, so that any worker can then take any of them.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::Level;

use super::cut::chunk::{Chunk, Span};
use super::fields::Doubts;
use super::reader::Reader;
use super::record::{Locations, Record, Series};
use super::schema::Schema;
use crate::base::{Recycler, dispatch, locked};
use crate::puzzles::{Board, Stack};

pub struct InputChunk {
    pub raw: Chunk,
    /// The input's name. The chunks of one input share one allocation.
    pub name: Arc<str>,
    pub(super) schema: Arc<Schema>,
    /// Readers keep what they have learned of the input.
    pub(super) readers: Recycler<Box<Reader>>,
}

impl InputChunk {
    /// A chunk that shares no readers with others.
    pub(super) fn alone(raw: Chunk, name: &str, schema: Arc<Schema>) -> Self {
        Self { raw, name: name.into(), schema, readers: Recycler::default() }
    }

    /// The line and the bytes of each of `records`.
    pub fn raw_records(&self, records: Range<usize>) -> impl Iterator<Item = (u64, &[u8])> {
        let Chunk { buffer, spans, lines_before, .. } = &self.raw;
        spans[records].iter().map(move |span| (lines_before + span.line, &buffer[span.range()]))
    }

    /// Lets `take` parse `records`. `first_number` is the number in the run of the first of them.
    pub fn read<T>(
        &self,
        records: Range<usize>,
        first_number: u64,
        take: impl FnOnce(&mut Records<'_>) -> T,
    ) -> T {
        let mut reader = locked(&self.readers)
            .pop()
            .unwrap_or_else(|| Box::new(Reader::new(self.schema.clone())));
        reader.doubts = Doubts::new(self.schema.may_lack_ids);
        let Chunk { ref buffer, lines_before, is_checked, .. } = self.raw;
        let spans = &self.raw.spans[records];
        let result = take(&mut Records {
            reader: &mut reader,
            buffer,
            rest: Locations { name: &self.name, spans, lines_before, first_number },
            is_utf8: is_checked || is_utf8(buffer, spans),
            expects_series: false,
        });
        locked(&self.readers).push(reader);
        result
    }
}

/// Parses records in order, one at a time or a series at a time.
pub struct Records<'a> {
    reader: &'a mut Reader,
    buffer: &'a [u8],
    rest: Locations<'a>,
    is_utf8: bool,
    /// The fast path has read the latest record, or the latest series was full.
    expects_series: bool,
}

impl<'a> Records<'a> {
    pub fn left(&self) -> usize {
        self.rest.spans.len()
    }

    pub fn next(&mut self) -> Option<Record<'_>> {
        let (&span, at) = (self.rest.spans.first()?, self.rest.of(0));
        self.pass(1);
        let Self { reader, buffer, .. } = self;
        let read_fast = || dispatch!(Level::new(), simd => reader.read_fast(simd, buffer, span));
        let fast = self.is_utf8.then(read_fast).flatten();
        self.expects_series = fast.is_some();
        match fast {
            Some(spelled) => Some(reader.fast_record(buffer, spelled, at)),
            None => Some(reader.read_generally(buffer, span, at)),
        }
    }

    pub fn for_each(&mut self, mut take: impl FnMut(&Record<'_>)) {
        while let Some(record) = self.next() {
            take(&record);
        }
    }

    /// If a series is likely to follow: the board that it would be like, and whether it would mix shapes.
    pub fn series_model(&self) -> Option<(&Board, bool)> {
        self.reader.series_model().filter(|_| self.expects_series && self.left() > 0)
    }

    /// Shows `take` the next series. It returns how many of those records it has taken.
    pub fn take_series(&mut self, take: impl FnOnce(&Series<'_>, Locations<'_>) -> usize) {
        let taken = take(&self.reader.read_series(self.buffer, self.rest.spans), self.rest);
        self.pass(taken);
        self.expects_series = taken == Stack::CAPACITY;
    }

    fn pass(&mut self, records: usize) {
        self.rest.spans = &self.rest.spans[records..];
        self.rest.first_number += records as u64;
    }
}

fn is_utf8(buffer: &[u8], spans: &[Span]) -> bool {
    let Some((first, last)) = spans.first().zip(spans.last()) else { return true };
    simdutf8::basic::from_utf8(&buffer[first.range().start..last.range().end]).is_ok()
}
