//! Refuses an input whose first boards show that a default would probably misread them: hands that
//! seem to have fewer than four states, and zeros that seem to be tiles.

use std::collections::HashMap;

use super::head::HEAD_BYTES;
use crate::base::Flaw;
use crate::puzzles::{Board, DEFAULT_STATES};
use crate::read::dialect::Dialect;
use crate::read::names::{JUDGES_FIELD, same_name};
use crate::read::record::Record;
use crate::read::records::InputChunk;
use crate::read::request::ReadRequest;
use crate::read::schema::{Schema, slot};

/// Fewer boards than this may lack the highest hand by chance.
const MANY: u64 = 10;

pub struct HeadBoards {
    /// Whether a default could still be wrong, as far as the flags and the boards so far tell.
    doubts_states: bool,
    doubts_zeros: bool,
    /// The boards that take the default states, and their highest hand.
    with_default_states: u64,
    highest_hand: u8,
    /// Whether any board of names has been seen.
    has_names: bool,
    bytes: usize,
}

impl HeadBoards {
    /// Also returns the schema by which the records are to be read. It wants the boards alone.
    pub fn new(dialect: &Dialect, request: &ReadRequest) -> Result<(Self, Schema), Flaw> {
        let mut dialect = dialect.clone();
        dialect.add_folder_fields();
        let schema = Schema::new(dialect, request.options.clone(), &ReadRequest::default())?;
        let board_field = schema.dialect.fields.get(schema.slots.fields[slot::BOARD]);
        let last_name = board_field.and_then(|field| field.name.rsplit('.').next());
        let is_the_judges = last_name.is_some_and(|name| same_name(name, JUDGES_FIELD));
        let has_boards = !schema.dialect.board_names.is_empty();
        let boards = Self {
            doubts_states: has_boards && schema.context.states.is_none() && !is_the_judges,
            doubts_zeros: has_boards && request.options.empty.is_empty(),
            with_default_states: 0,
            highest_hand: 0,
            has_names: false,
            bytes: 0,
        };
        Ok((boards, schema))
    }

    pub fn add(&mut self, chunk: &InputChunk) {
        let all = 0..chunk.raw.spans.len();
        chunk.read(all, 1, |records| records.for_each(|record| self.add_record(record)));
        self.bytes += chunk.raw.spans.iter().map(|span| span.range().len()).sum::<usize>();
    }

    /// Whether it has seen as much as a head holds.
    pub fn is_full(&self) -> bool {
        self.bytes >= HEAD_BYTES
    }

    pub fn check(&self) -> Result<(), Flaw> {
        if self.doubts_states && (self.highest_hand == 1 || self.with_default_states >= MANY) {
            let highest = self.highest_hand.max(1);
            return Err(format!(
                "no hand of the first boards is above {highest}, and nothing says how many states \
                 they have; give --states {}, or --states {DEFAULT_STATES} for the default",
                highest + 1
            ));
        }
        if self.doubts_zeros && self.has_names {
            let cause = "0 could be an empty cell or a tile, as there are as many zeros as tiles \
                of some name; give --empty 0 if it is empty, or else what is, such as --empty=-1; \
                a . is always empty";
            return Err(cause.into());
        }
        Ok(())
    }

    fn add_record(&mut self, record: &Record<'_>) {
        let (Ok(board), Some(spelled)) = (record.board, record.spelled) else { return };
        let puzzle = board.kind().descriptor();
        let takes_default =
            || !spelled.is_boolean && record.fields.get(slot::STATES).count() == Ok(None);
        if self.doubts_states && puzzle.has_hands && takes_default() {
            let hands = board.cells().iter().map(|cell| cell.saturating_sub(b'0'));
            self.highest_hand = hands.fold(self.highest_hand, u8::max);
            self.with_default_states += 1;
            self.doubts_states = self.highest_hand < DEFAULT_STATES - 1;
        }
        if self.doubts_zeros && puzzle.cells.are_words {
            self.has_names = true;
            self.doubts_zeros = has_name_with_copies(board, spelled.zeros);
        }
    }
}

fn has_name_with_copies(board: &Board, copies: u32) -> bool {
    let grid = board.grid().view();
    let mut counts = HashMap::<_, u32>::new();
    for word in (0..grid.cells.len()).map(|cell| grid.word(cell)) {
        *counts.entry(word).or_default() += 1;
    }
    counts.iter().any(|(&word, &count)| !matches!(word, "." | "*") && count == copies)
}
