//! One key of a folder: whether it is up to date, and how it is brought there.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use super::inputs::FolderInput;
use super::state::{FolderState, KeyRecord, RecordedKey};
use crate::base::Failure;
use crate::engine::{Context, FileOutcome, FileSummary, Tally, VERSION};
use crate::io::{Digest, FileId, Sink, Syncer};
use crate::jobs::solve::columns::Column;
use crate::jobs::solve::key::{KeyMemory, write_rows};
use crate::jobs::solve::memory::{Limits, PutOff};
use crate::jobs::solve::options::Solve;
use crate::puzzles::{LOWEST_USUAL_SEARCH, USUAL_SEARCH};

pub struct Keys<'a> {
    pub context: &'a Context,
    pub job: &'a Solve,
    pub path: &'a Path,
    pub state: FolderState,
    input_ids: HashSet<FileId>,
    /// The keys that were there at the start, by the length and then the hash of their input.
    by_content: HashMap<u64, HashMap<String, RecordedKey>>,
}

/// An input whose key is to be written.
pub struct Due<'a> {
    pub input: &'a FolderInput,
    pub size: u64,
    /// The keys whose work it inherits: its own, and one that was made from the same content.
    pub forerunners: Vec<RecordedKey>,
}

impl<'a> Keys<'a> {
    pub fn new(
        context: &'a Context,
        job: &'a Solve,
        path: &'a Path,
        input_ids: HashSet<FileId>,
    ) -> Self {
        let state = FolderState::load(path, &context.log);
        let mut by_content = HashMap::<_, HashMap<_, _>>::new();
        for (key, record) in state.all() {
            by_content
                .entry(record.input.bytes)
                .or_default()
                .insert(record.input.hash.clone(), (key, record));
        }
        Self { context, job, path, state, input_ids, by_content }
    }

    /// Adds an input to the summary's list of files.
    pub fn note(
        &self,
        input: &FolderInput,
        key: Option<&Path>,
        outcome: FileOutcome,
        tally: Tally,
    ) {
        self.context.update(|summary| {
            match &outcome {
                FileOutcome::Solved => summary.files_solved += 1,
                FileOutcome::Skipped => summary.files_skipped += 1,
                FileOutcome::Failed(error) => summary.file_errors.push(error.clone()),
                FileOutcome::Pending => {}
            }
            let (input, key) = (input.path.clone(), key.map(|key| self.path.join(key)));
            summary.files.push(FileSummary { input, key, outcome, counts: tally.all() });
        });
    }

    pub fn memory_path(&self, input: &FolderInput) -> PathBuf {
        self.state.memory_path(&input.key_with(""), &input.source().name())
    }

