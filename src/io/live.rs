//! Pipes that say when they have gone idle, so that what has come can be answered.
//!
//! A read that would wait fails once with [`idle`]. The next one waits. Each layer above either
//! passes that on, or hands on what it has gathered and then says so itself.

use std::io::{self, Read};
use std::time::{Duration, Instant};

use super::bytes::ByteStream;
use super::platform::is_readable;

/// A gap this long is idleness. A busy producer's gaps are shorter.
const GAP: Duration = Duration::from_millis(1);
/// A steady trickle is answered this often.
const LONGEST_DELAY: Duration = Duration::from_millis(100);

pub fn idle() -> io::Error {
    io::ErrorKind::WouldBlock.into()
}

pub fn is_idle(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::WouldBlock
}

pub trait Pipe: Read + Send + 'static {
    /// Whether a read would return, if need be after waiting so long.
    fn is_ready(&mut self, wait: Duration) -> bool;
}

impl Pipe for std::fs::File {
    fn is_ready(&mut self, wait: Duration) -> bool {
        is_readable(self, wait)
    }
}

pub struct Live<P> {
    pipe: P,
    /// When the first bytes came since it last said that it was idle.
    busy_since: Option<Instant>,
}

impl<P: Pipe> Live<P> {
    pub fn over(pipe: P) -> ByteStream {
        Box::new(Self { pipe, busy_since: None })
    }
}

impl<P: Pipe> Read for Live<P> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(since) = self.busy_since
            && (since.elapsed() >= LONGEST_DELAY || !self.pipe.is_ready(GAP))
        {
            self.busy_since = None;
            return Err(idle());
        }
        let read = self.pipe.read(buffer)?;
        self.busy_since.get_or_insert_with(Instant::now);
        Ok(read)
    }
}

/// A stream that never says that it is idle, for a reader that could not go on after that.
pub struct Patient(pub ByteStream);

impl Read for Patient {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer) {
            Err(error) if is_idle(&error) => self.0.read(buffer),
            read => read,
        }
    }
}

/// Why [`gather`] stopped.
#[derive(Clone, Copy, PartialEq)]
pub enum Gathered {
    Enough,
    Idle,
    Ended,
}

/// Adds to `bytes` until it has `goal` of them, or the stream is idle or has ended.
pub fn gather(stream: &mut ByteStream, bytes: &mut Vec<u8>, goal: usize) -> io::Result<Gathered> {
    let missing = goal.saturating_sub(bytes.len());
    match stream.take(missing as u64).read_to_end(bytes) {
        Ok(read) if read < missing => Ok(Gathered::Ended),
        Ok(_) => Ok(Gathered::Enough),
        Err(error) if is_idle(&error) => Ok(Gathered::Idle),
        Err(error) => Err(error),
    }
}

/// Puts gathered bytes back in front of their stream, with the idleness that followed them.
pub fn put_back(bytes: Vec<u8>, gathered: Gathered, stream: ByteStream) -> ByteStream {
    Box::new(io::Cursor::new(bytes).chain(IdleOnce(gathered == Gathered::Idle)).chain(stream))
}

struct IdleOnce(bool);

impl Read for IdleOnce {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        if std::mem::take(&mut self.0) { Err(idle()) } else { Ok(0) }
    }
}
