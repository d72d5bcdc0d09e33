//! One row of grades.

use std::sync::atomic::{AtomicBool, Ordering};

use super::options::Verify;
use crate::base::Failure;
use crate::engine::{BatchOutput, Context, Delivery, InputColumns};
use crate::notation::value::PlainType::{self, Integer, Text};
use crate::notation::{Form, Value};
use crate::puzzles::{Board, Claim, Grade, Score, Solution, Solver, Variant, Verdict};
use crate::read::{Fields, Location};
use crate::replies::{Grading, Reply};
use crate::write::Row;

/// The columns after the id.
const GRADE_COLUMNS: [&str; 4] = ["kind", "verdict", "expected", "reason"];
const SCORE_COLUMNS: [(&str, PlainType); 3] =
    [("steps", Integer), ("left", Integer), ("board_after", Text)];

/// Grades replies and writes their rows, whichever file the rows follow.
pub struct GradeRows {
    pub columns: InputColumns,
    pub delivery: Delivery,
    grading: Grading,
    has_score: bool,
    /// Whether any reply has had an answer, and whether any has had moves.
    has_seen: [AtomicBool; 2],
}

/// What a row says, beside the input's own fields.
#[derive(Default)]
pub struct Graded<'a> {
    pub kind: Option<Variant>,
    pub verdict: &'static str,
    pub expected: &'a str,
    pub reason: String,
    pub score: Option<Score>,
    pub sample: Option<u64>,
}

impl GradeRows {
    pub fn new(context: &Context, job: &Verify, columns: InputColumns) -> Result<Self, Failure> {
        let format = job.output.format_for(columns.first_format);
        let mut own = GRADE_COLUMNS.map(|name| (name, Text)).to_vec();
        own.extend(SCORE_COLUMNS.into_iter().filter(|_| job.with_score));
        own.extend(job.sample_path().map(|_| ("sample", Integer)));
        Ok(Self {
            delivery: Delivery::new(
                context,
                (format, &job.output),
                columns.around(&own),
                job.fail_fast,
            )?,
            columns,
            grading: job.grading(),
            has_score: job.with_score,
            has_seen: Default::default(),
        })
    }

    /// Grades and counts a reply. Its error is the grade, when there is no one reply.
    pub fn grade<'a>(
        &self,
        reply: Result<Reply<'_>, Grade>,
        (board, best): (&Board, &'a Solution),
        at: Location<'_>,
        solver: &mut Solver,
        output: &mut BatchOutput,
    ) -> Graded<'a> {
        let claim = reply
            .inspect(|reply| self.see(reply))
            .and_then(|reply| self.grading.claim(reply, board));
        let steps = claim.as_ref().map(Claim::steps).unwrap_or_default();
        let score = self.has_score.then(|| solver.score_steps(board, steps));
        let Grade { verdict, mut reason } = board.grade(best, claim);
        output.tally.of(Some(board.kind())).count_verdict(verdict);
        match verdict {
            Verdict::Correct => {}
            Verdict::Undecided => {
                reason = format!("{at}: {reason}");
                output.problem(|| reason.clone());
            }
            _ => output.problem(|| format!("{at}: {}: {reason}", verdict.name())),
        }
        let (kind, verdict) = (Some(board.variant()), verdict.name());
        Graded { kind, verdict, expected: best.answer(), reason, score, sample: None }
    }

    fn see(&self, reply: &Reply<'_>) {
        for (has_seen, text) in self.has_seen.iter().zip([&reply.answer, &reply.moves]) {
            // All threads share the flag, so it is written only once.
            if text.is_some() && !has_seen.load(Ordering::Relaxed) {
                has_seen.store(true, Ordering::Relaxed);
            }
        }
    }

    /// Warns of each named field that no reply had. `others` are the fields that they do have.
    pub fn tell_of_unseen_fields(&self, context: &Context, others: &str) {
        let counts = context.summary().counts();
        let named = [&self.grading.answer_field, &self.grading.moves_field];
        for (name, has_seen) in named.into_iter().zip(&self.has_seen) {
            if let Some(name) = name
                && !has_seen.load(Ordering::Relaxed)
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
        output: &mut BatchOutput,
    ) {
        let mut row = self.delivery.table.row(&mut output.rows);
        self.columns.write_id(&mut row, id, at.number);
        let Graded { kind, verdict, expected, reason, score, sample } = graded;
        for text in [&*kind.map(Variant::name).unwrap_or_default(), verdict, expected, reason] {
            row.text(text);
        }
        if self.has_score {
            write_score(score.as_ref(), &mut row);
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
    /// Counts a row that has no valid board.
    pub fn invalid(kind: Option<Variant>, reason: String, output: &mut BatchOutput) -> Self {
        output.tally.of(kind.map(Variant::kind)).invalid += 1;
        output.problem(|| reason.clone());
        Self { kind, verdict: "invalid", reason, ..Self::default() }
    }
}

/// The reply of a record whose answer, moves and proof are its extras from `first_field` on.
pub fn reply_of<'a>(fields: Fields<'a>, first_field: usize) -> Reply<'a> {
    let values = [0, 1, 2].map(|field| fields.extra(first_field + field));
    let [mut answer, moves, proof] = values.map(|value| (!value.is_null()).then(|| value.prose()));
    // A null answer is a blank one, as pandas writes it.
    if (moves.is_some() || proof.is_some()) && values[0].form != Form::Absent {
        answer.get_or_insert_default();
    }
    Reply { answer, moves, proof }
}
