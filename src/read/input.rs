//! A source that is open, as a format is handed it.

use super::cut::chunk::{Chunk, Lost, Position};
use super::formats::encoding::Charset;
use crate::io::{Meter, SharedFile, Stream};

pub struct Input {
    pub stream: Stream,
    /// Where the stream starts.
    pub start: Position,
    /// The source, if it is a regular file whose offsets are the stream's.
    pub file: Option<SharedFile>,
    /// Watches the source's own bytes.
    pub meter: Meter,
    pub charset: Charset,
}

/// What a format makes of an input: all its records, in order.
pub type RecordChunks = Box<dyn Iterator<Item = Result<Chunk, Lost>> + Send>;
