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
use crate::notation::value::{Form, Value};
use crate::puzzles::aids::Score;
use crate::puzzles::board::Board;
use crate::puzzles::common::base::Base;
use crate::puzzles::common::grade::{Claim, Grade, Step, Verdict};
use crate::puzzles::common::solution::{Detail, Search, Solution};
use crate::puzzles::solver::Solver;
use crate::puzzles::variant::Variant;
use crate::read::fields::Fields;
use crate::read::record::{Location, Record};
use crate::report::failure::Failure;
use crate::write::row::Row;
use crate::write::table::Table;

/// Those after the id.
const GRADE_COLUMNS: [&str; 4] = ["kind", "verdict", "expected", "reason"];
const SCORE_COLUMNS: [(&str, PlainType); 3] =
    [("steps", PlainType::Integer), ("left", PlainType::Integer), ("board_after", PlainType::Text)];

/// Grades replies and writes their rows, whichever file the rows follow.
pub struct GradeRows {
    pub columns: InputColumns,
    pub delivery: Delivery,
    pub search: Search,
    convention: Convention,
    extracts: bool,
    requires_moves: bool,
    pub has_score: bool,
    fields: Vec<String>,
    /// Which of those must hold the reply, and which of them have been seen to hold anything.
    named: [bool; 3],
    seen: [AtomicBool; 3],
}

/// What a row says, beside the input's own fields.
pub struct Graded<'a> {
    pub kind: Option<Variant>,
    pub verdict: &'static str,
    pub expected: &'a str,
    pub reason: String,
    /// The reply's moves, if they are to be scored; and then their score.
    pub steps: Option<Vec<Step>>,
    pub score: Option<Box<Score>>,
    pub sample: Option<u64>,
}

impl GradeRows {
    pub fn new(context: &Context, job: &Verify, columns: InputColumns) -> Result<Self, Failure> {
        let format = job.output.format_for(columns.first_format);
        let mut own = GRADE_COLUMNS.map(|name| (name, PlainType::Text)).to_vec();
        own.extend(SCORE_COLUMNS.into_iter().filter(|_| job.with_score));
        own.extend(job.sample_path().map(|_| ("sample", PlainType::Integer)));
        let table = Table::new(format, columns.around(&own), job.output.raw_cells, context.pool())?;
        Ok(Self {
            columns,
            delivery: Delivery::new(table, &job.output, job.fail_fast),
            search: job.search,
            convention: Convention { base: Base(job.base), moves_as: job.moves_as },
            extracts: job.extract,
            requires_moves: job.require_moves,
            has_score: job.with_score,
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
        let reply = reply.and_then(|reply| self.what_counts(reply));
        let (Grade { verdict, mut reason }, steps) = self.judge(reply, board, best);
        let kind = Some(board.variant());
        unit.tally.of(Some(board.kind())).count_verdict(verdict);
        match verdict {
            Verdict::Correct => {}
            Verdict::Undecided => {
                reason = format!("{at}: {reason}");
                unit.problem(|| reason.clone());
            }
            _ => unit.problem(|| format!("{at}: {}: {reason}", verdict.name())),
        }
        Graded {
            kind,
            verdict: verdict.name(),
            expected: best.answer(),
            reason,
            steps,
            score: None,
            sample: None,
        }
    }

    /// All threads share the flag, so it is written only once.
    #[inline(always)]
    fn see(&self, field: usize) {
        if !self.seen[field].load(Ordering::Relaxed) {
            self.seen[field].store(true, Ordering::Relaxed);
        }
    }

    /// The grade, and the reply's moves if they are to be scored.
    #[inline(always)]
    fn judge(
        &self,
        reply: Result<Reply<'_>, Grade>,
        board: &Board,
        best: &Solution,
    ) -> (Grade, Option<Vec<Step>>) {
        let claim = reply.and_then(|reply| self.claim(&reply, board));
        let steps =
            self.has_score.then(|| claim.as_ref().map(Claim::steps).unwrap_or_default().to_vec());
        (board.grade(best, claim), steps)
    }

    /// The reply without the fields that the flags rule out.
    #[inline(always)]
    fn what_counts<'a>(&self, mut reply: Reply<'a>) -> Result<Reply<'a>, Grade> {
        let has_names = self.named.contains(&true);
        if has_names {
            for field in (0..3).filter(|&field| reply.0[field].is_some()) {
                self.see(field);
            }
            // A set's own moves must not stand behind a bare count.
            if self.extracts || self.requires_moves && self.named[0] {
                reply.keep_only(self.named);
            }
            reply.let_named_speak(self.named);
        }
        if reply.is_absent() {
            let counted = (0..2).filter(|&field| self.named[field] || !has_names);
            let names = Vec::from_iter(counted.map(|field| &*self.fields[field])).join(" or ");
            return Err(Grade::missing(format!("the record has nothing in {names}")));
        }
        Ok(reply)
    }