    pub fn skip_if_current<'i>(&self, input: &'i FolderInput) -> Result<Option<Due<'i>>, Failure> {
        let unreadable = |cause: &dyn Display| Failure::input(input.path.display(), cause);
        let metadata = input.path.metadata().map_err(|cause| unreadable(&cause))?;
        if !metadata.is_file() {
            return Err(unreadable(&"not a regular file"));
        }
        let mut due = Due { input, size: metadata.len(), forerunners: Vec::new() };
        if self.job.force {
            return Ok(Some(due));
        }
        due.forerunners = self.state.keys_named_for(input);
        due.forerunners.retain(|(_, record)| {
            self.state.is_key_of(record, input) || self.state.input_of(record).is_none()
        });
        // Times can lie, so an input of a known length is read in full.
        let Some(as_long) = self.by_content.get(&due.size) else { return Ok(Some(due)) };
        let content = Digest::of(&input.path, self.context.interrupt())
            .map_err(|cause| unreadable(&cause))?;
        let is_current = |(key, record): &&RecordedKey| {
            record.input == content
                && self.is_as_asked(input, record)
                && self.is_unedited(key, record)
        };
        let Some((key, record)) = due.forerunners.iter().find(is_current) else {
            if due.forerunners.iter().all(|(_, record)| record.input != content) {
                due.forerunners.extend(as_long.get(&content.hash).cloned());
            }
            return Ok(Some(due));
        };
        self.remove_other_formats(input, key)?;
        self.state.insert(key, self.located(input, record.clone()));
        self.context.update(|summary| {
            summary.add(record.tally);
            summary.bytes_done += due.size;
        });
        self.note(input, Some(key), FileOutcome::Skipped, record.tally);
        Ok(None)
    }

    /// Whether this job would make the recorded key of the same content.
    fn is_as_asked(&self, input: &FolderInput, record: &KeyRecord) -> bool {
        let source = input.source();
        let counts = record.tally.all();
        let names_input = counts.failed() > 0 || self.job.with.contains(&Column::Source);
        let may_search_further = match (self.job.search.max_search, record.max_search) {
            (None, None) => false,
            (asked, had) => asked.unwrap_or(USUAL_SEARCH) > had.unwrap_or(LOWEST_USUAL_SEARCH),
        };
        self.state.is_key_of(record, input)
            && record.version == VERSION
            && record.options == self.job.options_hash(&source)
            && (record.source == source.name() || !names_input)
            && (counts.undecided == 0 || !may_search_further && !record.is_pending)
    }

    /// `record`, with the places that its input and its folder now have.
    fn located(&self, input: &FolderInput, record: KeyRecord) -> KeyRecord {
        let (source, real_path) = (input.source().name(), input.real_path());
        let real_folder = self.state.real_folder.clone();
        KeyRecord { source, real_path, real_folder, is_orphan: false, ..record }
    }

    /// Writes the key and puts it on record. `context` is told of its rows.
    pub fn write(
        &self,
        context: &Context,
        input: &FolderInput,
        limits: Limits,
    ) -> Result<WrittenKey, Failure> {
        let key = input.key(self.job)?;
        self.refuse_another_inputs_key(input, &key)?;
        let path = self.path.join(&key);
        let subfolder = path.parent().unwrap_or(self.path);
        let unwritable = |cause| Failure::output(path.display(), cause);
        fs::create_dir_all(subfolder).map_err(unwritable)?;
        let mut sink = Sink::open(Some(&path), &self.input_ids, &context.log)?.hashed();
        let highest_search = limits.highest.max(self.job.search.limit());
        let mut memory =
            KeyMemory::open(self.memory_path(input), &path, self.job, limits, &context.log)?;
        let mut rows =
            write_rows(context, self.job, vec![input.source()], Some(&mut memory), &mut sink)?;
        sink.commit_in_folder(context.interrupt())?;

        let put_off = memory.boards.take_put_off();
        let record = KeyRecord {
            version: VERSION.into(),
            options: self.job.options_hash(&input.source()),
            max_search: self.job.search.max_search,
            highest_search,
            is_pending: !put_off.is_empty(),
            input: rows.inputs.pop().unwrap_or_default(),
            key: sink.digest(),
            tally: rows.tally,
            ..KeyRecord::default()
        };
        let replaced = self.state.insert(&key, self.located(input, record.clone()));
        let is_new = replaced.as_ref().is_none_or(|replaced| replaced.key != record.key);
        context.update(|summary| summary.has_kept_work |= is_new || !record.is_pending);
        let syncer = Syncer(context.log.clone());
        memory.file.prune(&syncer).map_err(unwritable)?;
        // The top folder is synced with the state, once for many keys.
        if subfolder != self.path {
            syncer.folder(subfolder).map_err(unwritable)?;
        }
        let earlier_memory =
            replaced.map(|replaced| self.state.memory_path(&key, &replaced.source));
        if let Some(other) = earlier_memory.filter(|other| *other != self.memory_path(input)) {
            let _ = fs::remove_file(other);
        }
        self.remove_other_formats(input, &key)?;
        let outcome = if record.is_pending { FileOutcome::Pending } else { FileOutcome::Solved };
        self.note(input, Some(&key), outcome, rows.tally);
        Ok(WrittenKey { path, content: record.input, tally: rows.tally, put_off })
    }

    fn refuse_another_inputs_key(&self, input: &FolderInput, key: &Path) -> Result<(), Failure> {
        let is_anothers = |(name, record): &RecordedKey| {
            name == key
                && self.state.input_of(record).is_some()
                && !self.state.is_key_of(record, input)
        };
        match self.state.keys_named_for(input).into_iter().find(is_anothers) {
            Some((_, record)) if !self.job.force && self.path.join(key).exists() => {
                Err(Failure::Data(format!(
                    "{} is the key of {}; choose another --out-dir, or give --force to replace it",
                    self.path.join(key).display(),
                    record.real_path.unwrap_or(record.source)
                )))
            }
            _ => Ok(()),
        }
    }
}

pub struct WrittenKey {
    pub path: PathBuf,
    /// The digest of the key's input.
    pub content: Digest,
    pub tally: Tally,
    /// The boards whose rows say that they are still to be searched.
    pub put_off: Vec<PutOff>,
}
