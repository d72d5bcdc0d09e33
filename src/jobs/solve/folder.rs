//! A key for each input, skipping those that are up to date.

use std::collections::HashSet;
use std::fmt::Display;
use std::fs::{self};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use super::folder_inputs::{FolderInput, list_inputs};
use super::folder_state::{Entry, FolderState};
use super::key::write_key;
use super::options::{Column, Solve};
use super::options_hash;
use crate::engine::context::Context;
use crate::engine::review::review_skipped;
use crate::engine::summary::{FileOutcome, FileSummary};
use crate::engine::tally::Tally;
use crate::io::digest::Digest;
use crate::io::lock::LockedFile;
use crate::io::platform::FileId;
use crate::io::sink::Sink;
use crate::io::source::{Source, file_ids};
use crate::report::failure::Failure;
use crate::report::words::printable;
use crate::work::stop::Stop;
use crate::work::task::no_thread;

const LOCK_FILE: &str = ".puzzlekey-lock";
const SAVE_EVERY: Duration = Duration::from_secs(1);
/// Smaller inputs mostly wait for the disk, so several are done at once.
const SMALL_FILE: u64 = 256 << 10;

type Duty<'a> = Box<dyn FnOnce() -> Result<(), Failure> + Send + 'a>;

struct Folder<'a> {
    context: &'a Context,
    job: &'a Solve,
    path: &'a Path,
    options: String,
    input_ids: HashSet<FileId>,
    state: FolderState,
}

