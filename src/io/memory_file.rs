//! A file of values by key, which is only appended to while a run lasts.
//!
//! ```text
//! [length: 4][checksum: 8][key: 16][value] [length: 4][checksum: 8][key: 16][value] …
//!                         └── length ────┘
//! ```
//!
//! A later entry replaces an earlier one of the same key. An entry that is damaged or torn is
//! dropped without a word, because its value can be made again. Only an index is held in memory.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::mem::take;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use twox_hash::XxHash3_128;

use super::lock::LockedFile;
use super::platform::{Syncer, copy_access};
use crate::base::{Log, locked};

pub type Key = [u8; 16];

const HEADING: usize = 12;
/// A longer entry can only be a damaged length.
const LONGEST: usize = 16 << 20;

/// The file, as its one writer holds it. It is removed when dropped, if it is empty.
pub struct MemoryFile {
    locked: LockedFile,
    pub entries: Arc<Entries>,
    /// Where this run's entries start, and how far they have been written.
    first_new: u64,
    end: u64,
}

/// What the workers share. They find only the entries of earlier runs.
pub struct Entries {
    file: File,
    /// In the order of the keys.
    index: Vec<IndexEntry>,
    unwritten: Mutex<Vec<u8>>,
}

struct IndexEntry {
    key: Key,
    start: u64,
    length: u32,
    is_used: AtomicBool,
}

impl MemoryFile {
    /// Opens or creates the file, which is no more open to other users than `model`, if that exists.
    pub fn open(path: &Path, model: &Path, log: &Log) -> io::Result<Self> {
        let mut locked = LockedFile::for_writing(path, model.exists(), log)?;
        locked.keep = true;
        copy_access(&locked.file, model, false);
        let (index, end) = read_index(&locked.file)?;
        locked.keep = end > 0;
        if locked.file.metadata()?.len() > end {
            locked.file.set_len(end)?;
        }
        let entries =
            Entries { file: locked.file.try_clone()?, index, unwritten: Mutex::default() };
        Ok(Self { locked, entries: Arc::new(entries), first_new: end, end })
    }

    /// Writes what has been added, so that a kill cannot lose it.
    pub fn flush(&mut self) -> io::Result<()> {
        let bytes = take(&mut *locked(&self.entries.unwritten));
        self.locked.keep |= !bytes.is_empty();
        self.locked.file.write_all_at(&bytes, self.end)?;
        self.end += bytes.len() as u64;
        Ok(())
    }

    pub fn has_grown(&self) -> bool {
        self.end > self.first_new
    }

    pub fn remove(mut self) {
        self.locked.keep = false;
    }

    /// Leaves only the entries that this run has used or added, and makes them durable.
    pub fn prune(mut self, syncer: &Syncer) -> io::Result<()> {
        let used = || self.entries.index.iter().filter(|slot| slot.is_used.load(Ordering::Relaxed));
        let used_bytes: u64 = used().map(|slot| u64::from(slot.length)).sum();
        self.locked.keep = used_bytes > 0 || self.has_grown();
        if used_bytes == self.first_new || !self.locked.keep {
            return if self.has_grown() { syncer.content(&self.locked.file) } else { Ok(()) };
        }
        let draft = LockedFile::for_writing(
            &self.locked.path.with_added_extension("new"),
            true,
            &syncer.0,
        )?;
        draft.file.set_len(0)?;
        copy_access(&draft.file, &self.locked.path, false);
        let mut writer = BufWriter::new(&draft.file);
        for slot in used() {
            writer.write_all(&self.entries.read(slot)?)?;
        }
        self.locked.file.seek(SeekFrom::Start(self.first_new))?;
        io::copy(&mut self.locked.file, &mut writer)?;
        writer.flush()?;
        syncer.content(&draft.file)?;
        fs::rename(&draft.path, &self.locked.path)
    }
}

impl Entries {
    pub fn keys(&self) -> impl Iterator<Item = &Key> {
        self.index.iter().map(|slot| &slot.key)
    }

    pub fn get(&self, key: Key) -> Option<Vec<u8>> {
        let slot = &self.index[self.index.binary_search_by_key(&key, |slot| slot.key).ok()?];
        slot.is_used.store(true, Ordering::Relaxed);
        let mut entry = self.read(slot).ok()?;
        entry.drain(..HEADING + key.len());
        Some(entry)
    }

    pub fn add(&self, key: Key, value: &[u8]) {
        let body = [&key, value].concat();
        let entry = [&(body.len() as u32).to_le_bytes()[..], &checksum(&body), &body].concat();
        locked(&self.unwritten).extend(entry);
    }

    fn read(&self, slot: &IndexEntry) -> io::Result<Vec<u8>> {
        let mut entry = vec![0; slot.length as usize];
        self.file.read_exact_at(&mut entry, slot.start).map(|()| entry)
    }
}

/// The latest sound entry of each key, and where the last sound entry ends.
fn read_index(file: &File) -> io::Result<(Vec<IndexEntry>, u64)> {
    let mut reader = BufReader::new(file);
    let (mut index, mut start, mut end) = (Vec::new(), 0, 0);
    let mut entry = Vec::new();
    loop {
        entry.clear();
        reader.by_ref().take(HEADING as u64).read_to_end(&mut entry)?;
        let length = entry.first_chunk().map_or(0, |&bytes| u32::from_le_bytes(bytes));
        if entry.len() < HEADING || length as usize > LONGEST {
            break;
        }
        reader.by_ref().take(length.into()).read_to_end(&mut entry)?;
        let (heading, body) = entry.split_at(HEADING);
        if let Some(&key) = body.first_chunk().filter(|_| heading.ends_with(&checksum(body))) {
            index.push(IndexEntry {
                key,
                start,
                length: entry.len() as u32,
                is_used: false.into(),
            });
            end = start + entry.len() as u64;
        }
        start += entry.len() as u64;
    }
    index.sort_unstable_by_key(|slot| (slot.key, std::cmp::Reverse(slot.start)));
    index.dedup_by_key(|slot| slot.key);
    index.shrink_to_fit();
    Ok((index, end))
}

fn checksum(bytes: &[u8]) -> [u8; 8] {
    (XxHash3_128::oneshot(bytes) as u64).to_le_bytes()
}