    fn claim(&self, reply: &Reply<'_>, board: &Board) -> Result<Claim, Grade> {
        let claim = reply.claim(board, self.convention, self.extracts)?;
        if self.requires_moves && claim.is_bare() {
            return Err(Grade::missing("the answer has no moves, and --require moves is given"));
        }
        Ok(claim)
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
        let Graded { kind, verdict, expected, reason, score, sample, .. } = graded;
        for text in [&*kind.map(Variant::name).unwrap_or_default(), verdict, expected, reason] {
            row.text(text);
        }
        if self.has_score {
            write_score(score.as_deref(), &mut row);
        }
        if let Some(sample) = *sample {
            row.number(sample);
        }
        self.columns.write_kept_with(&mut row, kept);
        row.end();
    }
}

fn write_score(score: Option<&Score>, row: &mut Row<'_>) {
    row.number(score.map_or(0, |score| score.steps));
    match score.and_then(|score| score.left) {
        Some(left) => row.number(left.into()),
        None => row.value(Value { bytes: b"-1", form: Form::Json }, false),
    }
    row.board(score.map(|score| score.board_after.grid().view()).unwrap_or_default());
}

impl Graded<'_> {
    pub fn scored(self, board: &Board, solver: &mut Solver) -> Self {
        let score = self.steps.as_ref().map(|steps| Box::new(solver.score_steps(board, steps)));
        Self { score, ..self }
    }

    /// Counts a row that has no valid board.
    pub fn invalid(kind: Option<Variant>, reason: String, unit: &mut UnitOutput) -> Self {
        unit.tally.of(kind.map(Variant::kind)).invalid += 1;
        unit.problem(|| reason.clone());
        Self {
            kind,
            verdict: "invalid",
            expected: "",
            reason,
            steps: None,
            score: None,
            sample: None,
        }
    }
}

/// The reply of a record whose answer, moves and proof are its extras from `first_field` on.
#[inline(always)]
pub fn reply_of<'a>(fields: Fields<'a>, first_field: usize) -> Reply<'a> {
    let mut reply = Reply([None, None, None]);
    for (text, field) in reply.0.iter_mut().zip(first_field..) {
        let value = fields.extra(field);
        if !value.is_null() {
            *text = Some(value.prose());
        }
    }
    // A null answer is a blank one, as pandas writes it.
    if reply.0[1..] != [None, None] && fields.extra(first_field).form != Form::Absent {
        reply.0[0].get_or_insert_default();
    }
    reply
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

    /// Whether it can tell only at the end that its rows are right.
    fn is_provisional(&self) -> bool {
        false
    }

    /// Tells of what found no partner. It fails if that shows the rows to be joined wrongly.
    fn report(&self, context: &Context) -> Result<(), Failure>;
}

pub struct Grader {
    pub rows: Arc<GradeRows>,
    pub join: Arc<dyn Join>,
}

impl RowWriter for Grader {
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
