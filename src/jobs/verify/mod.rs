//! Grades answers by the rules.
//!
//! The rows follow either the boards (`by_board`) or the answers (`by_answer`). That side is
//! streamed, and the other is held in memory and found by id (`join`). `samples` finds the replies in a
//! record, `rows` grades each and writes its row, and `groups` adds up the scores of `--by`. Start
//! with `run`.

mod by_answer;
mod by_board;
mod groups;
mod join;
pub mod options;
mod rows;
mod samples;

use std::io::{Read, Write};
use std::ops::ControlFlow;
use std::sync::Arc;

use self::by_answer::ByAnswer;
use self::by_board::{Answers, ByBoard};
use self::groups::Groups;
use self::join::Repeats;
use self::options::Verify;
use self::rows::{GradeRows, GradedBatch};
use self::samples::{MODEL_FIELD, ReplyFields};
use crate::base::{Error, Failure};
use crate::engine::{
    Batches, Context, Event, Handler, InputColumns, Inputs, Job, Runner, StandIn, Subject, Summary,
    SummaryFile, Survey, expect_bytes, for_each_record,
};
use crate::io::Source;
use crate::notation::StoredColumns;
use crate::puzzles::{Detail, Search, Solver};
use crate::read::{Dialect, Flags, ReadRequest, Record};
use crate::replies::provider::REQUEST_ID_FIELDS;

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
        let answers = self.answers.as_ref().map(|_| self.open_answers(context, answers, &streamed));
        let mut answers = answers.transpose()?;
        let names_no_field = self.answer_field.is_none() && self.moves_field.is_none();
        let is_batch = names_no_field
            && answers.iter().any(|(_, dialects)| dialects.iter().any(Dialect::is_batch_output));
        let job = &Self { extract: self.extract || is_batch, ..self.clone() };
        let mut replies = ReplyFields::new(job, is_batch);
        if let Some((batches, dialects)) = &mut answers {
            batches.request.read.clone_from(&replies.names);
            batches.request.id_names = self.id_names(dialects, is_batch);
        }
        let (batches, columns, join, fields) = match answers {
            Some(answers) if self.each_answer || is_batch => {
                job.by_answer(context, boards, answers)?
            }
            answers => {
                job.by_board(context, Batches::new(context, streamed, boards), answers, &replies)?
            }
        };
        replies.first = batches.request.kept.len();
        // A join by position can tell only at the end that its rows are right.
        if matches!(&join, Join::ByBoard(ByBoard { answers: Some(held), .. }) if held.has_positions)
        {
            sink = sink.spool()?;
        }
        let rows = GradeRows::new(context, job, columns, replies)?;
        let grader = Arc::new(Grader { rows, join, search: self.search });
        let Grader { rows, join, .. } = &*grader;
        rows.delivery.write_header(context, &mut sink)?;
        let mut groups = Groups::new(&self.by);
        for_each_record(context, batches, grader.clone(), |event| {
            if let Event::Done(GradedBatch { output, outcomes }) = event {
                outcomes.into_iter().for_each(|outcome| groups.add(outcome));
                rows.delivery.deliver(context, output, &mut sink)?;
            }
            Ok(ControlFlow::Continue(()))
        })?;
        context.update(|summary| summary.groups = groups.into_scores());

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
    type Part = GradedBatch;

    fn solving(&self) -> (Search, Detail) {
        (self.search, Detail::default())
    }

    fn begin(&self) -> GradedBatch {
        GradedBatch { output: self.rows.delivery.begin(), outcomes: Vec::new() }
    }

    fn has_room(&self, batch: &GradedBatch) -> bool {
        self.rows.delivery.has_room(&batch.output)
    }

    fn handle(&self, record: &Record<'_>, solver: &mut Solver, batch: &mut GradedBatch) {
        self.rows.columns.note_surprises(record, &mut batch.output);
        match &self.join {
            Join::ByBoard(join) => join.grade(&self.rows, record, solver, batch),
            Join::ByAnswer(join) => join.grade(&self.rows, record, solver, batch),
        }
    }

    fn finish(&self, batch: &mut GradedBatch, stored: StoredColumns) {
        self.rows.delivery.pack(&mut batch.output, stored);
    }
}

