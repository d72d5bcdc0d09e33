//! Writes a key for each input. This file says which are done in what order, and on which threads.
//! `inputs` names the keys, `keys` brings one up to date, `state` records it, and `past` clears up
//! after earlier runs. Start with [`write_keys`].
//!
//! ```text
//! skip what is up to date → write the other keys → search the boards that were put off,
//!                                                   and write their keys again
//! ```

pub mod inputs;
pub mod keys;
pub mod past;
pub mod state;

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use self::inputs::{FolderInput, list_inputs};
use self::keys::{Due, Keys, WrittenKey};
use super::key::{KeyMemory, search_put_off, warn_of_no_progress};
use super::memory::Limits;
use super::options::Solve;
use crate::base::{Failure, Stop, locked, no_thread, printable};
use crate::engine::{Context, FileOutcome, Tally};
use crate::io::{LockedFile, Source, file_ids};

const LOCK_FILE: &str = ".puzzlekey-lock";
const SAVE_EVERY: Duration = Duration::from_secs(1);
/// Smaller inputs mostly wait for the disk, so several are done at once.
const SMALL_FILE: u64 = 256 << 10;

/// A board is put off once it has taken one part in so many of the time limit.
const PATIENCE_SHARE: u32 = 16;

struct Folder<'a> {
    keys: Keys<'a>,
    /// Set when a failure ends the whole run.
    stop: Stop,
    /// The inputs that were under way when the run was stopped.
    cut_off: Mutex<Vec<String>>,
}

/// An input whose key has been written in this run.
struct Written<'a> {
    input: &'a FolderInput,
    key: WrittenKey,
    limits: Limits,
}

/// Items that so many threads take in order.
struct Queue<'a, T> {
    items: &'a [T],
    threads: usize,
    next: AtomicUsize,
}

impl<'a, T> Queue<'a, T> {
    fn new(items: &'a [T], threads: usize) -> Self {
        Self { items, threads: threads.min(items.len()), next: 0.into() }
    }

    fn take(&self) -> Option<&'a T> {
        self.items.get(self.next.fetch_add(1, Ordering::Relaxed))
    }
}

pub fn write_keys(context: &Context, job: &Solve, path: &Path) -> Result<(), Failure> {
    let inputs = list_inputs(context, job, path)?;
    let sources: Vec<_> = inputs.iter().map(FolderInput::source).collect();
    context.update(|summary| {
        summary.bytes_total = Some(sources.iter().filter_map(Source::size).sum());
        summary.files_total = inputs.len() as u64;
        summary.can_resume = !job.force;
    });
    let unwritable = |cause| Failure::output(path.display(), cause);
    fs::create_dir_all(path).map_err(unwritable)?;
    let _lock = LockedFile::as_lock(&path.join(LOCK_FILE), &context.log).map_err(unwritable)?;
    let mut context = context.clone();
    context.pipeline.passes_slow_boards = true;
    let context = &context;
    let keys = Keys::new(context, job, path, file_ids(&sources));
    keys.clear_leftovers(&inputs);
    let folder = Folder { keys, stop: Stop::default(), cut_off: Mutex::default() };
    let outcome = folder.solve_all(&inputs);
    warn_of_no_progress(context, &locked(&folder.cut_off));
    let saved = folder.keys.state.save();
    folder.list_pending(&inputs);
    saved.and(outcome)?;
    match context.summary().file_errors.len() {
        0 => Ok(()),
        failed => Err(Failure::Data(format!(
            "{failed} of {} inputs failed; their earlier keys are untouched",
            sources.len()
        ))),
    }
}

