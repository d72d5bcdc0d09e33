//! A row for each board, whose answer is in its own record or in a file of answers.

use std::sync::Arc;

use super::answers::Answers;
use super::ids::Repeats;
use super::rows::{GradeRows, Graded, Join, reply_of};
use crate::engine::context::Context;
use crate::engine::delivery::UnitOutput;
use crate::notation::claim::Reply;
use crate::puzzles::common::grade::Grade;
use crate::puzzles::solver::Solver;
use crate::read::fields::Fields;
use crate::read::record::{Location, Record};
use crate::report::failure::Failure;
use crate::report::words::listed;

pub struct ByBoard {
    pub answers: Option<Answers>,
    /// Without those: where the answer stands among a record's extras.
    pub first_field: usize,
    /// With those: the boards that cannot be told from an earlier one.
    pub repeats: Arc<Repeats>,
}

impl ByBoard {
    /// `None` if the run must end here, for the reason that `unit` is given.
    #[inline(always)]
    fn reply<'a>(
        &'a self,
        fields: Fields<'a>,
        at: Location<'_>,
        unit: &mut UnitOutput,
    ) -> Option<Result<Reply<'a>, Grade>> {
        let Some(answers) = &self.answers else {
            return Some(Ok(reply_of(fields, self.first_field)));
        };
        let id = at.id_of(fields);
        unit.failure = answers.check_join(&id, at).err();
        unit.failure.is_none().then(|| answers.find(&id, at))
    }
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
        let Some(reply) = self.reply(record.fields, at, unit) else { return };
        let best;
        let graded = match record.board {
            Ok(board) if self.repeats.contains(at.number) => {
                let id = listed([at.id_of(record.fields)]);
                let reason = format!("{at}: an earlier board has the id {id} too");
                Graded::invalid(Some(board.variant()), reason, unit)
            }
            Ok(board) if rows.has_score => {
                best = solver.solve(board).clone();
                rows.grade(reply, board, &best, at, unit).scored(board, solver)
            }
            Ok(board) => rows.grade(reply, board, solver.solve(board), at, unit),
            Err(error) => Graded::invalid(error.variant, format!("{at}: {error}"), unit),
        };
        rows.write(record.fields.id(), at, &graded, |kept| record.fields.extra(kept), unit);
    }

    fn is_provisional(&self) -> bool {
        self.answers.as_ref().is_some_and(|answers| answers.has_positions)
    }

    fn report(&self, context: &Context) -> Result<(), Failure> {
        self.answers.as_ref().map_or(Ok(()), |answers| answers.report(context))
    }
}
