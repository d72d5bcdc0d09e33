//! The threads, the interrupt and the reporting that every job shares.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use super::Summary;
use super::report::Report;
use crate::Error;
use crate::pipeline::{Pipeline, no_thread};
use crate::render::printable;
use crate::stop::Stop;
use crate::stream::FileId;

/// How many bad records a job tells of. All of them are in its output.
pub const PROBLEMS_TOLD: usize = 5;

#[derive(Default)]
struct State {
    summary: Summary,
    started: Option<Instant>,
    problems: usize,
    told: HashSet<String>,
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
    pub(super) pipeline: Pipeline,
    state: Arc<Mutex<State>>,
    on_note: Arc<dyn Fn(&str) + Send + Sync>,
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
        Ok(Self { pipeline, state: Arc::default(), on_note: Arc::new(|_| {}) })
    }

    /// Sends warnings to `listener`: a guessed encoding, the first few bad records, a checkpoint
    /// that was not trusted. Each is one line, with control characters escaped.
    #[must_use]
    pub fn on_note(self, listener: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { on_note: Arc::new(listener), ..self }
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
            Summary { seconds, ..state.summary.clone() }
        })
    }

    pub(super) fn run(
        &self,
        report: Option<Report<'_>>,
        job: impl FnOnce() -> Result<(), Error>,
    ) -> Result<Summary, Error> {
        self.with_state(|state| *state = State::default());
        let shown = |error: Error| error.map_message(printable);
        let summary_file = report.as_ref().map(Report::begin).transpose().map_err(shown)?.flatten();
        self.with_state(|state| {
            (state.started, state.summary_file) = (Some(Instant::now()), summary_file)
        });
        let outcome = job().map_err(shown);
        let summary = Summary { complete: outcome.is_ok(), ..self.summary() };
        self.with_state(|state| *state = State { summary: summary.clone(), ..State::default() });
        let reported =
            report.map_or(Ok(()), |report| report.finish(&summary, outcome.as_ref().err()));
        outcome.and(reported.map_err(shown)).map(|()| summary)
    }

    /// The running job's summary file, which is no input even if it lies among them.
    pub(super) fn summary_file(&self) -> Option<FileId> {
        self.with_state(|state| state.summary_file.clone())
    }

    pub(super) fn update(&self, change: impl FnOnce(&mut Summary)) {
        self.with_state(|state| change(&mut state.summary));
    }

    pub(super) fn note(&self, message: impl AsRef<str>) {
        (self.on_note)(&printable(message.as_ref()));
    }

    /// Tells of a `topic` the first time that it comes up, for the first few topics.
    pub(super) fn note_once(&self, topic: String, message: &str) {
        if self.with_state(|state| state.told.len() < PROBLEMS_TOLD && state.told.insert(topic)) {
            self.note(message);
        }
    }

    /// Tells of a bad record, if it is among the first few.
    pub(super) fn problem(&self, message: &str) {
        let count = self.with_state(|state| {
            state.problems += 1;
            state.problems
        });
        if count <= PROBLEMS_TOLD {
            self.note(message);
        }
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
