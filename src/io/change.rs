//! Tells whether a file has changed while it was being read.

use std::fs::{File, Metadata};
use std::io::{self, Seek, SeekFrom};
use std::os::unix::fs::MetadataExt;

use super::digest::Meter;
use super::platform::FileId;
use super::source::Source;
use crate::work::stop::Stop;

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
