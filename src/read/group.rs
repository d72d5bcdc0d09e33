//! Records in a row that have been counted, but not yet parsed. Counting first gives each its
//! number, so that any worker can then take any of them.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use fearless_simd::{Level, Simd};

use super::cut::chunk::Chunk;
use super::cut::span::Span;
use super::doubts::Doubts;
use super::reader::Reader;
use super::record::{Locations, Visitor};
use super::schema::Schema;
use crate::puzzles::common::stack::Stack;
use crate::vector::dispatch::dispatch;
use crate::work::recycle::Recycler;

pub struct Group {
    pub chunk: Chunk,
    /// The input's name. The groups of one input share one allocation.
    pub name: Arc<str>,
    pub(super) schema: Arc<Schema>,
    /// Readers keep what they have learned of the input.
    pub(super) readers: Recycler<Box<Reader>>,
}

impl Group {
    /// A group that shares no readers with others.
    pub(super) fn alone(chunk: Chunk, name: &str, schema: Arc<Schema>) -> Self {
        Self { chunk, name: name.into(), schema, readers: Recycler::default() }
    }

    /// The line and the bytes of each of `records`.
    pub fn raw_records(&self, records: Range<usize>) -> impl Iterator<Item = (u64, &[u8])> {
        let Chunk { buffer, spans, lines_before, .. } = &self.chunk;
        spans[records].iter().map(move |span| (lines_before + span.line, &buffer[span.range()]))
    }

    /// Parses `records` for `visitor` until that breaks, and returns how many it took.
    /// `first_number` is the number in the run of the first of them.
    pub fn visit(
        &self,
        records: Range<usize>,
        first_number: u64,
        visitor: &mut dyn Visitor,
    ) -> usize {
        let mut reader =
            self.readers.take().unwrap_or_else(|| Box::new(Reader::new(self.schema.clone())));
        reader.doubts = Doubts::new(self.schema.may_lack_ids);
        let spans = &self.chunk.spans[records];
        let taken = dispatch!(Level::new(), simd => self.visit_each(simd, spans, first_number, &mut reader, visitor));
        self.readers.put(reader);
        taken
    }

    #[inline(always)]
    fn visit_each<S: Simd>(
        &self,
        simd: S,
        spans: &[Span],
        first_number: u64,
        reader: &mut Reader,
        visitor: &mut dyn Visitor,
    ) -> usize {
        let Chunk { ref buffer, lines_before, is_checked, .. } = self.chunk;
        let is_utf8 = is_checked || is_utf8(buffer, spans);
        let locations_from = |first: usize| Locations {
            name: &self.name,
            spans: &spans[first..],
            lines_before,
            first_number: first_number + first as u64,
        };
        let mut taken = 0;
        let mut flow = ControlFlow::Continue(());
        while flow.is_continue()
            && let Some(&span) = spans.get(taken)
        {
            let at = locations_from(taken).of(0);
            let fast = if is_utf8 { reader.read_fast(simd, buffer, span) } else { None };
            let mut expects_series = fast.is_some();
            flow = match &fast {
                Some(record) => visitor.record(record, at),
                None => visitor.record(&reader.read_generally(buffer, span), at),
            };
            taken += 1;
            while expects_series
                && flow.is_continue()
                && let Some((model, is_mixed)) = reader.series_model()
                && visitor.takes_series(model, is_mixed)
            {
                let in_series;
                (in_series, flow) = visitor
                    .series(&reader.read_series(buffer, &spans[taken..]), locations_from(taken));
                taken += in_series;
                expects_series = in_series == Stack::CAPACITY && taken < spans.len();
            }
        }
        taken
    }
}

fn is_utf8(buffer: &[u8], spans: &[Span]) -> bool {
    let Some((first, last)) = spans.first().zip(spans.last()) else { return true };
    simdutf8::basic::from_utf8(&buffer[first.range().start..last.range().end]).is_ok()
}
