//! Picks the records to be shown.

use std::collections::HashSet;
use std::ops::ControlFlow;

use crate::engine::handler::Handler;
use crate::puzzles::board::Board;
use crate::puzzles::common::states::StatesEvidence;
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

    fn begin(&self) -> Self::Part {
        Vec::new()
    }

    fn handle(&self, record: &Record<'_>, at: Location<'_>, _: &mut Solver, part: &mut Self::Part) {
        let id = at.id_of(record);
        if self.ids.is_empty() || self.ids.contains(&id) {
            part.push((id, record.board.cloned().map_err(|error| format!("{at}: {error}"))));
        }
    }

    fn has_room(&self, part: &Self::Part) -> ControlFlow<()> {
        if part.len() == MOST_PICKED { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn evidence(&self, part: &Self::Part) -> StatesEvidence {
        let mut evidence = StatesEvidence::default();
        let boards = part.iter().filter_map(|(_, board)| board.as_ref().ok());
        for of_board in boards.filter_map(Board::states_evidence) {
            evidence += of_board;
        }
        evidence
    }
}
