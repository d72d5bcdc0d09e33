//! One row of grades.

use std::sync::atomic::{AtomicBool, Ordering};

use super::groups::Outcome;
use super::options::Verify;
use super::samples::{ReplyFields, Sample};
use crate::base::Failure;
use crate::engine::{BatchOutput, Context, Delivery, InputColumns};
use crate::notation::value::PlainType::{self, Float, Integer, Text};
use crate::notation::{Form, Value};
use crate::puzzles::{Board, Cause, Grade, Score, Solution, Solver, Variant, Verdict};
use crate::read::{Location, same_name};
use crate::replies::reward::Assessment;
use crate::replies::{Grading, Reply};
use crate::write::Row;

/// The columns after the id.
const GRADE_COLUMNS: [&str; 4] = ["kind", "verdict", "expected", "reason"];
const SCORE_COLUMNS: [(&str, PlainType); 3] =
    [("steps", Integer), ("left", Integer), ("board_after", Text)];

const REWARD_COLUMNS: [(&str, PlainType); 2] = [("reward", Float), ("cause", Text)];

/// Grades replies and writes their rows, whichever file the rows follow.
pub struct GradeRows {
    pub columns: InputColumns,
    pub delivery: Delivery,
    pub replies: ReplyFields,
    grading: Grading,
    has_score: bool,
    has_reward: bool,
    /// For each field of `--by`, its place among the kept ones. `kind` has none.
    grouped: Vec<Option<usize>>,
    /// Whether any reply has had an answer, and whether any has had moves.
    has_seen: [AtomicBool; 2],
}

/// The rows of one batch, and what they add to the groups.
#[derive(Default)]
pub struct GradedBatch {
    pub output: BatchOutput,
    pub outcomes: Vec<Outcome>,
}

/// What a row says, beside the input's own fields.
#[derive(Default)]
pub struct Graded<'a> {
    pub kind: Option<Variant>,
    /// `None` for a row that has no valid board.
    pub verdict: Option<Verdict>,
    pub expected: &'a str,
    pub reason: String,
    pub score: Option<Score>,
    pub reward: f64,
    pub cause: Option<Cause>,
    pub sample: u64,
    /// Tells the row's board from the others.
    pub board: u64,
}

impl GradeRows {
    /// `columns` has the fields of `--by` among its kept ones, after the `shown` that are written.
    pub fn new(
        context: &Context,
        job: &Verify,
        (mut columns, shown): (InputColumns, usize),
        replies: ReplyFields,
    ) -> Result<Self, Failure> {
        let place_of = |name: &String| {
            let names = || columns.kept.iter().map(|kept| &kept.name);
            let exact = names().position(|kept| kept == name);
            exact
                .or(names().position(|kept| same_name(kept, name)))
                .filter(|_| !same_name(name, "kind"))
        };
        let grouped = job.by.iter().map(place_of).collect();
        columns.kept.truncate(shown);

        let format = job.output.format_for(columns.first_format);
        let mut own = GRADE_COLUMNS.map(|name| (name, Text)).to_vec();
        own.extend(SCORE_COLUMNS.into_iter().filter(|_| job.with_score));
        own.extend(REWARD_COLUMNS.into_iter().filter(|_| job.with_reward));
        own.extend(replies.has_samples().then_some(("sample", Integer)));
        let all_columns = columns.around(&own);
        Ok(Self {
            delivery: Delivery::new(context, (format, &job.output), all_columns, job.fail_fast)?,
            columns,
            replies,
            grading: job.grading(),
            has_score: job.with_score,
            has_reward: job.with_reward,
            grouped,
            has_seen: Default::default(),
        })
    }

    /// Grades and counts a reply.
    pub fn grade<'a>(
        &self,
        reply: Sample<'_>,
        (board, best): (&Board, &'a Solution),
        at: Location<'_>,
        solver: &mut Solver,
        output: &mut BatchOutput,
    ) -> Graded<'a> {
        let claim = reply
            .inspect(|reply| self.see(reply))
            .and_then(|reply| self.grading.claim(reply, board));
        // Partial credit takes a second search, so it is found only on request.
        let (grade, score, reward) =
            if self.has_score || self.has_reward || !self.grouped.is_empty() {
                let Assessment { grade, score, reward, .. } =
                    Assessment::new(claim, (board, best), solver);
                (grade, Some(score), reward)
            } else {
                (board.grade(best, claim), None, 0.0)
            };
        let Grade { verdict, mut reason, cause } = grade;
        output.tally.of(Some(board.kind())).count_verdict(verdict);
        match verdict {
            Verdict::Correct => {}
            Verdict::Undecided => {
                reason = format!("{at}: {reason}");
                output.problem(|| reason.clone());
            }
            _ => output.problem(|| format!("{at}: {}: {reason}", verdict.name())),
        }
        let (kind, verdict, expected) = (Some(board.variant()), Some(verdict), best.answer());
        Graded {
            kind,
            verdict,
            expected,
            reason,
            score,
            reward,
            cause,
            sample: 0,
            board: at.number,
        }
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
        batch: &mut GradedBatch,
    ) {
        let mut row = self.delivery.table.row(&mut batch.output.rows);
        self.columns.write_id(&mut row, id, at.number);
        let &Graded { verdict, expected, ref reason, reward, cause, board, .. } = graded;
        let kind = graded.kind.map(Variant::name).unwrap_or_default();
        for text in [&*kind, verdict.map_or("invalid", Verdict::name), expected, reason] {
            row.text(text);
        }
        if self.has_score {
            write_score(graded.score.as_ref(), &mut row);
        }
        if self.has_reward {
            row.float(reward);
            row.text(cause.map_or("", Cause::name));
        }
        if self.replies.has_samples() {
            row.number(graded.sample);
        }
        self.columns.write_kept_with(&mut row, &kept);
        row.end();

        if !self.grouped.is_empty() && verdict.is_some() {
            let value =
                |place: &Option<usize>| place.map_or(kind.clone().into(), |at| json_of(kept(at)));
            let values = self.grouped.iter().map(value).collect();
            let is_correct = verdict == Some(Verdict::Correct);
            batch.outcomes.push(Outcome { values, board, is_correct, cause });
        }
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
        Self { kind, reason, ..Self::default() }
    }
}

fn json_of(value: Value<'_>) -> serde_json::Value {
    if value.is_string() {
        value.text().into()
    } else {
        serde_json::from_slice(value.bytes).unwrap_or_default()
    }
}
