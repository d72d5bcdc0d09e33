//! A row for each board, whose answer is in its own record or in a file of answers.

use std::sync::Arc;

use super::answers::Answers;
use super::ids::Repeats;
use super::rows::{GradeRows, Graded, reply_of};
use crate::engine::delivery::BatchOutput;
use crate::puzzles::solver::Solver;
use crate::read::record::{Location, Record};
use crate::report::words::listed;

pub struct ByBoard {
    pub answers: Option<Answers>,
    /// With no file of answers: where the answer stands among a record's extras.
    pub first_field: usize,
    /// With a file of answers: the boards that cannot be told from an earlier one.
    pub repeats: Arc<Repeats>,
}

impl ByBoard {
    pub fn grade(
        &self,
        rows: &GradeRows,
        record: &Record<'_>,
        at: Location<'_>,
        solver: &mut Solver,
        output: &mut BatchOutput,
    ) {
        let reply = match &self.answers {
            Some(answers) => {
                let id = at.id_of(record.fields);
                if let Err(failure) = answers.check_join(&id, at) {
                    return output.failure = Some(failure);
                }
                answers.find(&id, at)
            }
            None => Ok(reply_of(record.fields, self.first_field)),
        };
        let best;
        let graded = match record.board {
            Ok(board) if self.repeats.contains(at.number) => {
                let id = listed([at.id_of(record.fields)]);
                let reason = format!("{at}: an earlier board has the id {id} too");
                Graded::invalid(Some(board.variant()), reason, output)
            }
            Ok(board) => {
                best = solver.solve(board).clone();
                rows.grade(reply, (board, &best), at, solver, output)
            }
            Err(error) => Graded::invalid(error.variant, format!("{at}: {error}"), output),
        };
        rows.write(record.fields.id(), at, &graded, |kept| record.fields.extra(kept), output);
    }
}
