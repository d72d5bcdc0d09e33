//! The threads and the interrupt that every job shares, and the steps around each job.

use std::io::{Read, Write};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::context::{Context, StandIn};
use super::pipeline::Pipeline;
use super::summary::Summary;
use super::summary_file::SummaryFile;
use crate::base::{Error, Failure, Listener, Log, locked, no_thread};
use crate::io::{Source, lend};

pub trait Job {
    fn summary_file(&self) -> Option<SummaryFile<'_>> {
        None
    }

    fn time_limit(&self) -> Option<Duration> {
        None
    }

    fn run(&self, context: &Context, stdout: StandIn<'_>) -> Result<(), Failure>;
}

/// The job that a runner took last.
enum Latest {
    Running(Context),
    Ended(Box<Summary>),
}

/// Runs jobs, one at a time, on its own threads.
///
/// Clones share everything, so another thread can watch [`Runner::summary`] or call
/// [`Runner::interrupt`] while a job runs.
///
/// ```
/// use puzzlekey::{Runner, Solve};
///
/// let folder = tempfile::tempdir()?;
/// let (boards, key) = (folder.path().join("boards.csv"), folder.path().join("key.csv"));
/// std::fs::write(&boards, "id,board\n007,NRYN/ARYA\n")?;
///
/// let mut job = Solve::default();
/// job.inputs.paths.push(boards);
/// job.output.path = Some(key.clone());
/// let summary = Runner::new(0)?.solve(&job)?;
///
/// assert_eq!(summary.counts().solved, 1);
/// assert!(std::fs::read_to_string(key)?.ends_with("007,shisen,solved,RYAN,\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Runner {
    pipeline: Pipeline,
    listener: Listener,
    latest: Arc<Mutex<Latest>>,
}

impl Runner {
    /// A runner with this many worker threads; 0 means the cores that the process may use.
    pub fn new(threads: usize) -> Result<Self, Error> {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        // The pipeline notices a job that never answers, so a panic need not abort the process.
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(if threads == 0 { cores() } else { threads })
            .panic_handler(drop);
        let pool = pool.build().map_err(no_thread).map_err(Error::of)?;
        let pipeline = Pipeline::new(pool);
        let latest = Arc::new(Mutex::new(Latest::Ended(Box::default())));
        Ok(Self { pipeline, listener: Arc::new(|_| {}), latest })
    }

    /// Sends warnings to `listener`: a guessed encoding, the first few bad records, a key whose
    /// input has gone. Each is one line, with control characters escaped.
    #[must_use]
    pub fn on_note(self, listener: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { listener: Arc::new(listener), ..self }
    }

    /// Makes setting `flag` the same as calling [`Runner::interrupt`]. A signal handler can set a
    /// flag itself, so that no output is put in place after the signal has arrived.
    #[must_use]
    pub fn interrupted_by(mut self, flag: Arc<AtomicBool>) -> Self {
        self.pipeline.interrupt = flag.into();
        self
    }

    /// Makes the running job, and any later one, end soon with [`Error::Interrupted`].
    pub fn interrupt(&self) {
        self.pipeline.interrupt.set();
    }

    /// The progress of the running job, or the outcome of the last one, even if it failed.
    pub fn summary(&self) -> Summary {
        match &*locked(&self.latest) {
            Latest::Running(context) => context.summary(),
            Latest::Ended(summary) => (**summary).clone(),
        }
    }

    pub(crate) fn run(&self, job: &impl Job) -> Result<Summary, Error> {
        self.run_with(job, Source::Stdin, None)
    }

    /// Runs `job` with other streams in place of standard input and output.
    pub(crate) fn run_on(
        &self,
        job: &impl Job,
        input: impl Read + Send,
        mut output: impl Write,
    ) -> Result<Summary, Error> {
        let run = |input| self.run_with(job, input, Some(&mut output));
        lend(input, run).map_err(no_thread).map_err(Error::of)?
    }

    fn run_with(
        &self,
        job: &impl Job,
        stdin: Source,
        stdout: StandIn<'_>,
    ) -> Result<Summary, Error> {
        *locked(&self.latest) = Latest::Ended(Box::default());
        let log = Log::new(self.listener.clone());
        let summary_file = job.summary_file();
        let summary_id = match &summary_file {
            Some(file) => file.begin(&log).map_err(Error::of)?,
            None => None,
        };
        let context = Context::new(self.pipeline.for_job(job.time_limit()), log, stdin, summary_id);
        *locked(&self.latest) = Latest::Running(context.clone());

        let outcome = job.run(&context, stdout).map_err(|failure| match failure {
            Failure::Interrupted if !self.pipeline.interrupt.is_set() => Error::OutOfTime,
            failure => Error::of(failure),
        });

        let summary = Summary { complete: outcome.is_ok(), slow_board: None, ..context.summary() };
        *locked(&self.latest) = Latest::Ended(Box::new(summary.clone()));
        let reported = match &summary_file {
            Some(file) => file.finish(&summary, outcome.as_ref().err(), &context.log),
            None => Ok(()),
        };
        outcome?;
        reported.map_err(Error::of)?;
        Ok(summary)
    }
}

impl std::fmt::Debug for Runner {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Runner").field("summary", &self.summary()).finish_non_exhaustive()
    }
}
