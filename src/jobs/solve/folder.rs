//! A key for each input, skipping those that are up to date.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Solve;
use crate::engine::inputs::{file_ids, is_key};
use crate::engine::pipeline::no_thread;
use crate::engine::records::doubt_states;
use crate::engine::runner::Runner;
use crate::engine::tally::Tally;
use crate::error::Error;
use crate::io::digest::Digest;
use crate::io::durable::Syncer;
use crate::io::lock::LockedFile;
use crate::io::platform::FileId;
use crate::io::sink::Sink;
use crate::io::source::{Source, data_stem};
use crate::io::state_file;
use crate::read::open::Opener;
use crate::stop::Stop;
use crate::words::printable;

const STATE_FILE: &str = ".puzzlekey-state";
const LOCK_FILE: &str = ".puzzlekey-lock";
const SAVE_EVERY: Duration = Duration::from_secs(1);
/// Smaller inputs mostly wait for the disk, so several are done at once.
const SMALL_FILE: u64 = 256 << 10;

/// What one key was made from.
#[derive(Clone, Serialize, Deserialize)]
struct Entry {
    /// The input's name as messages in the key spell it.
    source: String,
    options: String,
    input: Digest,
    key: Digest,
    tally: Tally,
}

/// Entries by the key's file name.
type State = BTreeMap<String, Entry>;

struct Folder<'a> {
    runner: &'a Runner,
    job: &'a Solve,
    path: &'a Path,
    options: String,
    input_ids: HashSet<FileId>,
    /// The state, and whether it has changed since it was saved.
    state: Mutex<(State, bool)>,
    /// Held while a large input is solved: it uses every core and the memory of a whole run.
    large_turn: Mutex<()>,
}

pub fn solve(runner: &Runner, job: &Solve, path: &Path) -> Result<(), Error> {
    let sources = list(runner, job, path)?;
    refuse_shared_names(job, &sources)?;
    let unwritable = |cause| Error::output(path.display(), cause);
    fs::create_dir_all(path).map_err(unwritable)?;
    let _lock = LockedFile::as_lock(&path.join(LOCK_FILE), &runner.log).map_err(unwritable)?;
    let state = state_file::load(&path.join(STATE_FILE)).unwrap_or_else(|cause| {
        runner.log.warn(format!(
            "{}: redoing every key, because the folder's state file {cause}",
            path.display()
        ));
        None
    });
    let (state, input_ids) = (Mutex::new((state.unwrap_or_default(), false)), file_ids(&sources));
    let folder = Folder {
        runner,
        job,
        path,
        options: job.fingerprint(),
        input_ids,
        state,
        large_turn: Mutex::default(),
    };
    folder.solve_all(&sources)?;
    runner.update(|summary| summary.file_errors.sort());
    match runner.summary().file_errors.len() {
        0 => Ok(()),
        failed => Err(Error::Input(format!(
            "{failed} of {} inputs failed; their earlier keys are untouched",
            sources.len()
        ))),
    }
}

fn list(runner: &Runner, job: &Solve, folder: &Path) -> Result<Vec<Source>, Error> {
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
    let mut sources = job.inputs.sources(runner, &wanted)?;
    if !sources.iter().all(|source| matches!(source, Source::File(_))) {
        return Err(Error::Options(
            "--out-dir names each key after its input, so it needs files or folders".into(),
        ));
    }
    // A shell pattern such as *.csv takes in the last run's keys.
    sources.retain(|source| !matches!(source, Source::File(path) if is_own_key(path)));
    runner.update(|summary| {
        summary.bytes_total = Some(sources.iter().filter_map(Source::size).sum())
    });
    Ok(sources)
}

fn stem_of(source: &Source) -> &OsStr {
    let Source::File(path) = source else { return OsStr::new("") };
    let name = path.file_name().unwrap_or_default();
    data_stem(name).unwrap_or(name)
}

fn key_name_with(source: &Source, ending: &str) -> OsString {
    [stem_of(source), ".key.".as_ref(), ending.as_ref()].into_iter().collect()
}

/// A key's name as the state file spells it. A byte that is not UTF-8 becomes a NUL, which no name
/// has, and two hexadecimal digits.
fn entry_name(key_name: &OsStr) -> String {
    let mut name = String::new();
    for chunk in key_name.as_encoded_bytes().utf8_chunks() {
        name += chunk.valid();
        name.extend(chunk.invalid().iter().map(|byte| format!("\0{byte:02x}")));
    }
    name
}

/// `week1.csv` gets `week1.key.csv`. Unless the format is given, the content decides the ending.
fn key_name(job: &Solve, source: &Source) -> Result<OsString, Error> {
    let is_csv = job.output.format.is_none()
        && Opener::new(&job.inputs.options).open(source)?.dialect.is_table;
    Ok(key_name_with(source, job.output.format_for(is_csv).extension()))
}

fn refuse_shared_names(job: &Solve, sources: &[Source]) -> Result<(), Error> {
    let mut by_stem = HashMap::<_, Vec<_>>::new();
    sources.iter().for_each(|source| by_stem.entry(stem_of(source)).or_default().push(source));
    let mut taken = HashMap::new();
    for source in sources.iter().filter(|source| by_stem[&stem_of(source)].len() > 1) {
        // An input that cannot be read gets no key, and fails in its turn.
        let Ok(name) = key_name(job, source) else { continue };
        if let Some(other) = taken.insert(name.clone(), source.name()) {
            return Err(Error::Options(format!(
                "{other} and {} would share the key {}; rename one",
                source.name(),
                name.display()
            )));
        }
    }
    Ok(())
}

