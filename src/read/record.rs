//! What a job sees of an input: each record and its place. How the records were stored, cut and
//! parsed is hidden behind this file.

use std::borrow::Cow;
use std::fmt;

use super::cut::chunk::Span;
use super::fields::{Doubt, Fields};
use super::schema::slot;
use crate::notation::{BoardError, Form, Spelled};
use crate::puzzles::{Board, Stack, Variant};

/// Where a record is. It prints as `FILE:LINE`. In a format with no lines, that is its row.
#[derive(Clone, Copy)]
pub struct Location<'a> {
    pub name: &'a str,
    pub line: u64,
    /// The record's number in the run, from 1.
    pub number: u64,
}

/// Where each of some records in a row is.
#[derive(Clone, Copy)]
pub struct Locations<'a> {
    pub(super) name: &'a str,
    pub(super) spans: &'a [Span],
    pub(super) lines_before: u64,
    pub first_number: u64,
}

impl<'a> Locations<'a> {
    #[inline(always)]
    pub fn of(self, index: usize) -> Location<'a> {
        let line = self.lines_before + self.spans[index].line;
        Location { name: self.name, line, number: self.first_number + index as u64 }
    }
}

impl fmt::Display for Location<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.name, self.line)
    }
}

#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub at: Location<'a>,
    pub fields: Fields<'a>,
    pub board: Result<&'a Board, &'a BoardError>,
    /// How its board was written, if that is valid.
    pub spelled: Option<Spelled>,
    /// Whether the record's own syntax is sound, whatever its board is.
    pub is_sound: bool,
    /// Why the run must end here: the record shows that the input's head was misleading.
    pub refusal: Option<&'a str>,
    pub doubts: &'a [Doubt],
}

impl<'a> Record<'a> {
    /// The record's id as text: its own, or its number.
    #[inline(always)]
    pub fn id_text(&self) -> Cow<'a, str> {
        let id = self.fields.id();
        if id.is_null() { self.at.number.to_string().into() } else { id.text() }
    }

    /// The record's board, or where and why it has none.
    pub fn board_or_error(&self) -> Result<&'a Board, String> {
        self.board.map_err(|error| format!("{}: {error}", self.at))
    }
    /// Where and why the record itself cannot be read, whatever its board is.
    pub fn damage(&self) -> Option<String> {
        if self.is_sound { None } else { self.board_or_error().err() }
    }

    /// The record's puzzle, as far as that can be told.
    pub fn variant(&self) -> Option<Variant> {
        self.board.map_or_else(|error| error.variant, |board| Some(board.variant()))
    }
}

/// Records in a row that differ from the one before them only in their boards and plain fields.
pub struct Series<'a> {
    /// The board before the series, whose kind and states all share, and whose shape unless the
    /// stack is mixed.
    pub model: &'a Board,
    /// The boards' cells, which are not yet checked. A record whose cells fail must be read again alone.
    pub stack: &'a Stack,
    /// The fields of all of them, one record after another.
    pub(super) fields: Fields<'a>,
    /// How many fields each has.
    pub(super) width: usize,
}

impl<'a> Series<'a> {
    #[inline(always)]
    pub fn fields(&self) -> impl Iterator<Item = Fields<'a>> {
        self.fields
            .extents
            .chunks_exact(self.width)
            .map(|extents| Fields { extents, ..self.fields })
    }

    /// Whether each record has an id of its own in a form that passes. This spares looking at any id.
    #[inline(always)]
    pub fn has_ids_that(&self, pass: impl Fn(Form) -> bool) -> bool {
        let field = self.fields.slots.fields[slot::ID];
        field < self.width && self.fields().all(|fields| pass(fields.extents[field].form))
    }
}
