//! Grades answers by the rules.
//!
//! The rows follow either the boards (`by_board`) or the answers (`by_answer`). That side is
//! streamed, and the other is held in memory and found by id (`join`). `rows` grades one reply and
//! writes its row. Start with `run`.

pub mod by_answer;
pub mod by_board;
pub mod join;
pub mod options;
pub mod rows;

use std::io::{Read, Write};
use std::sync::Arc;

use self::by_answer::ByAnswer;
use self::by_board::{Answers, ByBoard, open_answers};
use self::join::Repeats;
use self::options::Verify;
use self::rows::GradeRows;
use crate::base::{Error, Failure};
use crate::engine::{
    BatchOutput, Batches, Context, Handler, InputColumns, Inputs, Job, Runner, StandIn, Subject,
    Summary, SummaryFile, Survey, expect_bytes, for_each_record,
};
use crate::io::Source;
use crate::notation::StoredColumns;
use crate::puzzles::{Detail, Search, Solver};
use crate::read::{ReadRequest, Record};

impl Runner {
    /// Grades every record, and writes the verdicts.
    pub fn verify(&self, job: &Verify) -> Result<Summary, Error> {
        self.run(job)
    }

    /// [`Runner::verify`] with `input` in place of standard input, and `output` in place of standard
    /// output. A job that ends early still waits for a read that is under way.
    ///
    /// ```
    /// use puzzlekey::{Runner, Verify};
    ///
    /// let homework = "board,answer\nAA/BB,AB\nAA/BB,BA\n".as_bytes();
    /// let summary = Runner::new(0)?.verify_stream(&Verify::default(), homework, std::io::sink())?;
    /// assert_eq!(summary.counts().correct, 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn verify_stream(
        &self,
        job: &Verify,
        input: impl Read + Send,
        output: impl Write,
    ) -> Result<Summary, Error> {
        self.run_on(job, input, output)
    }
}

impl Job for Verify {
    fn summary_file(&self) -> Option<SummaryFile<'_>> {
        let mut file =
            SummaryFile::new(self.summary.as_deref()?, Subject::Grades, &self.inputs, &self.output);
        file.inputs.extend(self.answers.clone());
        Some(file)
    }

    fn run(&self, context: &Context, stdout: StandIn<'_>) -> Result<(), Failure> {
        self.check()?;
        let (boards, answers) = self.sources(context)?;
        let all = [&boards[..], &answers].concat();
        expect_bytes(context, &all);
        let mut sink = context.open_sink(self.output.path.as_deref(), stdout, &all)?;
        let streamed = ReadRequest::new(&self.inputs.options).answered_on(&sink);
        let (batches, columns, join, fields) = if self.each_answer {
            self.by_answer(context, boards, answers, streamed)?
        } else {
            self.by_board(context, boards, answers, streamed)?
        };
        // A join by position can tell only at the end that its rows are right.
        if matches!(&join, Join::ByBoard(ByBoard { answers: Some(held), .. }) if held.has_positions)
        {
            sink = sink.spool()?;
        }
        let rows = GradeRows::new(context, self, columns)?;
        let grader = Arc::new(Grader { rows, join, search: self.search });
        let Grader { rows, join, .. } = &*grader;
        rows.delivery.write_header(context, &mut sink)?;
        let deliver = rows.delivery.deliver_each(context, &mut sink);
        for_each_record(context, batches, grader.clone(), deliver)?;

        rows.columns.unseen.check(context.summary().records)?;
        rows.tell_of_unseen_fields(context, &fields);
        match join {
            Join::ByBoard(join) => join.answers.iter().try_for_each(|held| held.report(context))?,
            Join::ByAnswer(join) => join.report(context),
        }
        rows.delivery.table.write_footer(&mut sink)?;
        sink.commit(context.interrupt())
    }
}

/// What the rows follow: the boards, or the answers. The other side is held in memory.
enum Join {
    ByBoard(ByBoard),
    ByAnswer(ByAnswer),
}

