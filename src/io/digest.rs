//! Hashes of content, which tell whether a file has changed since the last run or during this one.

use std::fs::{File, Metadata};
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_128;

use super::platform::FileId;
use super::source::Source;
use super::stream::Stream;
use crate::base::{Stop, locked};

/// The length and the hash of some content.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Digest {
    pub bytes: u64,
    /// XXH3-128 in hexadecimal.
    pub hash: String,
}

impl Digest {
    pub fn of(path: &Path, interrupt: &Stop) -> io::Result<Self> {
        Self::of_start(path, path.metadata()?.len(), interrupt)
    }

    /// Whether the file can be read, and starts with what was digested.
    pub fn is_start_of(&self, path: &Path, interrupt: &Stop) -> bool {
        Self::of_start(path, self.bytes, interrupt).is_ok_and(|start| start == *self)
    }

    fn of_start(path: &Path, bytes: u64, interrupt: &Stop) -> io::Result<Self> {
        let meter = Meter::new(true);
        meter.take_in(File::open(path)?, bytes, interrupt)?;
        Ok(meter.digest())
    }
}

/// XXH3-128 in hexadecimal, as state files store it.
pub fn hash_of(bytes: &[u8]) -> String {
    format!("{:032x}", XxHash3_128::oneshot(bytes))
}

struct Passed {
    bytes: u64,
    hasher: Option<XxHash3_128>,
    ended: bool,
    /// The stretches that have a hash of their own. The hasher has seen only what lies between them.
    blocks: Vec<(Range<u64>, u128)>,
}

/// Counts, and may hash, the bytes that pass. Clones watch the same stream.
#[derive(Clone)]
pub struct Meter(Arc<Mutex<Passed>>);

impl Meter {
    pub fn new(hashes: bool) -> Self {
        Self(Arc::new(Mutex::new(Passed {
            bytes: 0,
            hasher: hashes.then(XxHash3_128::new),
            ended: false,
            blocks: Vec::new(),
        })))
    }

    /// Watches `stream`, which starts so many bytes into the whole.
    pub fn over(&self, stream: Stream, position: u64) -> Stream {
        stream.through(|stream| Stream::new(Metered { stream, position, meter: self.clone() }))
    }

    pub fn add(&self, bytes: &[u8]) {
        let mut passed = locked(&self.0);
        passed.bytes += bytes.len() as u64;
        if let Some(hasher) = &mut passed.hasher {
            hasher.write(bytes);
        }
    }

    /// Adds what is new of `bytes`, which start at `position`.
    pub fn add_at(&self, position: u64, bytes: &[u8]) {
        let known = (self.bytes() - position).min(bytes.len() as u64);
        self.add(&bytes[known as usize..]);
    }

    /// [`Meter::add_at`] in constant time, for bytes whose XXH3-128 some worker has made.
    /// Afterwards the meter has no digest, and is good only for [`Meter::fits`].
    pub fn add_block(&self, position: u64, bytes: &[u8], hash: u128) {
        let is_partly_known = position != self.bytes();
        if is_partly_known {
            return self.add_at(position, bytes);
        }
        let mut passed = locked(&self.0);
        passed.bytes += bytes.len() as u64;
        passed.blocks.push((position..position + bytes.len() as u64, hash));
    }

    /// Whether `stream` starts with what has passed.
    pub fn fits(&self, mut stream: impl Read, interrupt: &Stop) -> io::Result<bool> {
        let between = Self::new(true);
        let mut position = 0;
        let blocks = locked(&self.0).blocks.clone();
        for (Range { start, end }, hash) in blocks {
            let block = Self::new(true);
            between.take_in(&mut stream, start - position, interrupt)?;
            block.take_in(&mut stream, end - start, interrupt)?;
            if block.hash() != Some(hash) {
                return Ok(false);
            }
            position = end;
        }
        between.take_in(stream, self.bytes() - position, interrupt)?;
        Ok(between.hash() == self.hash())
    }

