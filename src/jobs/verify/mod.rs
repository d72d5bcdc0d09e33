//! Grades answers by the rules.

pub mod answers;
pub mod reply;
pub mod store;

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use self::answers::Answers;
use self::reply::Reply;
use crate::engine::batches::Batches;
use crate::engine::inputs::{Inputs, expect_bytes, file_ids};
use crate::engine::kept::{InputColumns, Keep};
use crate::engine::output::{Delivery, Output, Rows};
use crate::engine::records::{Handler, Location, for_each_record};
use crate::engine::runner::Runner;
use crate::engine::summary::Summary;
use crate::engine::summary_file::{Subject, SummaryFile};
use crate::error::Error;
use crate::io::sink::Sink;
use crate::io::source::Source;
use crate::puzzles::board::Board;
use crate::puzzles::common::grade::{Claim, Grade, Verdict};
use crate::puzzles::common::solution::{Detail, Search, Solution, Status};
use crate::puzzles::common::states::StatesEvidence;
use crate::puzzles::list::Kind;
use crate::puzzles::solver::Solver;
use crate::read::open::Opener;
use crate::read::reader::Record;
use crate::write::rows::Table;

/// The job of grading: a row with a verdict for each record, in order.
///
/// ```
/// use puzzlekey::{Runner, Verify};
///
/// let folder = tempfile::tempdir()?;
/// let homework = folder.path().join("homework.csv");
/// std::fs::write(&homework, "board,answer\nAA/BB,AB\nAA/BB,BA\n")?;
///
/// let mut job = Verify::default();
/// job.inputs.paths.push(homework);
/// job.output.path = Some(folder.path().join("grades.csv"));
/// let counts = Runner::new(0)?.verify(&job)?.counts();
///
/// assert_eq!((counts.correct, counts.not_optimal), (1, 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Verify {
    /// The boards, and their answers unless `answers` is given.
    pub inputs: Inputs,
    /// A file of answers, matched to the boards by id. It is held in memory.
    pub answers: Option<PathBuf>,
    /// The field of the answer; `answer` by default.
    pub answer_field: Option<String>,
    /// The field of the moves; `moves` by default.
    pub moves_field: Option<String>,
    /// The grades.
    pub output: Output,
    /// Input fields to copy.
    pub keep: Keep,
    /// How clock boards are searched for their optimum.
    pub search: Search,
    /// Ends with an error at the first record that is not correct.
    pub fail_fast: bool,
    /// A file for the run's summary as JSON. It is written for a failed run too.
    pub summary: Option<PathBuf>,
}

impl Verify {
    /// The fields of a [`Reply`], in its order.
    fn fields(&self) -> Vec<String> {
        let or =
            |given: &Option<String>, default: &str| given.clone().unwrap_or_else(|| default.into());
        vec![or(&self.answer_field, "answer"), or(&self.moves_field, "moves"), "proof".into()]
    }
}

