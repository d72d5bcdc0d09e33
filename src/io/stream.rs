//! The stream that every layer of an input hands to the next.
//!
//! A pipe may pause, and what has come should then be answered. No layer needs to know: the
//! outermost stream asks the pipe itself, between two reads.

use std::fs::File;
use std::io::{self, Cursor, ErrorKind, Read};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::platform::{enlarge_pipe, is_readable};

/// A gap this long is a pause. A busy producer's gaps are shorter.
const GAP: Duration = Duration::from_millis(1);
/// A steady trickle counts as paused this often.
const LONGEST_DELAY: Duration = Duration::from_millis(100);
/// Memory is taken in such steps, as the bytes come.
const STEP: usize = 128 << 10;

/// Appends the next piece of a text, and returns whether more may follow.
pub trait TextParts: FnMut(&mut Vec<u8>) -> io::Result<bool> + Send + 'static {}

impl<F: FnMut(&mut Vec<u8>) -> io::Result<bool> + Send + 'static> TextParts for F {}

pub struct Stream {
    /// Bytes that were put back, or the latest piece.
    ahead: Cursor<Vec<u8>>,
    rest: Rest,
    pipe: Option<Arc<File>>,
}

enum Rest {
    Reader(Box<dyn Read + Send>),
    TextParts(Box<dyn TextParts>),
}

/// Why no more was read.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Filled {
    #[default]
    Enough,
    Paused,
    Ended,
}

impl Stream {
    /// A stream that never pauses, whatever lies under `reader`.
    pub fn new(reader: impl Read + Send + 'static) -> Self {
        Self { ahead: Cursor::default(), rest: Rest::Reader(Box::new(reader)), pipe: None }
    }

    pub fn of_parts(pieces: impl TextParts) -> Self {
        Self { rest: Rest::TextParts(Box::new(pieces)), ..Self::default() }
    }

    /// A stream that pauses when `file` does, unless that is a regular file.
    pub fn of_file(reader: impl Read + Send + 'static, file: File) -> io::Result<Self> {
        let pipe = (!file.metadata()?.is_file()).then_some(file).inspect(enlarge_pipe);
        Ok(Self { pipe: pipe.map(Arc::new), ..Self::new(reader) })
    }

    /// Puts a layer on top that pauses when this does.
    pub fn through(self, layer: impl FnOnce(Self) -> Self) -> Self {
        Self { pipe: self.pipe.clone(), ..layer(self) }
    }

    /// The stream with `bytes` put back in front of it.
    pub fn after(self, mut bytes: Vec<u8>) -> Self {
        bytes.extend_from_slice(&self.ahead.get_ref()[self.ahead.position() as usize..]);
        Self { ahead: Cursor::new(bytes), ..self }
    }

    /// Adds to `bytes` until there are `goal` of them, or the stream pauses or ends.
    pub fn gather(&mut self, bytes: &mut Vec<u8>, goal: usize) -> io::Result<Filled> {
        let mut length = bytes.len();
        let mut filled = Filled::Enough;
        let mut busy_since = None;
        while filled == Filled::Enough && length < goal {
            if length == bytes.len() {
                bytes.resize(goal.min(length + STEP), 0);
            }
            let read = self.read(&mut bytes[length..])?;
            length += read;
            let mut is_overdue =
                || busy_since.get_or_insert_with(Instant::now).elapsed() >= LONGEST_DELAY;
            if read == 0 {
                filled = Filled::Ended;
            } else if self.pipe.is_some() && is_overdue() || self.is_paused() {
                filled = Filled::Paused;
            }
        }
        bytes.truncate(length);
        Ok(filled)
    }

    /// Whether a read would have to wait.
    pub fn is_paused(&self) -> bool {
        self.pipe.as_ref().is_some_and(|pipe| !is_readable(pipe, GAP))
    }
}

impl Default for Stream {
    fn default() -> Self {
        Self::new(io::empty())
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.ahead.position() == self.ahead.get_ref().len() as u64 {
            match &mut self.rest {
                Rest::Reader(reader) => match (reader.read(buffer), &self.pipe) {
                    (Err(error), _) if error.kind() == ErrorKind::Interrupted => {}
                    // Whoever gave us the pipe may have left it non-blocking.
                    (Err(error), Some(pipe)) if error.kind() == ErrorKind::WouldBlock => {
                        is_readable(pipe, Duration::MAX);
                    }
                    (read, _) => return read,
                },
                Rest::TextParts(write_next) => {
                    self.ahead.set_position(0);
                    self.ahead.get_mut().clear();
                    if !write_next(self.ahead.get_mut())? {
                        self.rest = Rest::Reader(Box::new(io::empty()));
                    }
                }
            }
        }
        self.ahead.read(buffer)
    }
}
