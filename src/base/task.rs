//! Work that is handed to another thread, and the buffers that such work reuses.

use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rayon::ThreadPool;

use super::error::Failure;
use super::locked;

/// A pool that has not begun a task by then is held by a long search.
const PATIENCE: Duration = Duration::from_millis(25);

/// Whichever thread comes first takes the work.
#[derive(Clone)]
struct Unstarted(Arc<Mutex<Option<Work>>>);

type Work = Box<dyn FnOnce() + Send>;

impl Unstarted {
    fn take(&self) -> Option<Work> {
        locked(&self.0).take()
    }
}

pub struct Task<T> {
    /// The channel is closed with no message if the work crashes, or gives no result.
    pub result: Receiver<T>,
    work: Unstarted,
}

impl<T: Send + 'static> Task<T> {
    pub fn spawn(pool: &ThreadPool, work: impl FnOnce() -> Option<T> + Send + 'static) -> Self {
        let (sender, result) = sync_channel(1);
        let report = move || {
            if let Some(result) = work() {
                let _ = sender.send(result);
            }
        };
        let work = Unstarted(Arc::new(Mutex::new(Some(Box::new(report)))));
        let queued = work.clone();
        pool.spawn_fifo(move || {
            if let Some(work) = queued.take() {
                work();
            }
        });
        Self { result, work }
    }
}

impl<T> Task<T> {
    /// The result. This thread does the work itself if the pool is slow to come to it.
    pub fn wait(self) -> Option<T> {
        match self.result.recv_timeout(PATIENCE) {
            Err(RecvTimeoutError::Timeout) => {
                if let Some(work) = self.work.take() {
                    work();
                }
                self.result.recv().ok()
            }
            received => received.ok(),
        }
    }

    /// Gives the work a thread of its own, if the pool has not come to it.
    pub fn start_aside(&self) -> Result<(), Failure> {
        self.work.take().map_or(Ok(()), |work| start_thread(work).map(drop))
    }
}

pub fn start_thread(
    task: impl FnOnce() + Send + 'static,
) -> Result<std::thread::JoinHandle<()>, Failure> {
    std::thread::Builder::new().spawn(task).map_err(no_thread)
}

pub fn no_thread(cause: impl std::fmt::Display) -> Failure {
    Failure::Internal(format!("cannot start a thread: {cause}"))
}

/// Buffers that wait to be used again. There are never more than were in use at once.
pub type Recycler<T> = Arc<Mutex<Vec<T>>>;
