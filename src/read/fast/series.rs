//! Series: records in a row that are like the one just read, taken in one tight loop.

use fearless_simd::Simd;

use super::path::{FastPath, Layout};
use super::stencil::{BoardReader, MixedStencil, SameStencil, Streaks};
use crate::notation::value::Extent;
use crate::puzzles::common::stack::Stack;
use crate::read::cut::span::Span;
use crate::read::formats::typed;
use crate::read::schema::slot;

/// After this many boards in a row that could have shared a series, more are expected.
const STREAK: u32 = 6;
/// For each record that a series has read in vain, this many are read alone. That bounds the loss on a
/// file whose states keep changing.
const PAUSE: usize = 16;

impl FastPath {
    #[inline(always)]
    pub fn is_on_a_streak(&self) -> bool {
        self.pause == 0 && (self.stencils.streaks.same >= STREAK || self.should_mix())
    }

    /// One stencil is faster than many, and size fields have been checked for one shape alone.
    #[inline(always)]
    pub fn should_mix(&self) -> bool {
        let Streaks { same, mixed } = self.stencils.streaks;
        same < STREAK && mixed >= STREAK && !self.slots().has_sizes
    }

    /// Fills `stack` from the first of `spans`, for as long as they are like the record that was
    /// just read into `model`, whose board has this `size`. `extents` has room for a full stack's fields.
    #[inline(always)]
    pub fn read_series<S: Simd>(
        &mut self,
        simd: S,
        buffer: &[u8],
        spans: &[Span],
        (model, size): (&[Extent], (usize, usize)),
        extents: &mut [Extent],
        stack: &mut Stack,
    ) {
        let records = spans.iter().zip(extents.chunks_exact_mut(model.len()));
        let read = if self.should_mix() {
            let stencils = &self.stencils;
            let boards =
                stack.refill(None).map(|(cells, size)| MixedStencil { stencils, cells, size });
            self.layout.read_each(simd, buffer, records.zip(boards))
        } else {
            let stencil = self.stencils.latest();
            let boards = stack.refill(Some(size)).map(|(cells, _)| SameStencil { stencil, cells });
            self.layout.read_each(simd, buffer, records.zip(boards))
        };
        // The model's kind, shape and states hold only while the fields that gave them stay the same.
        stack.len = read;
        for &field in &self.slots().fields[slot::KIND..slot::EXTRA] {
            let Some(wanted) = model.get(field).map(|extent| extent.value(buffer)) else {
                continue;
            };
            let found = extents[field..].iter().step_by(model.len()).take(stack.len);
            let is_same = |extent: &&Extent| {
                let value = extent.value(buffer);
                // States and sizes are mostly one digit, which needs no loop.
                let has_same_bytes = match (value.bytes, wanted.bytes) {
                    ([found], [wanted]) => found == wanted,
                    (found, wanted) => found.iter().eq(wanted),
                };
                has_same_bytes && value.form == wanted.form
            };
            stack.len = found.take_while(is_same).count();
        }
        self.pause = PAUSE * (read - stack.len);
        if stack.len < STREAK as usize {
            self.stencils.streaks = Streaks::default();
        }
    }
}

impl Layout {
    /// Reads records until one does not fit, and returns how many did.
    #[inline(always)]
    fn read_each<'a, S: Simd>(
        &self,
        simd: S,
        buffer: &[u8],
        records: impl Iterator<Item = ((&'a Span, &'a mut [Extent]), impl BoardReader)>,
    ) -> usize {
        let mut count = 0;
        for ((span, extents), mut board) in records {
            let record = span.range();
            let read = match self {
                Self::Csv(columns) => columns.read(simd, buffer, record, extents, &mut board),
                Self::Json(layouts) => {
                    layouts.latest().read(simd, buffer, record, extents, &mut board)
                }
                Self::Typed(slots) => typed::read(
                    simd,
                    buffer,
                    record,
                    extents,
                    (slots.fields[slot::BOARD], &mut board),
                ),
            };
            if read.is_none() {
                break;
            }
            count += 1;
        }
        count
    }
}
