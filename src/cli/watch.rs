//! Watches a running job: draws its progress, catches signals, and ends a job that will not stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use puzzlekey::{Error, Runner, Summary};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::flag;

use super::progress::Progress;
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

#[derive(Clone, Default)]
pub struct Signals {
    /// Set by the handler itself, so that nothing can be committed between the signal and the flag.
    pub has_arrived: Arc<AtomicBool>,
    number: Arc<AtomicUsize>,
}

impl Signals {
    /// Catches the signals, but for those that were ignored at the start, as under `nohup`.
    pub fn catch() -> Self {
        let signals = Self::default();
        let ignored = ignored_at_start();
        let mut numbers = vec![SIGINT, SIGTERM];
        // Where `nohup` cannot be seen, catching SIGHUP would undo it.
        if ignored.is_some() {
            numbers.push(SIGHUP);
        }
        // Caught, so that a file size limit is a write error like any other.
        let _ = flag::register(SIGXFSZ, Arc::default());
        numbers.retain(|number| ignored.unwrap_or(0) & 1 << (number - 1) == 0);
        for number in numbers {
            // Without a handler the signal still ends the run, only less tidily.
            let _ = flag::register_usize(number, signals.number.clone(), number as usize);
            let _ = flag::register(number, signals.has_arrived.clone());
        }
        signals
    }

    /// The exit code that a shell gives for the signal that has arrived, if one has.
    pub fn exit_code(&self) -> Option<u8> {
        let number = self.number.load(Ordering::SeqCst) as u8;
        (number != 0).then_some(128 + number)
    }
}

/// Bit n - 1 is set if signal n is ignored. `None` on a system that does not say.
fn ignored_at_start() -> Option<u128> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u128::from_str_radix(mask.trim(), 16).ok()
}
