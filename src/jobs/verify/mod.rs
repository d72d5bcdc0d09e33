//! Grades answers by the rules.

mod answers;
mod store;
mod written;

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use super::columns::InputColumns;
use super::feed::Feed;
use super::inputs::{expect_bytes, file_ids};
use super::opened::Opener;
use super::output::{Courier, Rows};
use super::report::{Report, Subject};
use super::scan::{Handler, Location, scan};
use super::{Counts, Inputs, Keep, Output, Runner, Summary};
use crate::Error;
use crate::formats::Record;
use crate::formats::writer::Table;
use crate::puzzles::grade::Verdict;
use crate::puzzles::{Board, Detail, Hands, Kind, Search, Solution, Solver, Status};
use crate::stream::{Sink, Source};
use answers::Answers;
use written::Written;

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
    /// The fields of a [`Written`], in its order.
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
        self.run(Report::new(job.summary.as_deref(), Subject::Grades, read, &job.output), || {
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

            let (mut feed, columns) = InputColumns::plan(
                Feed::new(self, Opener::new(&job.inputs.options), sources),
                &job.keep,
            )?;
            let first_field = feed.extras.kept.len();
            if answers.is_none() {
                feed.extras.read = job.fields();
            }
            let awaited = columns.awaited.clone();
            let names = columns.names(&["id", "kind", "verdict", "expected", "reason"]);
            let table = Table::new(
                job.output.format_for(columns.first_is_csv),
                names,
                job.output.raw_cells,
            );
            let courier = Courier::new(&job.output, job.fail_fast);
            courier.write_header(self, table.header(), &mut sink)?;
            let grader = Grader {
                table,
                columns,
                courier: courier.clone(),
                search: job.search,
                fields: job.fields(),
                first_field,
                answers: answers.clone(),
            };
            scan(self, feed, grader, |rows| {
                rows.map_or(Ok(()), |rows| courier.deliver(self, rows, &mut sink))
                    .map(ControlFlow::Continue)
            })?;
            awaited.check(self.summary().records)?;
            answers.inspect(|answers| answers.report(self));
            sink.commit(&self.pipeline.interrupt)
        })
    }
}

struct Grader {
    table: Table,
    columns: InputColumns,
    courier: Courier,
    search: Search,
    fields: Vec<String>,
    /// Where those stand among a record's extras.
    first_field: usize,
    answers: Option<Arc<Answers>>,
}

impl Grader {
    fn grade(
        &self,
        written: Result<&Written<'_>, &(Verdict, String)>,
        board: &Board,
        best: &Solution,
    ) -> (Verdict, String) {
        match written {
            Ok(written) if written.is_absent() => (
                Verdict::Missing,
                format!("the record has nothing in {} or {}", self.fields[0], self.fields[1]),
            ),
            Ok(written) => board.grade(best, &written.claim()),
            Err(verdict) => verdict.clone(),
        }
    }
}

impl Handler for Grader {
    type Part = Rows;

    fn solving(&self) -> (Search, Detail) {
        (self.search, Detail::default())
    }

    fn begin(&self) -> Rows {
        self.courier.begin()
    }

    fn handle(
        &self,
        record: &Record<'_>,
        at: Location<'_>,
        solver: &mut Solver,
        rows: &mut Rows,
    ) -> ControlFlow<()> {
        self.columns.note_surprises(record, at, rows);
        let written = match &self.answers {
            Some(answers) => {
                let id = at.id_of(record);
                if let Err(error) = answers.check_join(&id, at) {
                    rows.failure = Some(error);
                    return ControlFlow::Break(());
                }
                answers.find(&id)
            }
            None => Ok(Written::of(record, self.first_field)),
        };
        rows.tally.hands += record.board.ok().and_then(Board::hands).unwrap_or_default();
        let kind = record.board.map_or_else(|error| error.kind, |board| Some(board.kind()));
        let Counts { invalid, undecided, correct, not_optimal, wrong, missing, .. } =
            rows.tally.of(kind);
        let ((count, verdict), expected, reason) =
            match record.board.map(|board| (board, solver.solve(board))) {
                Err(error) => ((invalid, "invalid"), "", format!("{at}: {error}")),
                Ok((_, best)) if best.status() == Status::Undecided => {
                    ((undecided, "undecided"), "", format!("{at}: {}", best.obstacle))
                }
                Ok((board, best)) => {
                    let (verdict, reason) = self.grade(written.as_ref(), board, best);
                    let counted = match verdict {
                        Verdict::Correct => (correct, "correct"),
                        Verdict::NotOptimal => (not_optimal, "not_optimal"),
                        Verdict::Wrong => (wrong, "wrong"),
                        Verdict::Missing => (missing, "missing"),
                    };
                    (counted, best.answer(), reason)
                }
            };
        *count += 1;
        match verdict {
            "correct" => {}
            "invalid" | "undecided" => rows.problem(|| reason.clone()),
            _ => rows.problem(|| format!("{at}: {verdict}: {reason}")),
        }
        let mut row = self.table.row(&mut rows.bytes);
        self.columns.write_id(&mut row, record.fields.id(), at.number);
        for text in [kind.map_or("", Kind::name), verdict, expected, &reason] {
            row.text(text);
        }
        self.columns.write_kept(&mut row, record.fields);
        row.end();
        self.courier.has_room(rows)
    }

    fn hands(&self, rows: &Rows) -> Hands {
        rows.tally.hands
    }

    fn finish(&self, rows: &mut Rows) {
        self.courier.pack(rows);
    }
}
