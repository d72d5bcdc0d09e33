//! Draws progress beside a running job, and ends a job that will not stop.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use puzzlekey::{Error, Runner, Summary};

use super::progress::Progress;
use super::signals::Signals;
use super::summary::{OUT_OF_TIME, Verb, say_stopped};

const TICK: Duration = Duration::from_millis(50);
/// How long an interrupted job has to end tidily. One that is stuck writing to a pipe
/// that nobody reads is not waited for.
const GRACE: Duration = Duration::from_millis(700);

/// Runs `job` on this thread, which must be the main one. The system hands a signal to that thread
/// first, so the job cannot commit its output while a signal waits for another thread to wake.
pub fn until_done(
    runner: &Runner,
    signals: &Signals,
    verb: Verb,
    mut progress: Progress,
    job: impl FnOnce(&Runner) -> Result<Summary, Error>,
) -> Result<Summary, Error> {
    let (running, ended) = channel::<()>();
    let watch = move || {
        let mut interrupted: Option<Instant> = None;
        while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            let summary = runner.summary();
            let is_overdue = matches!(verb, Verb::Solve { time_limit: Some(limit) }
                if summary.seconds > (limit.saturating_add(GRACE)).as_secs_f64());
            match signals.exit_code().or(is_overdue.then_some(OUT_OF_TIME)) {
                None => progress.show(&summary),
                Some(code) if interrupted.get_or_insert_with(Instant::now).elapsed() > GRACE => {
                    drop(progress);
                    std::process::exit(say_stopped(&summary, code).into());
                }
                Some(_) => {}
            }
        }
    };
    std::thread::scope(|scope| {
        let _running = running;
        let watcher = std::thread::Builder::new().spawn_scoped(scope, watch);
        watcher.map_err(|cause| Error::Internal(format!("cannot start a thread: {cause}")))?;
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| job(runner)));
        outcome.unwrap_or_else(|_| {
            Err(Error::Internal("the job crashed; this is a bug in puzzlekey".into()))
        })
    })
}
