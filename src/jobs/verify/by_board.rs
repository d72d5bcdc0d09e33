//! A row for each board, whose answer is in its own record or in a file of answers.

use std::borrow::Cow;
use std::sync::Arc;

use fearless_simd::{Level, Simd};

use super::answers::Answers;
use super::ids::Repeats;
use super::rows::{GradeRows, Graded, Join, reply_of};
use crate::engine::context::Context;
use crate::engine::delivery::UnitOutput;
use crate::notation::claim::Reply;
use crate::puzzles::common::grade::Grade;
use crate::puzzles::common::solution::Solution;
use crate::puzzles::solver::Solver;
use crate::read::fields::Fields;
use crate::read::record::{Location, Locations, Record, Series};
use crate::report::failure::Failure;
use crate::report::words::listed;
use crate::vector::dispatch::dispatch;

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

    /// The answer as it is written, if the reply has nothing else.
    #[inline(always)]
    fn lone_answer<'a>(&'a self, fields: Fields<'a>, at: Location<'_>) -> Option<&'a [u8]> {
        let Some(answers) = &self.answers else {
            let is_alone = (1..3).all(|other| fields.extra(self.first_field + other).is_null());
            return is_alone.then(|| fields.extra(self.first_field).bytes);
        };
        let id = at.id_of(fields);
        answers.check_join(&id, at).ok()?;
        match answers.find(&id, at) {
            Ok(Reply([Some(Cow::Borrowed(answer)), None, None])) => Some(answer.as_bytes()),
            _ => None,
        }
    }

    #[inline(always)]
    fn grade_stack<S: Simd>(
        &self,
        simd: S,
        rows: &GradeRows,
        (series, at): (&Series<'_>, Locations<'_>),
        solver: &mut Solver,
        unit: &mut UnitOutput,
    ) -> usize {
        let answers = solver.solve_stack(simd, series.model, series.stack);
        let mut board = series.model.clone();
        let mut best = Solution::default();
        for (index, fields) in series.fields().take(answers.len).enumerate() {
            let at = at.of(index);
            if self.repeats.contains(at.number) {
                return index;
            }
            if series.model.variant().is_plain()
                && let Some((answer, count)) =
                    self.lone_answer(fields, at).zip(answers.count(index))
                && rows.try_right_count(
                    simd,
                    answer,
                    (series.model.kind(), count),
                    (fields, at),
                    unit,
                )
            {
                continue;
            }
            let Some(reply) = self.reply(fields, at, unit) else { return index + 1 };
            board.become_stacked(simd, series.stack, index);
            answers.copy_answer(index, &mut best);
            let graded = rows.grade(reply, &board, &best, at, unit);
            rows.write(fields.id(), at, &graded, |kept| fields.extra(kept), unit);
            if rows.delivery.must_end(unit) {
                return index + 1;
            }
        }
        answers.len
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

    fn grade_series(
        &self,
        rows: &GradeRows,
        series: (&Series<'_>, Locations<'_>),
        solver: &mut Solver,
        unit: &mut UnitOutput,
    ) -> usize {
        dispatch!(Level::new(), simd => self.grade_stack(simd, rows, series, solver, unit))
    }

    fn is_provisional(&self) -> bool {
        self.answers.as_ref().is_some_and(|answers| answers.has_positions)
    }

    fn report(&self, context: &Context) -> Result<(), Failure> {
        self.answers.as_ref().map_or(Ok(()), |answers| answers.report(context))
    }
}