impl Runner {
    /// Grades every record, and writes the verdicts.
    pub fn verify(&self, job: &Verify) -> Result<Summary, Error> {
        let read: Vec<_> =
            job.inputs.paths_or_stdin().into_iter().chain(job.answers.clone()).collect();
        self.run(
            SummaryFile::new(job.summary.as_deref(), Subject::Grades, read, &job.output),
            || {
                job.output.check()?;
                let answer_sources = match &job.answers {
                    Some(path) => Inputs { paths: vec![path.clone()], ..Inputs::default() }
                        .sources(self, &|_| true)?,
                    None => Vec::new(),
                };
                // With separate answers the inputs are boards; without, they may well be keys.
                let sources = if job.answers.is_some() {
                    job.inputs.board_sources(self)?
                } else {
                    job.inputs.sources(self, &|_| true)?
                };
                let all = [&sources[..], &answer_sources].concat();
                if all.iter().filter(|source| matches!(source, Source::Stdin)).count() > 1 {
                    return Err(Error::Options(
                        "the boards and the answers cannot both come from standard input".into(),
                    ));
                }
                expect_bytes(self, &all);
                let mut sink = Sink::open(job.output.path.as_deref(), &file_ids(&all), &self.log)?;
                let answers = job
                    .answers
                    .as_ref()
                    .map(|_| Answers::load(self, job, answer_sources).map(Arc::new))
                    .transpose()?;

                let (mut batches, columns) = InputColumns::plan(
                    Batches::new(self, Opener::new(&job.inputs.options), sources),
                    &job.keep,
                )?;
                let first_field = batches.extras.kept.len();
                if answers.is_none() {
                    batches.extras.read = job.fields();
                }
                let awaited = columns.awaited.clone();
                let names = columns.names(&["id", "kind", "verdict", "expected", "reason"]);
                let table = Table::new(
                    job.output.format_for(columns.first_is_csv),
                    names,
                    job.output.raw_cells,
                );
                let delivery = Delivery::new(&job.output, job.fail_fast);
                delivery.write_header(self, table.header(), &mut sink)?;
                let grader = Grader {
                    table,
                    columns,
                    delivery: delivery.clone(),
                    search: job.search,
                    fields: job.fields(),
                    first_field,
                    answers: answers.clone(),
                };
                for_each_record(self, batches, grader, |rows| {
                    rows.map_or(Ok(()), |rows| delivery.deliver(self, rows, &mut sink))
                        .map(ControlFlow::Continue)
                })?;
                awaited.check(self.summary().records)?;
                answers.inspect(|answers| answers.report(self));
                sink.commit(&self.pipeline.interrupt)
            },
        )
    }
}

struct Grader {
    table: Table,
    columns: InputColumns,
    delivery: Delivery,
    search: Search,
    fields: Vec<String>,
    /// Where those stand among a record's extras.
    first_field: usize,
    answers: Option<Arc<Answers>>,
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
    type Part = Rows;

    fn solving(&self) -> (Search, Detail) {
        (self.search, Detail::default())
    }

    fn begin(&self) -> Rows {
        self.delivery.begin()
    }

    fn handle(
        &self,
        record: &Record<'_>,
        at: Location<'_>,
        solver: &mut Solver,
        rows: &mut Rows,
    ) -> ControlFlow<()> {
        self.columns.note_surprises(record, at, rows);
        let reply = match &self.answers {
            Some(answers) => {
                let id = at.id_of(record);
                if let Err(error) = answers.check_join(&id, at) {
                    rows.failure = Some(error);
                    return ControlFlow::Break(());
                }
                answers.find(&id)
            }
            None => Ok(Reply::of(record, self.first_field)),
        };
        rows.tally.evidence +=
            record.board.ok().and_then(Board::states_evidence).unwrap_or_default();
        let kind = record.board.map_or_else(|error| error.kind, |board| Some(board.kind()));
        let (verdict, expected, reason) = match record.board {
            Ok(board) => {
                let best = solver.solve(board);
                let Grade { verdict, mut reason } = self.grade(reply, board, best);
                rows.tally.of(kind).count_verdict(verdict);
                match verdict {
                    Verdict::Correct => {}
                    Verdict::Undecided => {
                        reason = format!("{at}: {reason}");
                        rows.problem(|| reason.clone());
                    }
                    _ => rows.problem(|| format!("{at}: {}: {reason}", verdict.name())),
                }
                (verdict.name(), best.answer(), reason)
            }
            Err(error) => {
                let reason = format!("{at}: {error}");
                rows.tally.of(kind).invalid += 1;
                rows.problem(|| reason.clone());
                ("invalid", "", reason)
            }
        };
        let mut row = self.table.row(&mut rows.bytes);
        self.columns.write_id(&mut row, record.fields.id(), at.number);
        for text in [kind.map_or("", Kind::name), verdict, expected, &reason] {
            row.text(text);
        }
        self.columns.write_kept(&mut row, record.fields);
        row.end();
        self.delivery.has_room(rows)
    }

    fn hands(&self, rows: &Rows) -> StatesEvidence {
        rows.tally.evidence
    }

    fn finish(&self, rows: &mut Rows) {
        self.delivery.pack(rows);
    }
}
