//! The threads, the interrupt and the reporting that every job shares.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use super::pipeline::{Pipeline, no_thread};
use super::summary::Summary;
use super::summary_file::SummaryFile;
use crate::error::Error;
use crate::io::platform::FileId;
use crate::log::Log;
use crate::stop::Stop;
use crate::words::printable;

#[derive(Default)]
struct State {
    summary: Summary,
    started: Option<Instant>,
    summary_file: Option<FileId>,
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
    pub(crate) pipeline: Pipeline,
    state: Arc<Mutex<State>>,
    pub(crate) log: Log,
}

impl Runner {
    /// A runner with this many worker threads; 0 means the cores that the process may use.
    pub fn new(threads: usize) -> Result<Self, Error> {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        // The pipeline notices a job that never answers, so a panic need not abort the process.
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(if threads == 0 { cores() } else { threads })
            .panic_handler(drop);
        let pool = pool.build().map_err(no_thread)?;
        let pipeline = Pipeline { pool: Arc::new(pool), interrupt: Stop::default() };
        Ok(Self { pipeline, state: Arc::default(), log: Log::new(|_| {}) })
    }

    /// Sends warnings to `listener`: a guessed encoding, the first few bad records, a checkpoint
    /// that was not trusted. Each is one line, with control characters escaped.
    #[must_use]
    pub fn on_note(self, listener: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { log: Log::new(listener), ..self }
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
        self.with_state(|state| {
            let seconds = state
                .started
                .map_or(state.summary.seconds, |started| started.elapsed().as_secs_f64());
            Summary { seconds, warnings: self.log.warnings(), ..state.summary.clone() }
        })
    }

    pub(crate) fn run(
        &self,
        report: Option<SummaryFile<'_>>,
        job: impl FnOnce() -> Result<(), Error>,
    ) -> Result<Summary, Error> {
        self.with_state(|state| *state = State::default());
        self.log.clear();
        let shown = |error: Error| error.map_message(printable);
        let summary_file = report
            .as_ref()
            .map(|report| report.begin(&self.log))
            .transpose()
            .map_err(shown)?
            .flatten();
        self.with_state(|state| {
            (state.started, state.summary_file) = (Some(Instant::now()), summary_file)
        });
        let outcome = job().map_err(shown);
        let summary = Summary { complete: outcome.is_ok(), ..self.summary() };
        self.with_state(|state| *state = State { summary: summary.clone(), ..State::default() });
        let reported = report
            .map_or(Ok(()), |report| report.finish(&summary, outcome.as_ref().err(), &self.log));
        outcome.and(reported.map_err(shown)).map(|()| summary)
    }

    /// The running job's summary file, which is no input even if it lies among them.
    pub(crate) fn summary_file(&self) -> Option<FileId> {
        self.with_state(|state| state.summary_file.clone())
    }

    pub(crate) fn update(&self, change: impl FnOnce(&mut Summary)) {
        self.with_state(|state| change(&mut state.summary));
    }

    fn with_state<T>(&self, use_state: impl FnOnce(&mut State) -> T) -> T {
        use_state(&mut self.state.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl std::fmt::Debug for Runner {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Runner").field("summary", &self.summary()).finish_non_exhaustive()
    }
}