    /// Adds up to `most` bytes of `stream`.
    fn take_in(&self, stream: impl Read, most: u64, interrupt: &Stop) -> io::Result<()> {
        let mut stream = stream.take(most);
        let mut buffer = vec![0; most.clamp(1, 1 << 18) as usize];
        while !interrupt.is_set() {
            match stream.read(&mut buffer) {
                Ok(0) => return Ok(()),
                Ok(read) => self.add(&buffer[..read]),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Err(io::ErrorKind::Interrupted.into())
    }

    pub fn bytes(&self) -> u64 {
        locked(&self.0).bytes
    }

    pub fn digest(&self) -> Digest {
        let passed = locked(&self.0);
        let hash = passed.hasher.as_ref().map(|hasher| format!("{:032x}", hasher.finish_128()));
        Digest { bytes: passed.bytes, hash: hash.unwrap_or_default() }
    }

    fn hash(&self) -> Option<u128> {
        locked(&self.0).hasher.as_ref().map(XxHash3_128::finish_128)
    }
}

struct Metered {
    stream: Stream,
    position: u64,
    meter: Meter,
}

impl Read for Metered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let passed = locked(&self.meter.0);
        // An end is final, even if the file grows or a terminal has more to say.
        let left = if passed.ended { passed.bytes - self.position } else { u64::MAX };
        drop(passed);
        let room = left.min(buffer.len() as u64) as usize;
        if room == 0 {
            return Ok(0);
        }
        let read = self.stream.read(&mut buffer[..room])?;
        self.meter.add_at(self.position, &buffer[..read]);
        self.position += read as u64;
        locked(&self.meter.0).ended |= read == 0;
        Ok(read)
    }
}

/// A regular file as it was when the run began.
#[derive(Clone, Debug, PartialEq)]
pub struct Stamp {
    id: Option<FileId>,
    len: u64,
    /// Unlike the time of modification, no program can set this back.
    changed: (i64, i64),
    /// Where reading starts. Standard input may stand in the middle of its file.
    start: u64,
}

#[derive(Debug, PartialEq)]
pub enum Change {
    None,
    Grown,
    /// The file's name now leads to another file, or to none.
    Replaced,
    Shrunk,
    Rewritten,
}

impl Stamp {
    /// `None` for a source that is no regular file.
    pub fn of(source: &Source) -> Option<Self> {
        let (metadata, start) = match source {
            Source::File(path) => (path.metadata().ok()?, 0),
            _ => {
                let mut file = source.reopen().ok()?;
                (file.metadata().ok()?, file.stream_position().ok()?)
            }
        };
        metadata.is_file().then(|| Self::new(&metadata, start))
    }

    fn new(metadata: &Metadata, start: u64) -> Self {
        let id = FileId::of_metadata(metadata);
        Self { id, len: metadata.len(), changed: (metadata.ctime(), metadata.ctime_nsec()), start }
    }

    /// How `source` has changed since, given all that was `read` of it. It is read again only if
    /// the system says that it was touched.
    pub fn compare(&self, source: &Source, read: &Meter, interrupt: &Stop) -> io::Result<Change> {
        let is_read_short = self.start + read.bytes() < self.len;
        let mut file: File = match source.reopen() {
            Err(error) if error.kind() == io::ErrorKind::NotFound && is_read_short => {
                return Ok(Change::Shrunk);
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Change::Replaced),
            file => file?,
        };
        let now = Self::new(&file.metadata()?, self.start);
        if now == *self {
            return Ok(Change::None);
        }
        if is_read_short || now.id == self.id && now.len < self.len {
            return Ok(Change::Shrunk);
        }
        if now.id != self.id {
            return Ok(Change::Replaced);
        }
        file.seek(SeekFrom::Start(self.start))?;
        if !read.fits(file, interrupt)? {
            return Ok(Change::Rewritten);
        }
        Ok(if now.len > self.len { Change::Grown } else { Change::None })
    }
}