/// The records of the answers, and the dialect of each source.
type OpenAnswers = (Batches, Vec<Dialect>);

/// The records that get a row each, their columns and how many of the kept ones are written, what
/// finds the rest of each row, and the replies' fields for a message.
type Joined = (Batches, (InputColumns, usize), Join, String);

impl Verify {
    fn open_answers(
        &self,
        context: &Context,
        sources: Vec<Source>,
        streamed: &ReadRequest,
    ) -> Result<OpenAnswers, Failure> {
        let mut request = if self.each_answer { streamed.clone() } else { ReadRequest::default() };
        request.flags = Flags::Answers;
        request.options = self.answers_options.clone();
        request.options.id_field = self.answers_id_field.clone().or(request.options.id_field);
        request.in_place_of_board = self.fields()[..2].to_vec();
        request.kept = self.kept_and_grouped().fields;
        request.keeps_all = self.keep.all;
        let keep_dialect =
            |dialects: &mut Vec<Dialect>, dialect: &Dialect| dialects.push(dialect.clone());
        Batches::new(context, request, sources).survey(Vec::new(), keep_dialect)
    }

    /// The fields that hold the answers' ids, where no flag of theirs says and `id` does not.
    fn id_names(&self, dialects: &[Dialect], is_batch: bool) -> Vec<String> {
        // A key calls its ids `id` whatever the boards call theirs, so --id-field may not apply.
        let is_there = |name: &String| dialects.iter().any(|dialect| dialect.field(name).is_some());
        match self.answers_id_field.as_ref().or(self.answers_options.id_field.as_ref()) {
            Some(_) => Vec::new(),
            None if is_batch => REQUEST_ID_FIELDS.map(String::from).into(),
            None => Vec::from_iter(self.inputs.options.id_field.clone().filter(is_there)),
        }
    }

    fn columns(
        &self,
        survey: &Survey,
        request: &mut ReadRequest,
    ) -> Result<(InputColumns, usize), Failure> {
        let columns = InputColumns::of(survey, &self.kept_and_grouped(), request)?;
        Ok((columns, survey.kept(&self.keep)?.len()))
    }

    fn by_board(
        &self,
        context: &Context,
        boards: Batches,
        answers: Option<OpenAnswers>,
        replies: &ReplyFields,
    ) -> Result<Joined, Failure> {
        let answers =
            answers.map(|open| Answers::load(context, self, open, replies.clone())).transpose()?;
        let (mut boards, survey) = Survey::of(boards, &self.kept_and_grouped())?;
        let columns = self.columns(&survey, &mut boards.request)?;
        let repeats = Arc::new(Repeats::default());
        if answers.is_some() {
            boards.preview = Box::new(repeats.clone().finder());
        } else {
            boards.request.read.clone_from(&replies.names);
        }
        let fields = answers.as_ref().map_or(survey.field_list(), |answers| answers.fields.clone());
        Ok((boards, columns, Join::ByBoard(ByBoard { answers, repeats }), fields))
    }

    fn by_answer(
        &self,
        context: &Context,
        boards: Vec<Source>,
        (mut answers, dialects): OpenAnswers,
    ) -> Result<Joined, Failure> {
        let mut survey = Survey::default();
        for mut dialect in dialects {
            dialect.rename_id(&answers.request.id_names);
            if dialect.is_batch_output() {
                dialect.add_implied_field(MODEL_FIELD.into());
            }
            survey.add(&dialect);
        }
        let fields = survey.field_list();
        let mut request = ReadRequest::new(&self.inputs.options);
        request.kept.clone_from(&answers.request.kept);
        let (mut boards, survey) =
            Batches::new(context, request, boards).survey(survey, Survey::add_joined)?;
        let columns = self.columns(&survey, &mut answers.request)?;
        boards.request.kept.clone_from(&answers.request.kept);
        let join = ByAnswer::load(context, self, boards, columns.0.unseen.clone())?;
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
