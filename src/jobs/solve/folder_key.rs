//! One key of a folder: whether it is up to date, and how it is brought there.

use std::collections::HashSet;
use std::fmt::Display;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::earlier_key::EarlierKey;
use super::folder_inputs::FolderInput;
use super::folder_state::{Entry, FolderState};
use super::key::write_key;
use super::options::{Column, Solve};
use super::options_hash;
use crate::engine::context::Context;
use crate::engine::limit::stored_limit;
use crate::engine::summary::{FileOutcome, FileSummary};
use crate::engine::tally::Tally;
use crate::io::change::Stamp;
use crate::io::digest::Digest;
use crate::io::platform::FileId;
use crate::io::sink::Sink;
use crate::report::failure::Failure;

pub struct Keys<'a> {
    pub context: &'a Context,
    pub job: &'a Solve,
    pub path: &'a Path,
    pub input_ids: HashSet<FileId>,
    pub state: FolderState,
}

/// An input that is still to be solved.
pub struct Due<'a> {
    pub input: &'a FolderInput,
    pub size: u64,
    earlier: Option<EarlierKey>,
}

impl Keys<'_> {
    pub fn note(
        &self,
        input: &FolderInput,
        key: Option<PathBuf>,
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
            summary.files.push(FileSummary {
                input: input.path.clone(),
                key,
                outcome,
                counts: tally.all(),
            });
        });
    }

    pub fn skip_if_current<'a>(&self, input: &'a FolderInput) -> Result<Option<Due<'a>>, Failure> {
        let unreadable = |cause: &dyn Display| Failure::input(input.path.display(), cause);
        let metadata = input.path.metadata().map_err(|cause| unreadable(&cause))?;
        if !metadata.is_file() {
            return Err(unreadable(&"not a regular file"));
        }
        let earlier = if self.job.force { None } else { self.earlier_key(input) };
        let (key, EarlierKey { path, entry, limit, .. }) = match earlier {
            Some((key, earlier))
                if !earlier.has_grown() && !earlier.has_rows_to_retry(self.job) =>
            {
                (key, earlier)
            }
            other => {
                return Ok(Some(Due {
                    input,
                    size: metadata.len(),
                    earlier: other.map(|(_, earlier)| earlier),
                }));
            }
        };
        self.remove_other_formats(input, &key)?;
        self.context.update(|summary| {
            summary.add(entry.tally);
            summary.bytes_done += metadata.len();
        });
        self.note(input, Some(path), FileOutcome::Skipped, entry.tally);
        if entry.max_search.is_none() {
            self.state.insert(&key, Entry { max_search: Some(limit), ..entry });
        }
        Ok(None)
    }

    /// The key of what the input starts with. Sizes and times can lie, so both are read in full.
    fn earlier_key(&self, input: &FolderInput) -> Option<(PathBuf, EarlierKey)> {
        let source = input.source();
        let stamp = Stamp::of(&source);
        let interrupt = self.context.interrupt();
        self.state.keys_of(input).into_iter().find_map(|(key, entry)| {
            let hash_under = |limit| options_hash::of_job(self.job, limit);
            let stored = (&*entry.options, entry.max_search);
            let limit = stored_limit(stored, self.job.search.max_search, hash_under)?;
            let names_input =
                entry.tally.all().failed() > 0 || self.job.with.contains(&Column::Source);
            let path = self.path.join(&key);
            let is_sound = (entry.source == source.name() || !names_input)
                && entry.input.as_start().fits(&input.path, interrupt)
                && entry.key.fits(&path, interrupt);
            is_sound.then(|| {
                (
                    key,
                    EarlierKey { path, entry, limit, source: source.clone(), stamp: stamp.clone() },
                )
            })
        })
    }

    pub fn solve(&self, Due { input, size, earlier }: &Due<'_>) -> Result<(), Failure> {
        let key = input.key(self.job)?;
        let path = self.path.join(&key);
        let (mut made, resumed) =
            self.write(input, &key, earlier.as_ref().filter(|earlier| earlier.path == path))?;
        // It has gone on from the checkpoint of a run with a lower limit.
        if made.has_rows_to_retry(self.job) {
            self.context.update(|summary| {
                summary.remove(made.entry.tally);
                summary.resumed_records -= resumed;
                summary.bytes_done = summary.bytes_done.saturating_sub(*size);
            });
            (made, _) = self.write(input, &key, Some(&made))?;
        }
        self.remove_other_formats(input, &key)?;
        self.note(input, Some(path), FileOutcome::Solved, made.entry.tally);
        Ok(())
    }

    /// Returns the new key, and how many of its rows are an earlier run's.
    fn write(
        &self,
        input: &FolderInput,
        key: &Path,
        earlier: Option<&EarlierKey>,
    ) -> Result<(EarlierKey, u64), Failure> {
        let path = self.path.join(key);
        let subfolder = path.parent().unwrap_or(self.path);
        let unwritable = |cause| Failure::output(path.display(), cause);
        fs::create_dir_all(subfolder).map_err(unwritable)?;
        let source = input.source();
        let stamp = Stamp::of(&source);
        let mut sink = Sink::open(Some(&path), &self.input_ids, &self.context.log)?;
        let mut made = write_key(self.context, self.job, vec![source.clone()], earlier, &mut sink)?;
        let staged = sink.staged();
        let entry = Entry {
            source: source.name(),
            real_path: input.real_path(),
            options: options_hash::of_job(self.job, made.limit),
            max_search: Some(made.limit),
            input: Digest { ended: true, ..made.inputs.pop().unwrap_or_default() },
            key: Digest {
                ended: true,
                ..staged.as_ref().map(|staged| staged.digest()).unwrap_or_default()
            },
            tally: made.tally,
        };
        if let Some(staged) = staged {
            // The top folder is synced with the state, once for many keys.
            if subfolder != self.path {
                staged.syncer().folder(subfolder).map_err(unwritable)?;
            }
            self.warn_of_namesakes(input, key);
            self.state.insert(key, entry.clone());
            // A key that its entry no longer fits would be redone whole after a crash.
            if earlier.is_some() {
                self.state.save()?;
            }
        }
        Ok((EarlierKey { path, entry, limit: made.limit, source, stamp }, made.resumed))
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
}
