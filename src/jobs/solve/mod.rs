//! Turns boards into an answer key.
//!
//! `key` writes one key, whose `rows` have the `columns` that were asked for. `memory` remembers
//! slow boards for the next run. `folder` writes a key for each input, and `stages` splits the job
//! for Spark. Start with `key`.

pub mod columns;
pub mod folder;
pub mod key;
pub mod memory;
pub mod options;
pub mod rows;
pub mod stages;

use std::io::{Read, Write};
use std::time::Duration;

use self::folder::write_keys;
use self::key::{warn_of_no_progress, write_one_key};
use self::options::{Solve, Stage};
use crate::base::{Error, Failure};
use crate::engine::{Context, Job, Runner, StandIn, Subject, Summary, SummaryFile};
use crate::io::Source;

impl Runner {
    /// Writes an answer key, or a folder of them.
    pub fn solve(&self, job: &Solve) -> Result<Summary, Error> {
        self.run(job)
    }

    /// [`Runner::solve`] with `input` in place of standard input, and `output` in place of standard
    /// output. A job that ends early still waits for a read that is under way.
    ///
    /// ```
    /// use puzzlekey::{Runner, Solve};
    ///
    /// let mut key = Vec::new();
    /// Runner::new(0)?.solve_stream(&Solve::default(), "id,board\n7,NRYN/ARYA\n".as_bytes(), &mut key)?;
    /// assert_eq!(key, b"id,kind,status,answer,error\n7,shisen,solved,RYAN,\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solve_stream(
        &self,
        job: &Solve,
        input: impl Read + Send,
        output: impl Write,
    ) -> Result<Summary, Error> {
        self.run_on(job, input, output)
    }
}

impl Job for Solve {
    fn summary_file(&self) -> Option<SummaryFile<'_>> {
        let path = self.summary.as_deref().filter(|_| self.stage != Some(Stage::Piece))?;
        if let Some(folder) = &self.out_dir
            && path.starts_with(folder)
        {
            // The summary is begun first. If this fails, so does that, and it says why.
            let _ = std::fs::create_dir_all(folder);
        }
        let subject = if self.out_dir.is_some() { Subject::KeyFolder } else { Subject::Key };
        let mut file = SummaryFile::new(path, subject, &self.inputs, &self.output);
        file.is_continued = matches!(self.stage, Some(Stage::Split(_)));
        Some(file)
    }

    fn time_limit(&self) -> Option<Duration> {
        self.time_limit
    }

    fn run(&self, context: &Context, stdout: StandIn<'_>) -> Result<(), Failure> {
        if let Some(stage) = self.stage {
            return stages::run(stage, context, self, &mut context.open_sink(None, stdout, &[])?);
        }
        if let Some(folder) = &self.out_dir {
            return write_keys(context, self, folder);
        }
        self.output.check()?;
        let sources = self.inputs.board_sources(context)?;
        let mut sink = context.open_sink(self.output.path.as_deref(), stdout, &sources)?;
        let names = Vec::from_iter(sources.iter().map(Source::name));
        let written = write_one_key(context, self, sources, &mut sink);
        written.inspect_err(|_| warn_of_no_progress(context, &names))
    }
}