struct Grader {
    rows: GradeRows,
    join: Join,
    search: Search,
}

impl Handler for Arc<Grader> {
    type Part = BatchOutput;

    fn solving(&self) -> (Search, Detail) {
        (self.search, Detail::default())
    }

    fn begin(&self) -> BatchOutput {
        self.rows.delivery.begin()
    }

    fn has_room(&self, output: &BatchOutput) -> bool {
        self.rows.delivery.has_room(output)
    }

    fn handle(&self, record: &Record<'_>, solver: &mut Solver, output: &mut BatchOutput) {
        self.rows.columns.note_surprises(record, output);
        match &self.join {
            Join::ByBoard(join) => join.grade(&self.rows, record, solver, output),
            Join::ByAnswer(join) => join.grade(&self.rows, record, solver, output),
        }
    }

    fn finish(&self, output: &mut BatchOutput, stored: StoredColumns) {
        self.rows.delivery.pack(output, stored);
    }
}

/// The records that get a row each, their columns, what finds the rest of each row, and the
/// replies' fields for a message.
type Joined = (Batches, InputColumns, Join, String);

impl Verify {
    fn by_board(
        &self,
        context: &Context,
        boards: Vec<Source>,
        answers: Vec<Source>,
        streamed: ReadRequest,
    ) -> Result<Joined, Failure> {
        let answers =
            self.answers.as_ref().map(|_| Answers::load(context, self, answers)).transpose()?;
        let (mut batches, columns) =
            InputColumns::plan(Batches::new(context, streamed, boards), &self.keep)?;
        let repeats = Arc::new(Repeats::default());
        if answers.is_some() {
            batches.preview = Box::new(repeats.clone().finder());
        } else {
            batches.request.read = self.fields();
        }
        let first_field = batches.request.kept.len();
        let fields =
            answers.as_ref().map_or(&columns.unseen.others, |answers| &answers.fields).clone();
        Ok((batches, columns, Join::ByBoard(ByBoard { answers, first_field, repeats }), fields))
    }

    fn by_answer(
        &self,
        context: &Context,
        boards: Vec<Source>,
        answers: Vec<Source>,
        streamed: ReadRequest,
    ) -> Result<Joined, Failure> {
        let (mut answers, dialects) = open_answers(context, self, answers, streamed)?;
        let mut survey = Survey::default();
        for mut dialect in dialects {
            if let Some(name) = &answers.request.id {
                dialect.rename_id(name);
            }
            survey.add(&dialect);
        }
        let fields = survey.field_list();
        let mut request = ReadRequest::new(&self.inputs.options);
        request.kept.clone_from(&self.keep.fields);
        let (mut boards, survey) =
            Batches::new(context, request, boards).survey(survey, Survey::add_joined)?;
        let columns = InputColumns::of(&survey, &self.keep, &mut answers.request)?;
        boards.request.kept.clone_from(&answers.request.kept);
        let join = ByAnswer::load(context, self, boards, columns.unseen.clone())?;
        Ok((answers, columns, Join::ByAnswer(join), fields))
    }

    /// The sources of the boards, and those of separate answers.
    fn sources(&self, context: &Context) -> Result<(Vec<Source>, Vec<Source>), Failure> {
        let Some(path) = &self.answers else {
            // Inputs that hold their own answers may well be keys, so none is passed over.
            return Ok((self.inputs.sources(context, &|_| true)?, Vec::new()));
        };
        let answers = Inputs {
            paths: vec![path.clone()],
            options: self.answers_options.clone(),
            recursive: self.inputs.recursive,
            ..Inputs::default()
        };
        let answers = answers.sources(context, &|_| true)?;
        let boards = self.inputs.board_sources(context)?;
        if boards.iter().any(Source::is_stdin) && answers.iter().any(Source::is_stdin) {
            let cause = "the boards and the answers cannot both come from standard input";
            return Err(Failure::Options(cause.into()));
        }
        Ok((boards, answers))
    }
}
