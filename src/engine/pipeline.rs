//! An ordered, bounded parallel map. It knows nothing of puzzles or files.
//!
//! A reader thread spawns a task for each batch and queues a receiver for its result; the caller's
//! thread drains the receivers in order. Workers never wait on a channel, so a task may itself
//! split work over the same pool.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::Duration;

use rayon::ThreadPool;

use crate::base::{Failure, Host, Searches, Stop, Task, start_thread};

/// The longest that the caller's thread waits without looking at the interrupt.
const TICK: Duration = Duration::from_millis(25);

/// A batch's result, and the smaller batches that it left undone because it proved costly.
pub type Worked<U, T> = (T, Vec<U>);

/// What the caller's thread is told.
pub enum Event<T> {
    /// The next result.
    Done(T),
    /// The next result is taking a while, so there is time for other things.
    Waiting,
}

/// The undone parts of costly batches, in order. They come before whatever the reader has queued.
///
/// ```text
/// drained ── [ undone: running │ running │ waiting │ waiting ] ── [ the reader's queue ]
///                      └ at most a window ┘
/// ```
struct Undone<U, T>(VecDeque<UndoneBatch<U, T>>);

enum UndoneBatch<U, T> {
    Waiting(U),
    Running(Task<Worked<U, T>>),
}

impl<U, T> Undone<U, T> {
    fn put_in_front(&mut self, batches: Vec<U>) {
        for batch in batches.into_iter().rev() {
            self.0.push_front(UndoneBatch::Waiting(batch));
        }
    }

    /// Sees that the first `window` are running, and removes the first.
    fn next(
        &mut self,
        window: usize,
        spawn: impl Fn(U) -> Task<Worked<U, T>>,
    ) -> Option<Task<Worked<U, T>>> {
        let start = |slot| match slot {
            UndoneBatch::Waiting(batch) => spawn(batch),
            UndoneBatch::Running(task) => task,
        };
        let first = start(self.0.pop_front()?);
        let others = self.0.len().min(window - 1);
        let running: Vec<_> = self.0.drain(..others).map(start).collect();
        for task in running.into_iter().rev() {
            self.0.push_front(UndoneBatch::Running(task));
        }
        Some(first)
    }
}

#[derive(Clone)]
pub struct Pipeline {
    pub host: Host,
    pub interrupt: Stop,
    /// While a slow board holds the pool, the batch that is waited for gets a thread of its own.
    pub passes_slow_boards: bool,
}

impl Pipeline {
    pub fn new(pool: ThreadPool) -> Self {
        let host = Host { pool: Arc::new(pool), searches: Searches::default() };
        Self { host, interrupt: Stop::default(), passes_slow_boards: false }
    }

    /// A pipeline on the same threads, with no memory of earlier jobs' searches.
    pub fn for_job(&self, time_limit: Option<Duration>) -> Self {
        let host = Host { pool: self.host.pool.clone(), searches: Searches::default() };
        let mut interrupt = self.interrupt.clone();
        interrupt.set_deadline(time_limit);
        Self { host, interrupt, passes_slow_boards: false }
    }

    /// Gives `consume` each result in the order of `batches`. The [`Stop`] given to `work` is set
    /// once no further result will be used.
    pub fn run<U: Send + 'static, T: Send + 'static>(
        &self,
        batches: impl Iterator<Item = Result<U, Failure>> + Send + 'static,
        work: impl Fn(U, &Stop) -> Worked<U, T> + Send + Sync + 'static,
        consume: impl FnMut(Event<T>) -> Result<ControlFlow<()>, Failure>,
    ) -> Result<(), Failure> {
        let stop = Stop::default();
        let pool = self.host.pool.clone();
        let work = Arc::new(work);
        let stop_of_jobs = stop.clone();
        let spawn = move |batch| {
            let work = work.clone();
            let stop = stop_of_jobs.clone();
            Task::spawn(&pool, move || (!stop.is_set()).then(|| work(batch, &stop)))
        };
        let (sender, queue) = sync_channel(self.window());
        let spawn_of_reader = spawn.clone();
        // The reader is not waited for on an early end: it may be blocked on a silent pipe.
        let reader = start_thread(move || {
            for batch in batches {
                let is_last = batch.is_err();
                if sender.send(batch.map(&spawn_of_reader)).is_err() || is_last {
                    break;
                }
            }
        })?;
        let drained = self.drain(&queue, spawn, consume);
        if self.interrupt.is_set() {
            self.host.searches.note_stop();
        }
        stop.set();
        match drained? {
            ControlFlow::Break(()) => Ok(()),
            ControlFlow::Continue(()) => reader.join().map_err(|_| crashed()),
        }
    }

