//! What a key folder records of its keys, so that the next run can skip them.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use super::inputs::FolderInput;
use crate::base::{Failure, Log, locked};
use crate::engine::Tally;
use crate::io::state_file;
use crate::io::{Digest, FileId, Syncer, data_stem, hidden_beside};

const STATE_FILE: &str = ".puzzlekey-state";

/// What one key was made from. A stored one may lack any field that has a default.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct KeyRecord {
    /// The input's name, as it was given and as messages in the key spell it.
    pub source: String,
    /// The paths from the root of the input, and of the key folder at that time.
    pub real_path: Option<String>,
    pub real_folder: String,
    pub version: String,
    pub options: String,
    /// The `--max-search` that was given, and the highest that the key has ever had.
    pub max_search: Option<u64>,
    pub highest_search: u64,
    /// Some of its boards were put off.
    pub is_pending: bool,
    /// The key's input has gone, and the user has been told.
    pub is_orphan: bool,
    pub input: Digest,
    pub key: Digest,
    pub tally: Tally,
}

/// A key's path within the folder, and its record.
pub type RecordedKey = (PathBuf, KeyRecord);

pub struct FolderState {
    folder: PathBuf,
    pub real_folder: String,
    log: Log,
    records: Mutex<KeyRecords>,
}

struct KeyRecords {
    by_key_name: BTreeMap<String, KeyRecord>,
    has_unsaved: bool,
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
        Self {
            folder: folder.into(),
            real_folder: folder.canonicalize().unwrap_or_default().display().to_string(),
            log: log.clone(),
            records: Mutex::new(KeyRecords {
                by_key_name: loaded.unwrap_or_default(),
                has_unsaved: false,
            }),
        }
    }

    /// The file that a key was made from, if that is still there. Where the key folder has been
    /// moved or copied, the input has probably gone with it, and is found by its given name.
    pub fn input_of(&self, record: &KeyRecord) -> Option<FileId> {
        let has_moved = record.real_folder != self.real_folder;
        let paths = has_moved.then_some(&record.source).into_iter().chain(&record.real_path);
        paths.map(Path::new).find_map(FileId::of_path)
    }

    /// Whether a key of `input`'s name was made from it, or from a file of its name that has gone.
    pub fn is_key_of(&self, record: &KeyRecord, input: &FolderInput) -> bool {
        match self.input_of(record) {
            Some(id) => Some(id) == FileId::of_path(&input.path),
            None => {
                Path::new(&record.source).file_name()
                    == Path::new(&input.source().name()).file_name()
            }
        }
    }

    /// The memory lies beside `key`. It is named after the input, so that it serves any format.
    pub fn memory_path(&self, key: &Path, source: &str) -> PathBuf {
        // `source` may have lost bytes of a stem that is not UTF-8, which `key` still has.
        let name = Path::new(source).file_name().unwrap_or_default();
        let stem_length = data_stem(name).unwrap_or(name).len();
        let ending = name.to_str().and_then(|name| name.get(stem_length + 1..)).unwrap_or_default();
        hidden_beside(&self.folder.join(key).with_extension("").with_extension(ending), "memory")
    }

    /// Returns the record that it replaces.
    pub fn insert(&self, key: &Path, record: KeyRecord) -> Option<KeyRecord> {
        let mut records = locked(&self.records);
        let replaced = records.by_key_name.insert(stored_name(key.as_os_str()), record.clone());
        records.has_unsaved |= replaced != Some(record);
        replaced
    }

    pub fn remove(&self, key: &Path) {
        let mut records = locked(&self.records);
        records.by_key_name.remove(&stored_name(key.as_os_str()));
        records.has_unsaved = true;
    }

    pub fn all(&self) -> Vec<RecordedKey> {
        let records = locked(&self.records);
        records.by_key_name.iter().map(|(name, record)| (path_of(name), record.clone())).collect()
    }

    /// The keys that have `input`'s name, in any format.
    pub fn keys_named_for(&self, input: &FolderInput) -> Vec<RecordedKey> {
        let prefix = stored_name(&input.key_prefix);
        let mut keys = Vec::new();
        for (name, record) in locked(&self.records).by_key_name.range(prefix.clone()..) {
            let Some(ending) = name.strip_prefix(&prefix) else { break };
            if !ending.contains(['.', std::path::MAIN_SEPARATOR]) {
                keys.push((input.key_with(ending), record.clone()));
            }
        }
        keys
    }

    /// Saves the state if it has changed. The folder's sync serves the new keys too.
    pub fn save(&self) -> Result<(), Failure> {
        let mut records = locked(&self.records);
        if records.has_unsaved {
            let path = self.folder.join(STATE_FILE);
            let unwritable = |cause| Failure::output(path.display(), cause);
            let syncer = Syncer(self.log.clone());
            state_file::save(&path, &records.by_key_name, &syncer).map_err(unwritable)?;
            syncer.folder(&self.folder).map_err(unwritable)?;
            records.has_unsaved = false;
        }
        Ok(())
    }
}

/// A key's name as the state file spells it. A byte that is not UTF-8 becomes a NUL, which no name
/// has, and two hexadecimal digits.
fn stored_name(key_name: &OsStr) -> String {
    let mut name = String::new();
    for chunk in key_name.as_encoded_bytes().utf8_chunks() {
        name += chunk.valid();
        name.extend(chunk.invalid().iter().map(|byte| format!("\0{byte:02x}")));
    }
    name
}

fn path_of(stored_name: &str) -> PathBuf {
    let mut parts = stored_name.split('\0');
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for (digits, rest) in parts.filter_map(|part| part.split_at_checked(2)) {
        bytes.extend(u8::from_str_radix(digits, 16).into_iter().chain(rest.bytes()));
    }
    OsString::from_vec(bytes).into()
}
