//! Picks the records to be shown.

use std::collections::HashSet;

use crate::engine::handler::Handler;
use crate::puzzles::board::Board;
use crate::puzzles::solver::Solver;
use crate::read::record::{Location, Record};

/// A part holds no more records than this, since a board in memory dwarfs its text.
const MOST_PICKED: usize = 1024;

/// A record's id, and its board or its error.
pub type Picked = (String, Result<Board, String>);

pub struct Picker {
    /// All records are picked if there are none.
    pub ids: HashSet<String>,
}

impl Handler for Picker {
    type Part = Vec<Picked>;

    fn handle(&self, record: &Record<'_>, at: Location<'_>, _: &mut Solver, part: &mut Self::Part) {
        if self.uses_board(record, at) {
            let board = record.board.cloned().map_err(|error| format!("{at}: {error}"));
            part.push((at.id_of(record.fields).into_owned(), board));
        }
    }

    fn has_room(&self, part: &Self::Part) -> bool {
        part.len() < MOST_PICKED
    }

    fn uses_board(&self, record: &Record<'_>, at: Location<'_>) -> bool {
        self.ids.is_empty() || self.ids.contains(&at.id_of(record.fields).into_owned())
    }
}
