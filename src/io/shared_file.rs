//! A regular file that many threads read at once, each at its own position.

use std::fs::File;
use std::io::{self, Read};
use std::sync::Arc;

use super::platform::read_at;
use super::source::Source;

/// Clones share the file, and not the position.
#[derive(Clone)]
pub struct SharedFile {
    file: Arc<File>,
    /// Its length when it was opened.
    pub len: u64,
    position: u64,
}

impl SharedFile {
    /// `None` for a source that cannot be read by position.
    pub fn open(source: &Source) -> io::Result<Option<Self>> {
        if !cfg!(unix) || source.size().is_none() {
            return Ok(None);
        }
        let file = source.reopen()?;
        Ok(Some(Self { len: file.metadata()?.len(), file: Arc::new(file), position: 0 }))
    }

    /// A stream that starts at `position`.
    pub fn at(&self, position: u64) -> Self {
        Self { position, ..self.clone() }
    }
}

impl Read for SharedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = read_at(&self.file, buffer, self.position)?;
        self.position += read as u64;
        Ok(read)
    }
}