    /// Runs `task`, which may block, without going deaf to the interrupt.
    pub fn wait_for<T: Send + 'static>(
        &self,
        task: impl FnOnce() -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, Failure> {
        let (sender, receiver) = sync_channel(1);
        start_thread(move || drop(sender.send(task())))?;
        self.receive(&receiver, || Ok(()))?.ok_or_else(crashed)?
    }

    /// How many batches are under way at once.
    fn window(&self) -> usize {
        3 * self.host.pool.current_num_threads() / 2 + 2
    }

    fn drain<U, T>(
        &self,
        queue: &Receiver<Result<Task<Worked<U, T>>, Failure>>,
        spawn: impl Fn(U) -> Task<Worked<U, T>>,
        mut consume: impl FnMut(Event<T>) -> Result<ControlFlow<()>, Failure>,
    ) -> Result<ControlFlow<()>, Failure> {
        let mut undone = Undone(VecDeque::new());
        loop {
            let mut tick = || consume(Event::Waiting).map(drop);
            let next = match undone.next(self.window(), &spawn) {
                Some(task) => task,
                None => match self.receive(queue, &mut tick)? {
                    Some(task) => task?,
                    None => return Ok(ControlFlow::Continue(())),
                },
            };
            let tick = || {
                if self.passes_slow_boards && self.host.searches.slowest().is_some() {
                    next.start_aside()?;
                }
                tick()
            };
            let (result, rest) = self.receive(&next.result, tick)?.ok_or_else(crashed)?;
            undone.put_in_front(rest);
            if consume(Event::Done(result))?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
    }

    /// The next message, or `None` when the sender has gone.
    fn receive<M>(
        &self,
        from: &Receiver<M>,
        mut tick: impl FnMut() -> Result<(), Failure>,
    ) -> Result<Option<M>, Failure> {
        loop {
            if self.interrupt.is_set() {
                return Err(Failure::Interrupted);
            }
            match from.recv_timeout(TICK) {
                Ok(message) => return Ok(Some(message)),
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
                Err(RecvTimeoutError::Timeout) => tick()?,
            }
        }
    }
}

fn crashed() -> Failure {
    Failure::Internal("a thread crashed; this is a bug in puzzlekey".into())
}

#[cfg(test)]
mod tests {
    use std::ops::Range;
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    fn pipeline(threads: usize) -> Pipeline {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).panic_handler(drop);
        Pipeline::new(pool.build().unwrap())
    }

    /// Does one number of a range, and leaves the rest in two halves.
    fn first_and_halves(batch: Range<usize>, _: &Stop) -> Worked<Range<usize>, usize> {
        let middle = (batch.start + 1).midpoint(batch.end);
        (
            batch.start,
            [batch.start + 1..middle, middle..batch.end]
                .into_iter()
                .filter(|half| !half.is_empty())
                .collect(),
        )
    }

    #[test]
    fn results_keep_their_order_and_the_reader_stays_near() {
        for threads in [1, 2, 8] {
            let read = Arc::new(AtomicUsize::new(0));
            let counter = read.clone();
            let batches = (0..60).map(move |batch| {
                counter.fetch_add(1, Ordering::SeqCst);
                Ok(50 * batch..50 * (batch + 1))
            });
            let mut results = Vec::new();
            let consume = |event| {
                if let Event::Done(result) = event {
                    results.push(result);
                }
                assert!(read.load(Ordering::SeqCst) <= results.len() / 50 + 2 * threads + 3);
                Ok(ControlFlow::Continue(()))
            };
            pipeline(threads).run(batches, first_and_halves, consume).unwrap();
            assert_eq!(results, Vec::from_iter(0..3000));
        }
    }

    #[test]
    fn a_crash_of_the_reader_or_a_worker_is_never_taken_for_the_end() {
        let go_on = |_| Ok(ControlFlow::Continue(()));
        let batches =
            (0..9).map(|batch| if batch < 5 { Ok(batch..batch + 1) } else { panic!("reader") });
        assert!(pipeline(2).run(batches, first_and_halves, go_on).is_err());
        assert!(pipeline(2).run([Ok(1)].into_iter(), |_, _| panic!("worker"), go_on).is_err());
    }
}
