//! What a key folder remembers of its keys, so that the next run can skip them.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

use super::folder_inputs::FolderInput;
use crate::engine::tally::Tally;
use crate::io::digest::Digest;
use crate::io::durable::Syncer;
use crate::io::platform::FileId;
use crate::io::state_file;
use crate::report::failure::Failure;
use crate::report::log::Log;

const STATE_FILE: &str = ".puzzlekey-state";
const CUT_OFF_FILE: &str = ".puzzlekey-cut-off";

/// What one key was made from.
#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    /// The input's name as messages in the key spell it.
    pub source: String,
    /// Its path from the root. Releases 1 and 2 did not store it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub real_path: Option<String>,
    pub options: String,
    /// The limit in that hash.
    #[serde(default)]
    pub max_search: Option<u64>,
    pub input: Digest,
    pub key: Digest,
    pub tally: Tally,
}

impl Entry {
    /// The file that it was made from, if that is still there.
    pub fn made_from(&self) -> Option<FileId> {
        FileId::of_path(Path::new(self.real_path.as_ref().unwrap_or(&self.source)))
    }
}

pub struct FolderState {
    folder: PathBuf,
    log: Log,
    entries: Mutex<Entries>,
}

struct Entries {
    by_key_name: BTreeMap<String, Entry>,
    has_unsaved: bool,
    /// The inputs that have been begun and not finished, the latest last; and the same as last saved.
    cut_off: Vec<String>,
    saved_cut_off: Vec<String>,
}

impl FolderState {
    /// A state that cannot be trusted counts as empty.
    pub fn load(folder: &Path, log: &Log) -> Self {
        let loaded = state_file::load(&folder.join(STATE_FILE)).unwrap_or_else(|cause| {
            let folder = folder.display();
            log.warn(format!(
                "{folder}: redoing every key, because the folder's state file {cause}"
            ));
            None
        });
        // Without it, only the order is worse.
        let cut_off: Vec<_> =
            state_file::load(&folder.join(CUT_OFF_FILE)).ok().flatten().unwrap_or_default();
        let entries = Entries {
            by_key_name: loaded.unwrap_or_default(),
            has_unsaved: false,
            saved_cut_off: cut_off.clone(),
            cut_off,
        };
        Self { folder: folder.into(), log: log.clone(), entries: Mutex::new(entries) }
    }

    pub fn insert(&self, key: &Path, entry: Entry) {
        let mut entries = self.entries();
        entries.by_key_name.insert(entry_name(key.as_os_str()), entry);
        entries.has_unsaved = true;
    }

    pub fn remove(&self, key: &Path) {
        let mut entries = self.entries();
        entries.by_key_name.remove(&entry_name(key.as_os_str()));
        entries.has_unsaved = true;
    }

    /// Its place among the inputs that earlier runs were cut off in.
    pub fn cut_off_place(&self, input: &FolderInput) -> Option<usize> {
        let name = entry_name(&input.key_prefix);
        self.entries().cut_off.iter().position(|other| *other == name)
    }

    pub fn set_under_way(&self, input: &FolderInput, is_under_way: bool) {
        let name = entry_name(&input.key_prefix);
        let cut_off = &mut self.entries().cut_off;
        cut_off.retain(|other| *other != name);
        cut_off.extend(is_under_way.then_some(name));
    }

    /// The name and the entry of each key that `input` could have, in any format.
    pub fn keys_of(&self, input: &FolderInput) -> Vec<(PathBuf, Entry)> {
        let prefix = entry_name(&input.key_prefix);
        let mut keys = Vec::new();
        for (name, entry) in self.entries().by_key_name.range(prefix.clone()..) {
            let Some(ending) = name.strip_prefix(&prefix) else { break };
            if !ending.contains(['.', std::path::MAIN_SEPARATOR]) {
                keys.push((input.key_with(ending), entry.clone()));
            }
        }
        keys
    }

    /// Saves the state if it has changed. The folder's sync serves the new keys too.
    pub fn save(&self) -> Result<(), Failure> {
        let mut entries = self.entries();
        if entries.cut_off != entries.saved_cut_off {
            let path = self.folder.join(CUT_OFF_FILE);
            match &entries.cut_off[..] {
                [] => state_file::remove(&path),
                names => state_file::save(&path, &names, None)
                    .map_err(|cause| Failure::output(path.display(), cause))?,
            }
            entries.saved_cut_off = entries.cut_off.clone();
        }
        if entries.has_unsaved {
            let path = self.folder.join(STATE_FILE);
            let unwritable = |cause| Failure::output(path.display(), cause);
            let syncer = Syncer(self.log.clone());
            state_file::save(&path, &entries.by_key_name, Some(&syncer)).map_err(unwritable)?;
            syncer.folder(&self.folder).map_err(unwritable)?;
            entries.has_unsaved = false;
        }
        Ok(())
    }

    fn entries(&self) -> MutexGuard<'_, Entries> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }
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
