//! The fast lane: reads records that are laid out like one the general parsers have read.
//!
//! It learns two things from the data: how a record's fields are laid out, and [`stencil`]s of
//! the boards' spellings. It never reports an error. Whatever it is not sure of, it declines.

mod csv;
mod json;
mod run;
mod skip;
mod stencil;

use std::ops::Range;

use fearless_simd::Simd;

use super::dialect::Syntax;
use super::json::Member;
use super::schema::{Slots, slot};
use super::spelling::Spelled;
use super::value::Place;
use crate::puzzles::grid::Grid;
use stencil::{AnyStencil, Stencils};

/// A lesson costs several general parses, so after the first few only one record in this many
/// is learned from. That bounds the loss on a file with nothing to learn.
const LESSON_COST: u32 = 32;
const FREE_LESSONS: u32 = 128;

pub struct Lane {
    layout: Layout,
    stencils: Stencils,
    credit: u32,
    /// Records to read alone before the next run.
    pause: usize,
}

enum Layout {
    Csv(csv::Columns),
    Json(json::Layouts),
}

impl Lane {
    pub fn new(syntax: &Syntax, slots: &Slots) -> Self {
        let layout = match syntax {
            Syntax::Csv { delimiter, names, is_spaced } => {
                Layout::Csv(csv::Columns::new(*delimiter, names.len(), *is_spaced, slots))
            }
            Syntax::Json { .. } => Layout::Json(json::Layouts::default()),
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
        places: &mut Vec<Place>,
        grid: &mut Grid,
    ) -> Option<Spelled> {
        self.pause = self.pause.saturating_sub(1);
        let mut board = AnyStencil { stencils: &mut self.stencils, grid };
        match &mut self.layout {
            Layout::Csv(columns) => {
                columns.read(simd, buffer, record, fit(places, columns.count), &mut board)?
            }
            Layout::Json(layouts) => layouts.read(simd, buffer, record, places, &mut board)?,
        }
        Some(self.stencils.latest().spelled)
    }

    /// The slots of the record that was just read.
    #[inline(always)]
    pub fn slots(&self) -> &Slots {
        match &self.layout {
            Layout::Csv(columns) => &columns.slots,
            Layout::Json(layouts) => &layouts.latest().slots,
        }
    }

    /// Learns from a record that the general parsers have found valid.
    pub fn learn(&mut self, record: &[u8], members: &[Member], slots: &Slots) {
        self.credit += 1;
        let Some(credit) = self.credit.checked_sub(LESSON_COST) else { return };
        self.credit = credit;
        let board = slots.fields[slot::BOARD];
        match &mut self.layout {
            Layout::Csv(columns) => {
                if let Some(raw) = super::csv::raw_cells(record, columns.delimiter).nth(board) {
                    self.stencils.learn(raw, csv::whole_cell);
                }
            }
            Layout::Json(layouts) => {
                if let Some(member) = members.get(board) {
                    layouts.learn(record, members, slots);
                    self.stencils.learn(&record[member.range.clone()], json::whole_value);
                }
            }
        }
    }
}

/// Makes `places` hold exactly `count` entries, which are then overwritten.
#[inline(always)]
fn fit(places: &mut Vec<Place>, count: usize) -> &mut [Place] {
    if places.len() != count {
        places.resize(count, Place::default());
    }
    places
}
