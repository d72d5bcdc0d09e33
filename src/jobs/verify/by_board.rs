//! A row for each board, whose answer is in its own record or in a file of answers.

use super::answers::Answers;
use super::rows::{GradeRows, Graded, Join, reply_of};
use crate::engine::context::Context;
use crate::engine::delivery::UnitOutput;
use crate::puzzles::solver::Solver;
use crate::read::record::{Location, Record};

pub struct ByBoard {
    pub answers: Option<Answers>,
    /// Without those: where the answer stands among a record's extras.
    pub first_field: usize,
}

impl Join for ByBoard {
    fn grade(
        &self,
        rows: &GradeRows,
        record: &Record<'_>,
        at: Location<'_>,
        solver: &mut Solver,
        unit: &mut UnitOutput,
    ) {
        let reply = match &self.answers {
            Some(answers) => {
                let id = at.id_of(record);
                if let Err(error) = answers.check_join(&id, at) {
                    unit.failure = Some(error);
                    return;
                }
                answers.find(&id)
            }
            None => Ok(reply_of(record, self.first_field)),
        };
        let graded = match record.board {
            Ok(board) => rows.grade(reply, board, solver.solve(board), at, unit),
            Err(error) => Graded::invalid(error.kind, format!("{at}: {error}"), unit),
        };
        rows.write(record.fields.id(), at, &graded, |kept| record.fields.extra(kept), unit);
    }

    fn report(&self, context: &Context) {
        if let Some(answers) = &self.answers {
            answers.report(context);
        }
    }
}
