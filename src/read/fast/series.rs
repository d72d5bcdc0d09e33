//! Series: records in a row that are like the one just read, taken in one tight loop.

use fearless_simd::Simd;

use super::path::FastPath;
use super::stencil::{Stacked, Streaks};
use crate::notation::value::Extent;
use crate::puzzles::common::stack::Stack;
use crate::read::cut::span::Span;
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
        let records =
            spans.iter().map(|span| span.range()).zip(extents.chunks_exact_mut(model.len()));
        let stencils = &self.stencils;
        let only = (!self.should_mix()).then(|| stencils.latest());
        let rooms = stack.refill(only.and(Some(size)));
        let boards = rooms.map(|(cells, size)| Stacked { stencils, only, cells, size });
        let read = self.layout.read_each(simd, buffer, records.zip(boards));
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
