//! Grades answers by the rules.

pub mod answers;
pub mod options;
pub mod reply;
pub mod rows;
pub mod store;

use std::io::{Read, Write};
use std::sync::Arc;

use self::answers::Answers;
use self::options::Verify;
use self::rows::{GRADE_COLUMNS, Grader};
use crate::column_type::PlainType;
use crate::engine::batches::Batches;
use crate::engine::context::{Context, StandIn};
use crate::engine::delivery::Delivery;
use crate::engine::handler::for_each_record;
use crate::engine::input_columns::InputColumns;
use crate::engine::inputs::{Inputs, expect_bytes};
use crate::engine::runner::{Job, Runner};
use crate::engine::summary::Summary;
use crate::engine::summary_file::SummaryFile;
use crate::engine::summary_json::Subject;
use crate::error::Error;
use crate::io::source::Source;
use crate::read::open::Opener;
use crate::write::table::Table;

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

    fn run(&self, context: &Context, stdout: StandIn<'_>) -> Result<(), Error> {
        self.output.check()?;
        let (boards, answers) = self.sources(context)?;
        let all = [&boards[..], &answers].concat();
        expect_bytes(context, &all);
        let mut sink = context.open_sink(self.output.path.as_deref(), stdout, &all)?;
        let answers = match self.answers {
            Some(_) => Some(Arc::new(Answers::load(context, self, answers)?)),
            None => None,
        };

        let opener = Opener { is_live: sink.is_stream(), ..Opener::new(&self.inputs.options) };
        let batches = Batches::new(context, opener, boards);
        let (mut batches, columns) = InputColumns::plan(batches, &self.keep)?;
        if answers.is_none() {
            batches.extras.read = self.fields();
        }
        let format = self.output.format_for(columns.first_is_csv);
        let table = Table::new(
            format,
            columns.around(&GRADE_COLUMNS.map(|name| (name, PlainType::Text))),
            self.output.raw_cells,
        );
        let delivery = Delivery::new(table, &self.output, self.fail_fast)?;
        delivery.write_header(context, &mut sink)?;

        let awaited = columns.awaited.clone();
        let grader = Grader {
            columns,
            delivery: delivery.clone(),
            search: self.search,
            fields: self.fields(),
            first_field: batches.extras.kept.len(),
            answers: answers.clone(),
        };
        for_each_record(context, batches, grader, delivery.deliver_each(context, &mut sink))?;
        awaited.check(context.summary().records)?;
        if let Some(answers) = answers {
            answers.report(context);
        }
        delivery.write_footer(&mut sink)?;
        sink.commit(context.interrupt())
    }
}

impl Verify {
    /// The sources of the boards, and those of separate answers.
    fn sources(&self, context: &Context) -> Result<(Vec<Source>, Vec<Source>), Error> {
        let Some(path) = &self.answers else {
            // Inputs that hold their own answers may well be keys, so none is passed over.
            return Ok((self.inputs.sources(context, &|_| true)?, Vec::new()));
        };
        let answers = Inputs {
            paths: vec![path.clone()],
            recursive: self.inputs.recursive,
            ..Inputs::default()
        };
        let answers = answers.sources(context, &|_| true)?;
        let boards = self.inputs.board_sources(context)?;
        if boards.iter().any(Source::is_stdin) && answers.iter().any(Source::is_stdin) {
            let cause = "the boards and the answers cannot both come from standard input";
            return Err(Error::Options(cause.into()));
        }
        Ok((boards, answers))
    }
}
