//! One row of grades for each record.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::answers::Answers;
use super::reply::Reply;
use crate::column_type::StoredColumns;
use crate::engine::delivery::{Delivery, UnitOutput};
use crate::engine::handler::Handler;
use crate::engine::input_columns::InputColumns;
use crate::puzzles::board::Board;
use crate::puzzles::common::grade::{Claim, Grade, Verdict};
use crate::puzzles::common::solution::{Detail, Search, Solution, Status};
use crate::puzzles::common::states::StatesEvidence;
use crate::puzzles::list::Kind;
use crate::puzzles::solver::Solver;
use crate::read::record::{Location, Record};

/// Those after the id.
pub const GRADE_COLUMNS: [&str; 4] = ["kind", "verdict", "expected", "reason"];

pub struct Grader {
    pub columns: InputColumns,
    pub delivery: Delivery,
    pub search: Search,
    pub fields: Vec<String>,
    /// Where those stand among a record's extras.
    pub first_field: usize,
    pub answers: Option<Arc<Answers>>,
}

impl Grader {
    fn grade(&self, reply: Result<Reply<'_>, Grade>, board: &Board, best: &Solution) -> Grade {
        match reply {
            _ if best.status() == Status::Undecided => board.grade(best, &Claim::default()),
            Ok(reply) if reply.is_absent() => Grade::missing(format!(
                "the record has nothing in {} or {}",
                self.fields[0], self.fields[1]
            )),
            Ok(reply) => board.grade(best, &reply.claim(board.kind())),
            Err(grade) => grade,
        }
    }
}

impl Handler for Grader {
    type Part = UnitOutput;

    fn solving(&self) -> (Search, Detail) {
        (self.search, Detail::default())
    }

    fn begin(&self) -> UnitOutput {
        self.delivery.begin()
    }

    fn handle(
        &self,
        record: &Record<'_>,
        at: Location<'_>,
        solver: &mut Solver,
        unit: &mut UnitOutput,
    ) {
        self.columns.note_surprises(record, at, unit);
        let reply = match &self.answers {
            Some(answers) => {
                let id = at.id_of(record);
                if let Err(error) = answers.check_join(&id, at) {
                    unit.failure = Some(error);
                    return;
                }
                answers.find(&id)
            }
            None => Ok(Reply::of(record, self.first_field)),
        };
        unit.tally.evidence +=
            record.board.ok().and_then(Board::states_evidence).unwrap_or_default();
        let kind = record.kind();
        let (verdict, expected, reason) = match record.board {
            Ok(board) => {
                let best = solver.solve(board);
                let Grade { verdict, mut reason } = self.grade(reply, board, best);
                unit.tally.of(kind).count_verdict(verdict);
                match verdict {
                    Verdict::Correct => {}
                    Verdict::Undecided => {
                        reason = format!("{at}: {reason}");
                        unit.problem(|| reason.clone());
                    }
                    _ => unit.problem(|| format!("{at}: {}: {reason}", verdict.name())),
                }
                (verdict.name(), best.answer(), reason)
            }
            Err(error) => {
                let reason = format!("{at}: {error}");
                unit.tally.of(kind).invalid += 1;
                unit.problem(|| reason.clone());
                ("invalid", "", reason)
            }
        };
        let mut row = self.delivery.table.row(&mut unit.rows);
        self.columns.write_id(&mut row, record.fields.id(), at.number);
        for text in [kind.map_or("", Kind::name), verdict, expected, &reason] {
            row.text(text);
        }
        self.columns.write_kept(&mut row, record.fields);
        row.end();
    }

    #[inline(always)]
    fn has_room(&self, unit: &UnitOutput) -> ControlFlow<()> {
        self.delivery.has_room(unit)
    }

    fn evidence(&self, unit: &UnitOutput) -> StatesEvidence {
        unit.tally.evidence
    }

    fn finish(&self, unit: &mut UnitOutput, stored: StoredColumns) {
        self.delivery.pack(unit, &stored);
    }
}
