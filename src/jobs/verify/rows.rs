//! One row of grades.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::options::Verify;
use crate::engine::context::Context;
use crate::engine::delivery::{Delivery, UnitOutput};
use crate::engine::input_columns::InputColumns;
use crate::engine::row_writer::RowWriter;
use crate::notation::claim::Reply;
use crate::notation::column_type::PlainType;
use crate::notation::steps::Convention;
use crate::notation::value::Value;
use crate::puzzles::board::Board;
use crate::puzzles::common::base::Base;
use crate::puzzles::common::grade::{Claim, Grade, Verdict};
use crate::puzzles::common::solution::{Detail, Search, Solution};
use crate::puzzles::list::Kind;
use crate::puzzles::solver::Solver;
use crate::read::record::{Location, Record};
use crate::report::failure::Failure;
use crate::write::table::Table;

/// Those after the id.
const GRADE_COLUMNS: [&str; 4] = ["kind", "verdict", "expected", "reason"];

/// Grades replies and writes their rows, whichever file the rows follow.
pub struct GradeRows {
    pub columns: InputColumns,
    pub delivery: Delivery,
    pub search: Search,
    convention: Convention,
    extracts: bool,
    fields: Vec<String>,
    /// Which of those must hold the reply, and which of them have been seen to hold anything.
    named: [bool; 3],
    seen: [AtomicBool; 3],
}

/// What a row says, beside the input's own fields.
pub struct Graded<'a> {
    kind: Option<Kind>,
    verdict: &'static str,
    expected: &'a str,
    reason: String,
}

impl GradeRows {
    pub fn new(job: &Verify, columns: InputColumns) -> Result<Self, Failure> {
        let format = job.output.format_for(columns.first_format);
        let own = GRADE_COLUMNS.map(|name| (name, PlainType::Text));
        let table = Table::new(format, columns.around(&own), job.output.raw_cells)?;
        Ok(Self {
            columns,
            delivery: Delivery::new(table, &job.output, job.fail_fast),
            search: job.search,
            convention: Convention { base: Base(job.base), moves_as: job.moves_as },
            extracts: job.extract,
            fields: job.fields(),
            named: [job.extract || job.answer_field.is_some(), job.moves_field.is_some(), false],
            seen: Default::default(),
        })
    }

    /// Grades and counts a reply. Its error is the grade, when there is no one reply.
    pub fn grade<'a>(
        &self,
        reply: Result<Reply<'_>, Grade>,
        board: &Board,
        best: &'a Solution,
        at: Location<'_>,
        unit: &mut UnitOutput,
    ) -> Graded<'a> {
        let claim = reply.and_then(|reply| self.claim(reply, board));
        let Grade { verdict, mut reason } = board.grade(best, claim);
        let kind = Some(board.kind());
        unit.tally.of(kind).count_verdict(verdict);
        match verdict {
            Verdict::Correct => {}
            Verdict::Undecided => {
                reason = format!("{at}: {reason}");
                unit.problem(|| reason.clone());
            }
            _ => unit.problem(|| format!("{at}: {}: {reason}", verdict.name())),
        }
        Graded { kind, verdict: verdict.name(), expected: best.answer(), reason }
    }

    #[inline(always)]
    fn claim(&self, mut reply: Reply<'_>, board: &Board) -> Result<Claim, Grade> {
        let has_names = self.named.contains(&true);
        if has_names {
            for (text, seen) in reply.0.iter().zip(&self.seen) {
                if text.is_some() && !seen.load(Ordering::Relaxed) {
                    seen.store(true, Ordering::Relaxed);
                }
            }
            if self.extracts {
                reply.keep_only(self.named);
            }
            reply.let_named_speak(self.named);
        }
        if reply.is_absent() {
            let counted = (0..2).filter(|&field| self.named[field] || !has_names);
            let names = Vec::from_iter(counted.map(|field| &*self.fields[field])).join(" or ");
            return Err(Grade::missing(format!("the record has nothing in {names}")));
        }
        reply.claim(board, self.convention, self.extracts)
    }

    /// Warns of each named field that no reply had. `others` are the fields that they do have.
    pub fn tell_of_unseen_fields(&self, context: &Context, others: &str) {
        let counts = context.summary().counts();
        for (field, name) in self.fields.iter().enumerate() {
            if self.named[field]
                && !self.seen[field].load(Ordering::Relaxed)
                && counts.total() > counts.invalid
            {
                context
                    .log
                    .warn(format!("no record has anything in {name} (their fields are: {others})"));
            }
        }
    }

    /// `kept` gives the value of each kept field.
    pub fn write<'a>(
        &self,
        id: Value<'_>,
        at: Location<'_>,
        graded: &Graded<'_>,
        kept: impl Fn(usize) -> Value<'a>,
        unit: &mut UnitOutput,
    ) {
        let mut row = self.delivery.table.row(&mut unit.rows);
        self.columns.write_id(&mut row, id, at.number);
        let Graded { kind, verdict, expected, reason } = graded;
        for text in [kind.map_or("", Kind::name), verdict, expected, reason] {
            row.text(text);
        }
        self.columns.write_kept_with(&mut row, kept);
        row.end();
    }
}

impl Graded<'_> {
    /// Counts a row that has no valid board.
    pub fn invalid(kind: Option<Kind>, reason: String, unit: &mut UnitOutput) -> Self {
        unit.tally.of(kind).invalid += 1;
        unit.problem(|| reason.clone());
        Self { kind, verdict: "invalid", expected: "", reason }
    }
}

/// The reply of a record whose answer, moves and proof are its extras from `first_field` on.
#[inline(always)]
pub fn reply_of<'a>(record: &Record<'a>, first_field: usize) -> Reply<'a> {
    let text = |field| {
        let value = record.fields.extra(first_field + field);
        (!value.is_null()).then(|| value.prose())
    };
    Reply([text(0), text(1), text(2)])
}

/// Decides what the rows follow: the boards, or the answers.
pub trait Join: Send + Sync + 'static {
    /// Writes the row of `record`.
    fn grade(
        &self,
        rows: &GradeRows,
        record: &Record<'_>,
        at: Location<'_>,
        solver: &mut Solver,
        unit: &mut UnitOutput,
    );

    /// Tells of what found no partner.
    fn report(&self, context: &Context);
}

pub struct Grader {
    pub rows: Arc<GradeRows>,
    pub join: Arc<dyn Join>,
}

impl RowWriter for Grader {
    #[inline(always)]
    fn delivery(&self) -> &Delivery {
        &self.rows.delivery
    }

    fn solving(&self) -> (Search, Detail) {
        (self.rows.search, Detail::default())
    }

    fn write(
        &self,
        record: &Record<'_>,
        at: Location<'_>,
        solver: &mut Solver,
        unit: &mut UnitOutput,
    ) {
        self.rows.columns.note_surprises(record, at, unit);
        self.join.grade(&self.rows, record, at, solver, unit);
    }
}