pub fn write_keys(context: &Context, job: &Solve, path: &Path) -> Result<(), Failure> {
    let inputs = list_inputs(context, job, path)?;
    let sources: Vec<_> = inputs.iter().map(FolderInput::source).collect();
    let bytes = sources.iter().filter_map(Source::size).sum();
    context.update(|summary| summary.bytes_total = Some(bytes));
    let unwritable = |cause| Failure::output(path.display(), cause);
    fs::create_dir_all(path).map_err(unwritable)?;
    let _lock = LockedFile::as_lock(&path.join(LOCK_FILE), &context.log).map_err(unwritable)?;
    let mut context = context.clone();
    context.pipeline.passes_slow_boards = true;
    let context = &context;
    let folder = Folder {
        context,
        job,
        path,
        options: options_hash::of_job(job),
        input_ids: file_ids(&sources),
        state: FolderState::load(path, &context.log),
    };
    let outcome = folder.solve_all(&inputs);
    context.update(|summary| {
        summary.file_errors.sort();
        summary.files.sort_by(|a, b| a.input.cmp(&b.input));
    });
    outcome?;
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
        let next = &AtomicUsize::new(0);
        let stop = &Stop::default();
        // A large input uses every core and the memory of a whole run, so those take turns on one
        // thread. The other threads stay free for small ones.
        let (large, large_turns) = channel();
        let take_any = move || {
            while !stop.is_set()
                && let Some(input) = inputs.get(next.fetch_add(1, Ordering::Relaxed))
            {
                let outcome = match self.skip_if_current(input) {
                    Ok(Some(size)) if size > SMALL_FILE && !self.job.fail_fast => {
                        large.send(input).or(Ok(()))
                    }
                    Ok(Some(_)) => self.solve_one(input),
                    skipped => skipped.map(drop),
                };
                self.report(input, outcome)?;
            }
            Ok(())
        };
        let take_large = move || {
            let mut turns = large_turns.into_iter().take_while(|_| !stop.is_set());
            turns.try_for_each(|input| self.report(input, self.solve_one(input)))
        };
        let threads = self.context.pipeline.host.pool.current_num_threads();
        let helpers = if self.job.fail_fast { 1 } else { (2 * threads + 1).min(16) };
        let mut duties: Vec<Duty<'_>> = vec![Box::new(take_large)];
        for duty in std::iter::repeat_n(take_any, helpers) {
            duties.push(Box::new(duty));
        }
        self.save_during(duties, stop)
    }

    /// Runs each duty on a thread, and meanwhile puts finished keys on record. Sets `stop` if one fails.
    fn save_during(&self, duties: Vec<Duty<'_>>, stop: &Stop) -> Result<(), Failure> {
        std::thread::scope(|scope| {
            let (sender, outcomes) = channel();
            for (sender, duty) in vec![sender; duties.len()].into_iter().zip(duties) {
                let run = move || sender.send(duty().inspect_err(|_| stop.set()));
                let helper = std::thread::Builder::new().spawn_scoped(scope, run);
                helper.map_err(no_thread).inspect_err(|_| stop.set())?;
            }
            let mut outcome = Ok(());
            loop {
                match outcomes.recv_timeout(SAVE_EVERY) {
                    Ok(ended) => outcome = outcome.and(ended),
                    // A save that fails is tried again, and only the last one counts.
                    Err(RecvTimeoutError::Timeout) => _ = self.state.save(),
                    Err(RecvTimeoutError::Disconnected) => return outcome.and(self.state.save()),
                }
            }
        })
    }

    /// Notes an input's failure. The error is one that ends the whole run.
    fn report(&self, input: &FolderInput, solved: Result<(), Failure>) -> Result<(), Failure> {
        if self.context.interrupt().is_set() {
            return Err(Failure::Interrupted);
        }
        let message = match solved {
            Ok(()) => return Ok(()),
            Err(failure) if failure.names_input() => failure.to_string(),
            Err(other) => format!("{}: {other}", input.path.display()),
        };
        self.note(input, None, FileOutcome::Failed(printable(&message)), Tally::default());
        if self.job.fail_fast {
            return Err(Failure::Data(message));
        }
        self.context.log.warn(message);
        Ok(())
    }

    fn note(&self, input: &FolderInput, key: Option<&Path>, outcome: FileOutcome, tally: Tally) {
        let key = key.map(|key| self.path.join(key));
        self.context.update(|summary| {
            match &outcome {
                FileOutcome::Solved => summary.files_solved += 1,
                FileOutcome::Skipped => summary.files_skipped += 1,
                FileOutcome::Failed(error) => summary.file_errors.push(error.clone()),
            }
            summary.files.push(FileSummary {
                input: input.path.clone(),
                key,
                outcome,
                counts: tally.all(),
            });
        });
    }

    /// Returns the input's size if it is still to be solved.
    fn skip_if_current(&self, input: &FolderInput) -> Result<Option<u64>, Failure> {
        let unreadable = |cause: &dyn Display| Failure::input(input.path.display(), cause);
        let metadata = input.path.metadata().map_err(|cause| unreadable(&cause))?;
        if !metadata.is_file() {
            return Err(unreadable(&"not a regular file"));
        }
        let current = if self.job.force { None } else { self.up_to_date(input) };
        let Some((key, entry)) = current else { return Ok(Some(metadata.len())) };
        self.remove_other_formats(input, &key)?;
        review_skipped(self.context, &input.source().name(), &entry.tally);
        self.context.update(|summary| {
            summary.add(entry.tally);
            summary.bytes_done += metadata.len();
        });
        self.note(input, Some(&key), FileOutcome::Skipped, entry.tally);
        Ok(None)
    }

    fn solve_one(&self, input: &FolderInput) -> Result<(), Failure> {
        let key = input.key(self.job)?;
        let path = self.path.join(&key);
        let subfolder = path.parent().unwrap_or(self.path);
        let unwritable = |cause| Failure::output(path.display(), cause);
        fs::create_dir_all(subfolder).map_err(unwritable)?;
        let mut sink = Sink::open(Some(&path), &self.input_ids, &self.context.log)?;
        let mut made = write_key(self.context, self.job, vec![input.source()], &mut sink)?;
        if let Some((read, staged)) = made.inputs.pop().zip(sink.staged()) {
            // The top folder is synced with the state, once for many keys.
            if subfolder != self.path {
                staged.syncer().folder(subfolder).map_err(unwritable)?;
            }
            let entry = Entry {
                source: input.source().name(),
                real_path: input.real_path(),
                options: self.options.clone(),
                input: Digest { ended: true, ..read },
                key: Digest { ended: true, ..staged.digest() },
                tally: made.tally,
            };
            self.warn_of_namesakes(input, &key);
            self.state.insert(&key, entry);
        }
        self.remove_other_formats(input, &key)?;
        self.note(input, Some(&key), FileOutcome::Solved, made.tally);
        Ok(())
    }

    /// Warns of the keys that other inputs of the same stem have had, in earlier runs.
    fn warn_of_namesakes(&self, input: &FolderInput, key: &Path) {
        for (other, entry) in self.state.keys_of(input) {
            let made_from = entry.made_from();
            let what = match made_from {
                Some(id) if self.input_ids.contains(&id) => continue,
                Some(_) if other == key => "replaces",
                _ if other != key && self.path.join(other).exists() => "lies beside",
                _ => continue,
            };
            let key = self.path.join(key);
            self.context.log.warn(format!(
                "{}: this {what} the key of {}",
                key.display(),
                entry.source
            ));
        }
    }

    /// Removes what earlier runs wrote in place of `key`, which a loader would read beside it.
    fn remove_other_formats(&self, input: &FolderInput, key: &Path) -> Result<(), Failure> {
        for (other, entry) in self.state.keys_of(input) {
            if other != key && entry.made_from() == input.source().id() {
                let path = self.path.join(&other);
                match fs::remove_file(&path) {
                    Err(cause) if cause.kind() != ErrorKind::NotFound => {
                        return Err(Failure::output(path.display(), cause));
                    }
                    _ => self.state.remove(&other),
                }
            }
        }
        Ok(())
    }

    /// Sizes and times can lie, so the input and the key are both read in full.
    fn up_to_date(&self, input: &FolderInput) -> Option<(PathBuf, Entry)> {
        let source = input.source();
        let interrupt = self.context.interrupt();
        let is_current = |(key, entry): &(PathBuf, Entry)| {
            let names_input =
                entry.tally.all().failed() > 0 || self.job.with.contains(&Column::Source);
            entry.options == self.options
                && (entry.source == source.name() || !names_input)
                && entry.input.fits(&input.path, interrupt)
                && entry.key.fits(&self.path.join(key), interrupt)
        };
        self.state.keys_of(input).into_iter().find(is_current)
    }
}
