//! Boards in, answer key out.

pub mod folder;
pub mod key;

use std::ops::ControlFlow;
use std::path::PathBuf;

use serde::Serialize;

use self::key::KeyRows;
use crate::engine::batches::Batches;
use crate::engine::checkpoint::Checkpoints;
use crate::engine::inputs::{Inputs, file_ids};
use crate::engine::kept::{InputColumns, Keep};
use crate::engine::output::{Delivery, Output};
use crate::engine::records::for_each_record;
use crate::engine::runner::Runner;
use crate::engine::summary::Summary;
use crate::engine::summary_file::{Subject, SummaryFile};
use crate::engine::tally::Tally;
use crate::error::Error;
use crate::io::digest::{Digest, fingerprint};
use crate::io::sink::Sink;
use crate::io::source::Source;
use crate::puzzles::common::solution::Search;
use crate::read::open::Opener;
use crate::stop::Stop;
use crate::tuning::TUNING;

/// An optional column of the key. They are written in the order listed here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Column {
    /// The board in our spelling, and its `states`.
    Board,
    /// The presses or the paths.
    Moves,
    /// See [`Solution::difficulty`](crate::Solution::difficulty).
    Difficulty,
    /// See [`Solution::proof`](crate::Solution::proof).
    Proof,
}

/// The job of writing an answer key: a row for each record, in order. [`Runner`] has an example.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Solve {
    /// The boards.
    pub inputs: Inputs,
    /// The key. A file is checkpointed, so the same job goes on after an interrupt or a crash.
    pub output: Output,
    /// A folder that gets one key for each input, in place of `output.path`.
    pub out_dir: Option<PathBuf>,
    /// With `out_dir`, redoes keys that are up to date.
    pub force: bool,
    /// More columns.
    pub with: Vec<Column>,
    /// Input fields to copy.
    pub keep: Keep,
    /// How clock boards are searched.
    pub search: Search,
    /// Ends with an error at the first record that is invalid or undecided.
    pub fail_fast: bool,
    /// A file for the run's summary as JSON. It is written for a failed run too.
    pub summary: Option<PathBuf>,
}

/// What a finished key was made from.
struct MadeKey {
    inputs: Vec<Digest>,
    tally: Tally,
}

impl Runner {
    /// Writes an answer key, or a folder of them.
    pub fn solve(&self, job: &Solve) -> Result<Summary, Error> {
        if let Some((folder, summary)) = job.out_dir.as_ref().zip(job.summary.as_ref())
            && summary.starts_with(folder)
        {
            // The summary is begun first. If this fails, so does that, and it says why.
            let _ = std::fs::create_dir_all(folder);
        }
        let subject = if job.out_dir.is_some() { Subject::KeyFolder } else { Subject::Key };
        self.run(
            SummaryFile::new(
                job.summary.as_deref(),
                subject,
                job.inputs.paths_or_stdin(),
                &job.output,
            ),
            || {
                if let Some(folder) = &job.out_dir {
                    return folder::solve(self, job, folder);
                }
                job.output.check()?;
                let sources = job.inputs.board_sources(self)?;
                let mut sink =
                    Sink::open(job.output.path.as_deref(), &file_ids(&sources), &self.log)?;
                job.write_key(self, sources, &mut sink, Sink::commit).map(drop)
            },
        )
    }
}

impl Solve {
    fn columns(&self) -> Vec<Column> {
        let mut columns = self.with.clone();
        columns.sort();
        columns.dedup();
        columns
    }

    /// A hash of every option that can change a key. Stored state holds it, so a new option must
    /// leave it unchanged while at its default.
    fn fingerprint(&self) -> String {
        let Self { inputs, output, keep, search, fail_fast, .. } = self;
        fingerprint(&(
            &inputs.options,
            &inputs.origin,
            output.format,
            output.raw_cells,
            self.columns(),
            keep,
            search,
            fail_fast,
        ))
    }

    fn write_key(
        &self,
        runner: &Runner,
        sources: Vec<Source>,
        sink: &mut Sink,
        commit: fn(&mut Sink, &Stop) -> Result<(), Error>,
    ) -> Result<MadeKey, Error> {
        let can_resume =
            sink.staged().is_some() && sources.iter().all(|source| source.size().is_some());
        let interval = TUNING.checkpoint_every.filter(|_| can_resume);
        let hashes = interval.is_some() || self.out_dir.is_some();
        let opener =
            Opener { origin: self.inputs.origin.clone(), ..Opener::new(&self.inputs.options) };
        let (mut batches, columns) =
            InputColumns::plan(Batches::new(runner, opener, sources.clone()), &self.keep)?;
        let format = self.output.format_for(columns.first_is_csv);
        let names: Vec<_> = sources.iter().map(Source::name).collect();
        let options =
            fingerprint(&(self.fingerprint(), names, format, self.output.compression(), &columns));

        let ledger = batches.ledger.clone();
        let mut checkpoints =
            Checkpoints::new(runner, options, ledger.clone(), columns.awaited.clone(), interval);
        let awaited = columns.awaited.clone();
        let delivery = Delivery::new(&self.output, self.fail_fast);
        let handler = KeyRows::new(self, format, columns, delivery.clone());
        batches.skip = checkpoints.resume(&sources, sink, hashes)?;
        batches.skipped_evidence = checkpoints.tally().stored_evidence();
        if batches.skip == 0 {
            delivery.write_header(runner, handler.table.header(), sink)?;
        }
        let scanned = for_each_record(runner, batches, handler, |rows| {
            if let Some(rows) = rows {
                let tally = rows.tally;
                delivery.deliver(runner, rows, sink)?;
                checkpoints.advance(tally);
            }
            checkpoints.save_if_due(sink)?;
            Ok(ControlFlow::Continue(()))
        });
        let outcome = scanned
            .and_then(|()| awaited.check(checkpoints.tally().all().total()))
            .and_then(|()| checkpoints.wait_for_save(sink.name()))
            .and_then(|()| commit(sink, &runner.pipeline.interrupt));
        let tally = checkpoints.close(outcome, sink)?;
        Ok(MadeKey { inputs: ledger.digests(), tally })
    }
}