impl Folder<'_> {
    fn solve_all(&self, inputs: &[FolderInput]) -> Result<(), Failure> {
        let mut due = self.find_due(inputs)?;
        // The largest go last, so that one that no run can finish starves no other.
        let size = |due: &Due<'_>| if self.keys.job.fail_fast { 0 } else { due.size };
        due.sort_by_key(|due| (size(due), &due.input.path));
        due.iter().try_for_each(|due| self.keys.inherit_memories(due))?;

        let written = Mutex::new(Vec::new());
        self.write_all(&due, &written)?;
        let mut written = written.into_inner().unwrap_or_else(PoisonError::into_inner);
        let contents = written.iter().map(|written| written.key.content.clone()).collect();
        self.keys.settle_orphans(inputs, &contents)?;

        // The inputs whose boards were tried least go first, so that each has its turn in some run.
        written.retain(|written| !written.key.put_off.is_empty());
        written.sort_by_key(|written| written.key.put_off[0].tries);
        let cores = self.keys.context.pool().current_num_threads();
        self.work_off(&[Queue::new(&written, cores)], |written| {
            self.report(written.input, self.finish(written))
        })
    }

    fn threads(&self) -> usize {
        let cores = self.keys.context.pipeline.host.pool.current_num_threads();
        if self.keys.job.fail_fast { 1 } else { (2 * cores + 1).min(16) }
    }

    fn find_due<'a>(&self, inputs: &'a [FolderInput]) -> Result<Vec<Due<'a>>, Failure> {
        let due = Mutex::new(Vec::new());
        self.work_off(&[Queue::new(inputs, self.threads())], |input| {
            let add = |found| locked(&due).extend(found);
            self.report(input, self.keys.skip_if_current(input).map(add))
        })?;
        Ok(due.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    /// A large input uses every core and the memory of a whole run, so those take turns on one thread.
    fn write_all<'i>(
        &self,
        due: &[Due<'i>],
        written: &Mutex<Vec<Written<'i>>>,
    ) -> Result<(), Failure> {
        let Keys { context, job, .. } = self.keys;
        let patience =
            job.time_limit.filter(|_| !job.fail_fast).map(|limit| limit / PATIENCE_SHARE);
        let write = |due: &Due<'i>| {
            let limits = self.keys.inherited_limits(due)?;
            let key = self.keys.write(context, due.input, Limits { patience, ..limits.clone() })?;
            let mut written = locked(written);
            written.push(Written { input: due.input, key, limits });
            Ok(())
        };
        let (small, large) =
            due.split_at(due.partition_point(|due| due.size <= SMALL_FILE && !job.fail_fast));
        let queues = [Queue::new(large, 1), Queue::new(small, self.threads())];
        self.work_off(&queues, |due| self.report(due.input, write(due)))
    }

    /// Searches the boards that were put off, and writes their key again.
    fn finish(&self, Written { input, key, limits }: &Written<'_>) -> Result<(), Failure> {
        let Keys { context, job, .. } = self.keys;
        let memory_path = self.keys.memory_path(input);
        let memory = KeyMemory::open(memory_path, &key.path, job, limits.clone(), &context.log)?;
        search_put_off(context, job, memory, &input.source().name(), key.put_off.clone())?;

        // The input's warnings have been given, and its rows counted.
        let again = self.keys.write(&context.aside(), input, limits.clone())?;
        context.update(|summary| {
            summary.remove(key.tally);
            summary.add(again.tally);
            summary
                .files
                .retain(|file| file.input != input.path || file.outcome != FileOutcome::Pending);
        });
        Ok(())
    }

    /// Does `work` on every item, and meanwhile puts finished keys on record.
    fn work_off<'a, T: Sync>(
        &self,
        queues: &[Queue<'a, T>],
        work: impl Fn(&'a T) -> Result<(), Failure> + Sync,
    ) -> Result<(), Failure> {
        let take_all = &|queue: &Queue<'a, T>| {
            while !self.stop.is_set()
                && let Some(item) = queue.take()
            {
                if self.keys.context.interrupt().is_set() {
                    return Err(Failure::Interrupted);
                }
                work(item).inspect_err(|_| self.stop.set())?;
            }
            Ok(())
        };
        std::thread::scope(|scope| {
            let (sender, outcomes) = channel();
            for queue in queues.iter().flat_map(|queue| std::iter::repeat_n(queue, queue.threads)) {
                let sender = sender.clone();
                let thread = std::thread::Builder::new()
                    .spawn_scoped(scope, move || sender.send(take_all(queue)));
                thread.map_err(no_thread).inspect_err(|_| self.stop.set())?;
            }
            drop(sender);
            let mut outcome = Ok(());
            loop {
                match outcomes.recv_timeout(SAVE_EVERY) {
                    Ok(ended) => outcome = outcome.and(ended),
                    // A save that fails is tried again, and only the last one counts.
                    Err(RecvTimeoutError::Timeout) => _ = self.keys.state.save(),
                    Err(RecvTimeoutError::Disconnected) => return outcome,
                }
            }
        })
    }

    /// Notes an input's failure. The error is one that ends the whole run.
    fn report(&self, input: &FolderInput, solved: Result<(), Failure>) -> Result<(), Failure> {
        let message = match solved {
            Ok(()) => return Ok(()),
            Err(_) if self.keys.context.interrupt().is_set() => {
                locked(&self.cut_off).push(input.source().name());
                return Err(Failure::Interrupted);
            }
            Err(failure) if failure.names_input() => failure.to_string(),
            Err(other) => format!("{}: {other}", input.path.display()),
        };
        self.keys.note(input, None, FileOutcome::Failed(printable(&message)), Tally::default());
        if self.keys.job.fail_fast {
            return Err(Failure::Data(message));
        }
        self.keys.context.log.warn(message);
        Ok(())
    }

    /// Completes the summary's list of files, and puts it in order.
    fn list_pending(&self, inputs: &[FolderInput]) {
        let noted: HashSet<_> =
            self.keys.context.summary().files.into_iter().map(|file| file.input).collect();
        for input in inputs.iter().filter(|input| !noted.contains(&input.path)) {
            self.keys.note(input, None, FileOutcome::Pending, Tally::default());
        }
        self.keys.context.update(|summary| {
            summary.file_errors.sort();
            summary.files.sort_by(|a, b| a.input.cmp(&b.input));
        });
    }
}
