//! Small JSON files that one run leaves for the next, with a version and a checksum.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::digest::hash_of;
use super::platform::Syncer;

/// Whoever raises this must go on reading every earlier version.
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Envelope<'a> {
    version: u64,
    checksum: String,
    #[serde(borrow)]
    state: &'a RawValue,
}

#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

/// The error says why a file that is there cannot be trusted, to follow its name in a sentence.
pub fn load<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, String> {
    let bytes = match fs::read(path) {
        Ok(bytes) => bytes,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        Err(error) => return Err(format!("cannot be read ({error})")),
    };
    if let Ok(Versioned { version }) = serde_json::from_slice(&bytes)
        && version != VERSION
    {
        return Err(format!("has the unknown version {version}"));
    }
    let envelope = serde_json::from_slice::<Envelope<'_>>(&bytes).ok();
    let intact =
        envelope.filter(|envelope| envelope.checksum == hash_of(envelope.state.get().as_bytes()));
    intact
        .and_then(|envelope| serde_json::from_str(envelope.state.get()).ok())
        .map(Some)
        .ok_or_else(|| "is damaged".into())
}

/// Replaces the file whole or not at all. The caller must hold the lock on the output.
pub fn save(path: &Path, state: &impl Serialize, syncer: &Syncer) -> io::Result<()> {
    let state = serde_json::value::to_raw_value(state)?;
    let envelope =
        Envelope { version: VERSION, checksum: hash_of(state.get().as_bytes()), state: &state };
    let draft = path.with_added_extension("new");
    let _ = fs::remove_file(&draft);
    let saved = File::create_new(&draft).and_then(|mut file| {
        file.write_all(&serde_json::to_vec(&envelope)?)?;
        syncer.content(&file)?;
        fs::rename(&draft, path)
    });
    saved.inspect_err(|_| drop(fs::remove_file(&draft)))
}
