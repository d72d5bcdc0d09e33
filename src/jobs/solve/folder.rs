//! A key for each input, skipping those that are up to date.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use super::folder_state::{Entry, FolderState};
use super::key::write_key;
use super::key_names::{key_name, refuse_shared_names};
use super::options::Solve;
use crate::engine::context::Context;
use crate::engine::handler::doubt_states;
use crate::engine::inputs::is_key;
use crate::engine::task::no_thread;
use crate::error::Error;
use crate::io::digest::Digest;
use crate::io::lock::LockedFile;
use crate::io::platform::FileId;
use crate::io::sink::Sink;
use crate::io::source::{Source, file_ids};
use crate::stop::Stop;
use crate::words::printable;

const LOCK_FILE: &str = ".puzzlekey-lock";
const SAVE_EVERY: Duration = Duration::from_secs(1);
/// Smaller inputs mostly wait for the disk, so several are done at once.
const SMALL_FILE: u64 = 256 << 10;

type Duty<'a> = Box<dyn FnOnce() -> Result<(), Error> + Send + 'a>;

struct Folder<'a> {
    context: &'a Context,
    job: &'a Solve,
    path: &'a Path,
    options: String,
    input_ids: HashSet<FileId>,
    state: FolderState,
}

pub fn write_keys(context: &Context, job: &Solve, path: &Path) -> Result<(), Error> {
    let sources = list(context, job, path)?;
    refuse_shared_names(job, &sources)?;
    let unwritable = |cause| Error::output(path.display(), cause);
    fs::create_dir_all(path).map_err(unwritable)?;
    let _lock = LockedFile::as_lock(&path.join(LOCK_FILE), &context.log).map_err(unwritable)?;
    let mut context = context.clone();
    context.pipeline.passes_slow_boards = true;
    let context = &context;
    let folder = Folder {
        context,
        job,
        path,
        options: job.fingerprint(),
        input_ids: file_ids(&sources),
        state: FolderState::load(path, &context.log),
    };
    folder.solve_all(&sources)?;
    context.update(|summary| summary.file_errors.sort());
    match context.summary().file_errors.len() {
        0 => Ok(()),
        failed => Err(Error::Input(format!(
            "{failed} of {} inputs failed; their earlier keys are untouched",
            sources.len()
        ))),
    }
}

fn list(context: &Context, job: &Solve, folder: &Path) -> Result<Vec<Source>, Error> {
    if job.output.path.is_some() {
        return Err(Error::Options("give -o or --out-dir, not both".into()));
    }
    let folder = folder.canonicalize().ok();
    let is_folder =
        |path: &Path| folder.is_some() && Path::new(".").join(path).canonicalize().ok() == folder;
    let is_own_key = |path: &Path| is_key(path) && path.parent().is_some_and(is_folder);
    // The nightly script keeps its summary and logs in a folder that may lie among the inputs.
    let logs =
        job.summary.as_deref().and_then(Path::parent).and_then(|logs| logs.canonicalize().ok());
    let is_logs = |path: &Path| logs.is_some() && path.is_dir() && path.canonicalize().ok() == logs;
    let wanted = |path: &Path| !is_key(path) && !is_folder(path) && !is_logs(path);
    let mut sources = job.inputs.sources(context, &wanted)?;
    if !sources.iter().all(|source| matches!(source, Source::File(_))) {
        return Err(Error::Options(
            "--out-dir names each key after its input, so it needs files or folders".into(),
        ));
    }
    // A shell pattern such as *.csv takes in the last run's keys.
    sources.retain(|source| !matches!(source, Source::File(path) if is_own_key(path)));
    context.update(|summary| {
        summary.bytes_total = Some(sources.iter().filter_map(Source::size).sum())
    });
    Ok(sources)
}

impl Folder<'_> {
    fn solve_all(&self, sources: &[Source]) -> Result<(), Error> {
        let next = &AtomicUsize::new(0);
        let stop = &Stop::default();
        // A large input uses every core and the memory of a whole run, so those take turns on one
        // thread. The other threads stay free for small ones.
        let (large, large_turns) = channel();
        let take_any = move || {
            while !stop.is_set()
                && let Some(source) = sources.get(next.fetch_add(1, Ordering::Relaxed))
            {
                let outcome = match self.skip_if_current(source) {
                    Ok(Some(size)) if size > SMALL_FILE && !self.job.fail_fast => {
                        large.send(source).or(Ok(()))
                    }
                    Ok(Some(_)) => self.solve_one(source),
                    skipped => skipped.map(drop),
                };
                self.report(source, outcome)?;
            }
            Ok(())
        };
        let take_large = move || {
            let mut turns = large_turns.into_iter().take_while(|_| !stop.is_set());
            turns.try_for_each(|source| self.report(source, self.solve_one(source)))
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
    fn save_during(&self, duties: Vec<Duty<'_>>, stop: &Stop) -> Result<(), Error> {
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
    fn report(&self, source: &Source, solved: Result<(), Error>) -> Result<(), Error> {
        if self.context.interrupt().is_set() {
            return Err(Error::Interrupted);
        }
        if let Err(error) = solved {
            let message = match error {
                Error::Input(message) => message,
                other => format!("{}: {other}", source.name()),
            };
            self.context.update(|summary| summary.file_errors.push(printable(&message)));
            if self.job.fail_fast {
                return Err(Error::Input(message));
            }
            self.context.log.warn(message);
        }
        Ok(())
    }

    /// Returns the input's size if it is still to be solved.
    fn skip_if_current(&self, source: &Source) -> Result<Option<u64>, Error> {
        let Some(size) = source.size() else {
            let Source::File(path) = source else { return Ok(None) };
            let cause = fs::metadata(path)
                .err()
                .map_or_else(|| "not a regular file".into(), |cause| cause.to_string());
            return Err(Error::input(source.name(), cause));
        };
        if !self.job.force
            && let Some(entry) = self.up_to_date(source)
        {
            doubt_states(self.context, &source.name(), entry.tally.stored_evidence());
            self.context.update(|summary| {
                summary.add(entry.tally);
                summary.bytes_done += size;
                summary.files_skipped += 1;
            });
            return Ok(None);
        }
        Ok(Some(size))
    }

    fn solve_one(&self, source: &Source) -> Result<(), Error> {
        let name = key_name(self.job, source)?;
        let mut sink =
            Sink::open(Some(&self.path.join(&name)), &self.input_ids, &self.context.log)?;
        let mut made = write_key(self.context, self.job, vec![source.clone()], &mut sink)?;
        if let Some((input, staged)) = made.inputs.pop().zip(sink.staged()) {
            let key = Digest { ended: true, ..staged.digest() };
            let input = Digest { ended: true, ..input };
            let entry = Entry {
                source: source.name(),
                options: self.options.clone(),
                input,
                key,
                tally: made.tally,
            };
            self.state.insert(&name, entry);
        }
        self.context.update(|summary| summary.files_solved += 1);
        Ok(())
    }

    /// Sizes and times can lie, so the input and the key are both read in full.
    fn up_to_date(&self, source: &Source) -> Option<Entry> {
        let interrupt = self.context.interrupt();
        let is_current = |(name, entry): &(OsString, Entry)| {
            entry.options == self.options
                && (entry.source == source.name() || entry.tally.all().failed() == 0)
                && source.open().is_ok_and(|input| entry.input.verify(input, interrupt).is_some())
                && File::open(self.path.join(name))
                    .is_ok_and(|key| entry.key.verify(key, interrupt).is_some())
        };
        self.state.keys_of(source).into_iter().find(is_current).map(|(_, entry)| entry)
    }
}
