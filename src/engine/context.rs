//! The state of one job, which every part of its machinery shares.

use std::io::Write;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Instant, SystemTime};

use rayon::ThreadPool;

use super::pipeline::Pipeline;
use super::summary::Summary;
use crate::base::{Failure, Log, Stop, locked};
use crate::io::{FileId, Sink, Source, file_ids};

/// Clones share everything.
#[derive(Clone)]
pub struct Context {
    pub pipeline: Pipeline,
    pub log: Log,
    /// What `-` stands for among the inputs.
    pub stdin: Source,
    /// The job's summary file, which is no input even if it lies among them.
    pub summary_file: Option<FileId>,
    progress: Arc<Mutex<Summary>>,
    started: Instant,
}

/// What a job writes to in place of the process's standard output, if anything.
pub type StandIn<'a> = Option<&'a mut dyn Write>;

impl Context {
    pub fn new(pipeline: Pipeline, log: Log, stdin: Source, summary_file: Option<FileId>) -> Self {
        Self {
            pipeline,
            log,
            stdin,
            summary_file,
            progress: Arc::new(
                Summary { started: Some(SystemTime::now()), ..Summary::default() }.into(),
            ),
            started: Instant::now(),
        }
    }

    /// A context whose warnings and progress nobody sees.
    pub fn aside(&self) -> Self {
        Self::new(self.pipeline.clone(), Log::new(Arc::new(|_| {})), self.stdin.clone(), None)
    }

    pub fn pool(&self) -> &Arc<ThreadPool> {
        &self.pipeline.host.pool
    }

    pub fn interrupt(&self) -> &Stop {
        &self.pipeline.interrupt
    }

    /// Opens the job's output, which must not be one of its `sources`.
    pub fn open_sink<'a>(
        &self,
        path: Option<&Path>,
        stdout: StandIn<'a>,
        sources: &[Source],
    ) -> Result<Sink<'a>, Failure> {
        match stdout {
            Some(stream) if path.is_none_or(|path| path == "-") => Ok(Sink::over(stream)),
            _ => Sink::open(path, &file_ids(sources), &self.log),
        }
    }

    pub fn update(&self, change: impl FnOnce(&mut Summary)) {
        change(&mut locked(&self.progress));
    }

    /// What has been done so far.
    pub fn summary(&self) -> Summary {
        let progress = locked(&self.progress).clone();
        Summary {
            seconds: self.started.elapsed().as_secs_f64(),
            warnings: self.log.warnings(),
            slow_board: self.pipeline.host.searches.slowest(),
            stopped_at: self.pipeline.host.searches.stopped_at(),
            ..progress
        }
    }
}
