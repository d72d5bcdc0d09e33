//! A regular file that many threads read at once, each at its own position.

use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::FileExt;
use std::sync::Arc;
use std::time::SystemTime;

use super::source::Source;

/// Clones share the file, and not the position.
#[derive(Clone)]
pub struct SharedFile {
    file: Arc<File>,
    /// The file's length when it was opened, and when it had last been written to.
    pub len: u64,
    modified: Option<SystemTime>,
    position: u64,
}

impl SharedFile {
    /// `None` for a source that cannot be read by position.
    pub fn open(source: &Source) -> io::Result<Option<Self>> {
        if source.size().is_none() {
            return Ok(None);
        }
        Self::new(source.reopen()?).map(Some)
    }

    /// A temporary file with all that `stream` holds.
    pub fn spool(mut stream: impl Read) -> io::Result<Self> {
        let mut file = tempfile::tempfile()?;
        io::copy(&mut stream, &mut file)?;
        Self::new(file)
    }

    fn new(file: File) -> io::Result<Self> {
        let metadata = file.metadata()?;
        Ok(Self {
            len: metadata.len(),
            modified: metadata.modified().ok(),
            file: Arc::new(file),
            position: 0,
        })
    }

    pub fn was_written_to(&self) -> io::Result<bool> {
        let now = self.file.metadata()?;
        Ok(now.len() != self.len || now.modified().ok() != self.modified)
    }

    /// A stream that starts at `position`.
    pub fn at(&self, position: u64) -> Self {
        Self { position, ..self.clone() }
    }
}

impl Read for SharedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.file.read_at(buffer, self.position)?;
        self.position += read as u64;
        Ok(read)
    }
}
