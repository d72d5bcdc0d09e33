//! What earlier runs have left in a key folder: the work that a new key inherits, and the files
//! that are no longer wanted.

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::Arc;

use super::inputs::FolderInput;
use super::keys::{Due, Keys};
use super::state::{KeyRecord, RecordedKey};
use crate::base::{Failure, listed_files};
use crate::engine::{Batches, VERSION};
use crate::io::{Digest, LockedFile, Source};
use crate::jobs::solve::memory::{Limits, WonRows};
use crate::read::ReadRequest;

/// How the names end of what a dead run leaves, whether of this version or another.
const LEFTOVERS: [&str; 7] = [
    ".puzzlekey-part",
    ".puzzlekey-memory.new",
    ".puzzlekey-checkpoint",
    ".puzzlekey-checkpoint.new",
    ".puzzlekey-cut-off",
    ".puzzlekey-cut-off.new",
    ".puzzlekey-state.new",
];

impl Keys<'_> {
    /// Removes the leftovers that no run holds, from the folders in which keys lie.
    pub fn clear_leftovers(&self, inputs: &[FolderInput]) {
        let recorded = self.state.all().into_iter().map(|(key, _)| key);
        let keys = recorded.chain(inputs.iter().map(|input| input.key_with("")));
        let mut folders = BTreeSet::from([self.path.to_owned()]);
        folders.extend(keys.filter_map(|key| Some(self.path.join(key.parent()?))));
        for entry in folders.iter().flat_map(fs::read_dir).flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.starts_with('.') && LEFTOVERS.iter().any(|ending| name.ends_with(ending)) {
                drop(LockedFile::as_lock(&entry.path(), &self.context.aside().log));
            }
        }
    }

    /// Copies the memories of its forerunners to the input's own, as after a rename. This must be
    /// done for all inputs before any key is written, because that prunes its memory.
    pub fn inherit_memories(&self, due: &Due<'_>) -> Result<(), Failure> {
        let own = self.memory_path(due.input);
        if self.job.force {
            return remove_file(&own);
        }
        for (key, record) in &due.forerunners {
            let other = self.state.memory_path(key, &record.source);
            if other != own && other.exists() {
                append_copy(&other, &own).map_err(|cause| Failure::output(own.display(), cause))?;
            }
        }
        Ok(())
    }

    /// The limits under which the new key has every answer that its forerunners had.
    pub fn inherited_limits(&self, due: &Due<'_>) -> Result<Limits, Failure> {
        let mut limits = Limits::default();
        for forerunner @ (_, record) in &due.forerunners {
            let stored = record.highest_search.max(record.max_search.unwrap_or(0));
            limits.highest = limits.highest.max(stored);
            if record.version != VERSION {
                let kinds = self.answered_rows(due.input, forerunner)?;
                limits.won = Some(Arc::new(WonRows { limit: stored, kinds }));
            }
        }
        Ok(limits)
    }

    /// Reads a key for its [`WonRows::kinds`], if its rows are still those of the input's first records.
    fn answered_rows(
        &self,
        input: &FolderInput,
        (key, record): &RecordedKey,
    ) -> Result<Vec<u8>, Failure> {
        let mut rows = Vec::new();
        if record.input.is_start_of(&input.path, self.context.interrupt())
            && self.is_unedited(key, record)
        {
            let mut request = ReadRequest::default();
            request.in_place_of_board = vec!["status".into()];
            request.read = vec!["kind".into(), "status".into()];
            let source = Source::File(self.path.join(key));
            for batch in Batches::new(&self.context.aside(), request, vec![source]) {
                batch?.for_each(|record| {
                    let [kind, status] = [0, 1].map(|field| record.fields.extra(field).bytes);
                    let is_answered = matches!(status, b"solved" | b"impossible");
                    rows.push(if is_answered { WonRows::tag(kind) } else { 0 });
                });
            }
        }
        Ok(rows)
    }

    pub fn is_unedited(&self, key: &Path, record: &KeyRecord) -> bool {
        Digest::of(&self.path.join(key), self.context.interrupt())
            .is_ok_and(|now| now == record.key)
    }

    /// Removes the input's keys in other formats, which a loader would read beside `key`.
    pub fn remove_other_formats(&self, input: &FolderInput, key: &Path) -> Result<(), Failure> {
        for (other, record) in self.state.keys_named_for(input) {
            if other == key || !self.state.is_key_of(&record, input) {
                continue;
            }
            let path = self.path.join(&other);
            if self.is_unedited(&other, &record) {
                remove_file(&path)?;
            } else if self.context.interrupt().is_set() {
                return Err(Failure::Interrupted);
            } else if path.exists() {
                let (path, key) = (path.display(), key.display());
                self.context
                    .log
                    .warn(format!("{path} was edited, so it stays beside the newer {key}"));
            }
            self.state.remove(&other);
        }
        Ok(())
    }

    /// Deals with the keys whose input has gone. One is removed if that input was only renamed,
    /// which is so if a key has been `written` for the same content.
    pub fn settle_orphans(
        &self,
        inputs: &[FolderInput],
        written: &HashSet<Digest>,
    ) -> Result<(), Failure> {
        let own_keys = |input| {
            let keys = self.state.keys_named_for(input).into_iter();
            keys.filter(move |(_, record)| self.state.is_key_of(record, input)).map(|(key, _)| key)
        };
        let claimed: HashSet<_> = inputs.iter().flat_map(own_keys).collect();
        let mut newly_found = Vec::new();
        for (key, record) in self.state.all() {
            if claimed.contains(&key) || self.state.input_of(&record).is_some() {
                continue;
            }
            let path = self.path.join(&key);
            if !path.exists() || written.contains(&record.input) && self.is_unedited(&key, &record)
            {
                remove_file(&path)?;
                remove_file(&self.state.memory_path(&key, &record.source))?;
                self.state.remove(&key);
                continue;
            }
            newly_found.extend((!record.is_orphan).then(|| path.clone()));
            self.state.insert(&key, KeyRecord { is_orphan: true, ..record });
            self.context.update(|summary| summary.orphans.push(path));
        }
        if !newly_found.is_empty() {
            let keys = listed_files(&newly_found);
            self.context
                .log
                .warn(format!("these keys stay, though their inputs have gone: {keys}"));
        }
        Ok(())
    }
}

fn append_copy(from: &Path, to: &Path) -> io::Result<u64> {
    if to.exists() {
        return io::copy(&mut File::open(from)?, &mut File::options().append(true).open(to)?);
    }
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    fs::copy(from, to)
}

/// A file that is not there is no error.
fn remove_file(path: &Path) -> Result<(), Failure> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() != ErrorKind::NotFound => {
            Err(Failure::output(path.display(), cause))
        }
        _ => Ok(()),
    }
}
