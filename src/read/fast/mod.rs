//! Reads records that are laid out like one that the general parsers have read.
//!
//! The fast path learns two things from the data: how a record's fields are laid out (`csv`,
//! `json`), and the `stencil` of each board's spelling. It never reports an error, and declines
//! whatever it is not sure of. Records in a row that are all alike are taken in one tight loop, as
//! a series. Start with [`FastPath`].

pub mod csv;
pub mod json;
pub mod stencil;

use std::ops::Range;

use fearless_simd::Simd;

use self::csv::{Columns, whole_cell};
use self::json::{ObjectLayouts, whole_value};
use self::stencil::{AnyStencil, BoardReader, Stacked, Stencils, Streaks};
use super::cut::chunk::Span;
use super::dialect::Syntax;
use super::formats::json::Member;
use super::formats::typed;
use super::schema::{ABSENT, Schema, Slots, slot};
use crate::notation::{Extent, Form, Notation, Spelled};
use crate::puzzles::{Grid, Stack};

/// A lesson costs several general parses, so after the first few only one record in this many
/// is learned from. That bounds the loss on a file with nothing to learn.
pub const LESSON_COST: u32 = 32;
pub const FREE_LESSONS: u32 = 128;

pub struct FastPath {
    pub layout: RecordLayout,
    pub stencils: Stencils,
    credit: u32,
    /// Records to read alone before the next series.
    pub pause: usize,
}

pub enum RecordLayout {
    Csv(Columns),
    Json(ObjectLayouts),
    /// With the number of values.
    Typed(Slots, usize),
}

impl RecordLayout {
    /// How many ways of laying out a record are known.
    #[inline(always)]
    fn count(&self) -> usize {
        if let Self::Json(layouts) = self { layouts.len() } else { 1 }
    }

    /// The fields of a record that is laid out in the latest way.
    #[inline(always)]
    fn width(&self) -> usize {
        match self {
            Self::Csv(columns) => columns.count,
            Self::Json(layouts) => layouts.latest().width(),
            Self::Typed(_, width) => *width,
        }
    }

    /// Reads such records until one does not fit, and returns how many did.
    #[inline(always)]
    pub fn read_each<'a, S: Simd>(
        &self,
        simd: S,
        buffer: &[u8],
        records: impl Iterator<Item = ((Range<usize>, &'a mut [Extent]), impl BoardReader)>,
    ) -> usize {
        let mut count = 0;
        // A loop for each syntax, so that none asks again which it is.
        match self {
            Self::Csv(columns) => {
                for ((record, extents), mut board) in records {
                    if columns.read(simd, buffer, record, extents, &mut board).is_none() {
                        break;
                    }
                    count += 1;
                }
            }
            Self::Json(layouts) => {
                let layout = layouts.latest();
                for ((record, extents), mut board) in records {
                    if layout.read(simd, buffer, record, extents, &mut board).is_none() {
                        break;
                    }
                    count += 1;
                }
            }
            Self::Typed(slots, _) => {
                let field = slots.fields[slot::BOARD];
                for ((record, extents), mut board) in records {
                    if typed::read(simd, buffer, record, extents, (field, &mut board)).is_none() {
                        break;
                    }
                    count += 1;
                }
            }
        }
        count
    }
}

impl FastPath {
    pub fn new(schema: &Schema) -> Self {
        let layout = match &schema.dialect.syntax {
            Syntax::Csv(table) => RecordLayout::Csv(Columns::new(table, &schema.slots)),
            Syntax::Json { .. } => RecordLayout::Json(ObjectLayouts::default()),
            Syntax::Typed => {
                let used = schema.slots.fields.iter().filter(|&&field| field != ABSENT);
                RecordLayout::Typed(schema.slots.clone(), used.max().map_or(0, |last| last + 1))
            }
        };
        Self { layout, stencils: Stencils::default(), credit: FREE_LESSONS * LESSON_COST, pause: 0 }
    }

    /// Finds the record's fields and its board's cells. The cells are not yet checked, and the
    /// result may be used only if they pass.
    #[inline(always)]
    pub fn read<S: Simd>(
        &mut self,
        simd: S,
        buffer: &[u8],
        record: Range<usize>,
        extents: &mut Vec<Extent>,
        grid: &mut Grid,
    ) -> Option<Spelled> {
        self.pause = self.pause.saturating_sub(1);
        for _ in 0..self.layout.count() {
            extents.resize(self.layout.width(), Extent::default());
            let board = AnyStencil { stencils: &mut self.stencils, grid };
            let alone = std::iter::once(((record.clone(), &mut extents[..]), board));
            if self.layout.read_each(simd, buffer, alone) == 1 {
                return Some(self.stencils.latest().spelled);
            }
            if let RecordLayout::Json(layouts) = &mut self.layout {
                layouts.turn_to_next();
            }
        }
        None
    }

    /// The slots of the record that was just read.
    #[inline(always)]
    pub fn slots(&self) -> &Slots {
        match &self.layout {
            RecordLayout::Csv(columns) => &columns.slots,
            RecordLayout::Json(layouts) => &layouts.latest().slots,
            RecordLayout::Typed(slots, _) => slots,
        }
    }

    /// Learns from a record that the general parsers have found valid.
    pub fn learn(&mut self, record: &[u8], members: &[Member], slots: &Slots, notation: Notation) {
        self.credit += 1;
        let Some(credit) = self.credit.checked_sub(LESSON_COST) else { return };
        self.credit = credit;
        let board = slots.fields[slot::BOARD];
        match &mut self.layout {
            RecordLayout::Csv(columns) => {
                if let Some(raw) = columns.quotes.raw_cells(record).nth(board)
                    && !columns.has_escape(raw)
                {
                    self.stencils.learn(raw, notation, whole_cell);
                }
            }
            RecordLayout::Json(layouts) => {
                if let Some(member) = members.get(board) {
                    layouts.learn(record, members, slots);
                    self.stencils.learn(&record[member.range.clone()], notation, whole_value);
                }
            }
            RecordLayout::Typed(..) => {
                if let Some(extent) = typed::values(record, 0..record.len()).nth(board) {
                    let whole_text = |raw: &[u8]| Some(Extent::new(0..raw.len(), Form::Text));
                    let as_value = if extent.form == Form::Text { whole_text } else { whole_value };
                    self.stencils.learn(extent.value(record).bytes, notation, as_value);
                }
            }
        }
    }
}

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
