//! Runs a job on its own thread, while this one draws progress and listens for signals.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use puzzlekey::{Error, Runner, Summary};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::progress::Progress;

const TICK: Duration = Duration::from_millis(50);
/// How long an interrupted job has to save its checkpoint. One that is stuck writing to a pipe
/// that nobody reads is not waited for.
const GRACE: Duration = Duration::from_millis(700);

/// Returns the job's outcome, and the signal that ended it, if one did.
pub fn until_done(
    runner: &Runner,
    mut progress: Progress,
    job: impl FnOnce(&Runner) -> Result<Summary, Error> + Send + 'static,
) -> (Result<Summary, Error>, Option<u8>) {
    let signal = Arc::new(AtomicUsize::new(0));
    for number in [SIGINT, SIGTERM] {
        // Without a handler the signal still ends the run, only less tidily.
        let _ = signal_hook::flag::register_usize(number, signal.clone(), number as usize);
    }
    // Caught, so that a file size limit is a write error like any other.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default());

    let (sender, receiver) = channel();
    let runner_of_job = runner.clone();
    if let Err(cause) =
        std::thread::Builder::new().spawn(move || drop(sender.send(job(&runner_of_job))))
    {
        return (Err(Error::Internal(format!("cannot start a thread: {cause}"))), None);
    }
    let mut interrupted: Option<Instant> = None;
    let outcome = loop {
        match receiver.recv_timeout(TICK) {
            Ok(outcome) => break outcome,
            Err(RecvTimeoutError::Disconnected) => {
                break Err(Error::Internal("the job crashed; this is a bug in puzzlekey".into()));
            }
            Err(RecvTimeoutError::Timeout) if signal.load(Ordering::Relaxed) == 0 => {
                progress.show(&runner.summary())
            }
            Err(RecvTimeoutError::Timeout) => {
                runner.interrupt();
                if interrupted.get_or_insert_with(Instant::now).elapsed() > GRACE {
                    break Err(Error::Interrupted);
                }
            }
        }
    };
    (outcome, u8::try_from(signal.load(Ordering::Relaxed)).ok().filter(|&signal| signal != 0))
}
