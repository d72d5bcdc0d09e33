//! Many boards in little memory: their texts end to end.

use std::sync::atomic::AtomicBool;

use crate::notation::board::{Hints, parse_board};
use crate::notation::cells::Notation;
use crate::notation::error::BoardError;
use crate::notation::marks::Marks;
use crate::notation::value::{Extent, Form, Value};
use crate::puzzles::board::Board;
use crate::puzzles::variant::Variant;
use crate::read::formats::typed;

/// The places of a board's values. Its kept fields follow.
const ID: usize = 0;
const BOARD: usize = 1;

pub struct Entry {
    /// Where its values start, as a typed record.
    start: usize,
    pub number: u64,
    variant: Option<Variant>,
    /// `None` if its text is not a board, but why there is none.
    states: Option<u8>,
    pub is_answered: AtomicBool,
}

/// Boards in the order of their files.
#[derive(Default)]
pub struct BoardList {
    values: Vec<u8>,
    pub entries: Vec<Entry>,
}

impl BoardList {
    pub fn push<'a>(
        &mut self,
        id: &str,
        number: u64,
        board: Result<&Board, BoardError>,
        kept: impl Iterator<Item = Value<'a>>,
    ) {
        let (variant, states, text) = match board {
            Ok(board) => (Some(board.variant()), Some(board.states()), board.to_string()),
            Err(error) => (error.variant, None, error.cause),
        };
        self.entries.push(Entry {
            start: self.values.len(),
            number,
            variant,
            states,
            is_answered: false.into(),
        });
        for text in [id, &text] {
            self.push_value(Value::of_text(text));
        }
        for value in kept {
            self.push_value(value);
        }
    }

    pub fn append(&mut self, later: Self) {
        let moved = |entry: Entry| Entry { start: entry.start + self.values.len(), ..entry };
        self.entries.extend(later.entries.into_iter().map(moved));
        self.values.extend(later.values);
    }

    fn push_value(&mut self, value: Value<'_>) {
        typed::push_value(&mut self.values, |out| {
            out.extend_from_slice(value.bytes);
            value.form
        });
    }

    fn record(&self, index: usize) -> &[u8] {
        let end = self.entries.get(index + 1).map_or(self.values.len(), |next| next.start);
        &self.values[self.entries[index].start..end]
    }

    fn value(&self, index: usize, place: usize) -> Value<'_> {
        let record = self.record(index);
        let absent = Extent::new(0..0, Form::Absent);
        typed::values(record, 0..record.len()).nth(place).unwrap_or(absent).value(record)
    }

    pub fn id(&self, index: usize) -> &[u8] {
        self.value(index, ID).bytes
    }

    pub fn text_len(&self, index: usize) -> usize {
        self.value(index, BOARD).bytes.len()
    }

    pub fn kept(&self, index: usize, field: usize) -> Value<'_> {
        self.value(index, BOARD + 1 + field)
    }

    pub fn board(&self, index: usize) -> Result<Board, BoardError> {
        let Entry { variant, states, .. } = self.entries[index];
        let text = self.value(index, BOARD);
        let states = states.ok_or_else(|| BoardError { variant, cause: text.text().into() })?;
        parse_board(
            text,
            Notation { marks: Some(Marks::OURS), ..Notation::default() }.of_record(variant),
            &Hints { states: Some(states), variant, ..Hints::default() },
        )
    }

    pub fn are_one_board(&self, first: usize, second: usize) -> bool {
        let [first, second] = [first, second].map(|index| {
            let Entry { variant, states, .. } = self.entries[index];
            (variant, states, self.value(index, BOARD).bytes)
        });
        first == second
    }
}