impl Folder<'_> {
    fn solve_all(&self, sources: &[Source]) -> Result<(), Error> {
        let (next, stop) = (AtomicUsize::new(0), Stop::default());
        let take_turns = || {
            while let Some(source) =
                sources.get(next.fetch_add(1, Ordering::Relaxed)).filter(|_| !stop.is_set())
            {
                self.solve_or_report(source).inspect_err(|_| stop.set())?;
            }
            Ok(())
        };
        let helpers = if self.job.fail_fast {
            1
        } else {
            (2 * self.runner.pipeline.pool.current_num_threads() + 1).min(16)
        };
        std::thread::scope(|scope| {
            let (sender, outcomes) = channel();
            for sender in vec![sender; helpers] {
                let helper = std::thread::Builder::new()
                    .spawn_scoped(scope, move || sender.send(take_turns()));
                helper.map_err(no_thread).inspect_err(|_| stop.set())?;
            }
            // Meanwhile, finished keys are put on record, however long the others take.
            let mut outcome = Ok(());
            loop {
                match outcomes.recv_timeout(SAVE_EVERY) {
                    Ok(ended) => outcome = outcome.and(ended),
                    // A save that fails is tried again, and only the last one counts.
                    Err(RecvTimeoutError::Timeout) => _ = self.save_state(),
                    Err(RecvTimeoutError::Disconnected) => return outcome.and(self.save_state()),
                }
            }
        })
    }

    fn solve_or_report(&self, source: &Source) -> Result<(), Error> {
        let solved = self.solve_one(source);
        if self.runner.pipeline.interrupt.is_set() {
            return Err(Error::Interrupted);
        }
        if let Err(error) = solved {
            let message = match error {
                Error::Input(message) => message,
                other => format!("{}: {other}", source.name()),
            };
            self.runner.update(|summary| summary.file_errors.push(printable(&message)));
            if self.job.fail_fast {
                return Err(Error::Input(message));
            }
            self.runner.log.warn(message);
        }
        Ok(())
    }

    fn solve_one(&self, source: &Source) -> Result<(), Error> {
        let Some(size) = source.size() else {
            let Source::File(path) = source else { return Ok(()) };
            let cause = fs::metadata(path)
                .err()
                .map_or_else(|| "not a regular file".into(), |cause| cause.to_string());
            return Err(Error::input(source.name(), cause));
        };
        if let Some(entry) = self.up_to_date(source).filter(|_| !self.job.force) {
            doubt_states(self.runner, &source.name(), entry.tally.stored_evidence());
            self.runner.update(|summary| {
                summary.add(entry.tally);
                summary.bytes_done += size;
                summary.files_skipped += 1;
            });
            return Ok(());
        }
        let _turn = (size > SMALL_FILE)
            .then(|| self.large_turn.lock().unwrap_or_else(PoisonError::into_inner));
        let name = key_name(self.job, source)?;
        let mut sink = Sink::open(Some(&self.path.join(&name)), &self.input_ids, &self.runner.log)?;
        let mut written = self.job.write_key(
            self.runner,
            vec![source.clone()],
            &mut sink,
            Sink::commit_in_folder,
        )?;
        if let Some((input, staged)) = written.inputs.pop().zip(sink.staged()) {
            let key = Digest { ended: true, ..staged.digest() };
            let input = Digest { ended: true, ..input };
            let entry = Entry {
                source: source.name(),
                options: self.options.clone(),
                input,
                key,
                tally: written.tally,
            };
            let (state, changed) = &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
            state.insert(entry_name(&name), entry);
            *changed = true;
        }
        self.runner.update(|summary| summary.files_solved += 1);
        Ok(())
    }

    /// Sizes and times can lie, so the input and the key are both read in full.
    fn up_to_date(&self, source: &Source) -> Option<Entry> {
        let prefix = entry_name(&key_name_with(source, ""));
        let entries: Vec<_> = {
            let (state, _) = &*self.state.lock().unwrap_or_else(PoisonError::into_inner);
            let entries =
                state.range(prefix.clone()..).take_while(|(name, _)| name.starts_with(&prefix));
            entries
                .filter(|(name, _)| !name[prefix.len()..].contains('.'))
                .map(|(name, entry)| (key_name_with(source, &name[prefix.len()..]), entry.clone()))
                .collect()
        };
        let interrupt = &self.runner.pipeline.interrupt;
        let is_current = |(name, entry): &(OsString, Entry)| {
            entry.options == self.options
                && (entry.source == source.name() || entry.tally.all().failed() == 0)
                && source.open().is_ok_and(|input| entry.input.verify(input, interrupt).is_some())
                && File::open(self.path.join(name))
                    .is_ok_and(|key| entry.key.verify(key, interrupt).is_some())
        };
        entries.into_iter().find(is_current).map(|(_, entry)| entry)
    }

    /// Saves the state if it has changed. The folder's sync serves the new keys too.
    fn save_state(&self) -> Result<(), Error> {
        let (state, changed) = &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        if *changed {
            let path = self.path.join(STATE_FILE);
            let syncer = Syncer(self.runner.log.clone());
            let saved = state_file::save(&path, state, Some(&syncer))
                .and_then(|()| syncer.folder(self.path));
            saved.map_err(|cause| Error::output(path.display(), cause))?;
            *changed = false;
        }
        Ok(())
    }
}
