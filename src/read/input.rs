//! A source that is open, as a format is handed it.

use std::sync::Arc;
use std::sync::mpsc::Receiver;

use rayon::ThreadPool;

use super::cut::span::Position;
use super::formats::text::decode::Charset;
use super::record::RecordGroups;
use super::request::Request;
use super::schema::Schema;
use crate::io::digest::Meter;
use crate::io::shared_file::SharedFile;
use crate::io::stream::Stream;
use crate::report::log::Log;
use crate::report::words::Flaw;

pub struct Input {
    pub stream: Stream,
    /// Where the stream starts.
    pub start: Position,
    /// How much of it to read at a time.
    pub chunk_bytes: usize,
    /// The source, if it is a regular file whose offsets are the stream's.
    pub file: Option<SharedFile>,
    /// Watches the source's own bytes.
    pub meter: Meter,
    pub charset: Charset,
    /// What the stream's layers have inferred or passed over.
    pub notes: Receiver<String>,
}

/// How a format begins to read an input's records, once the job knows what it wants of them.
pub type Begin = Box<
    dyn FnOnce(String, Schema, &Request, &Arc<ThreadPool>, &Log) -> Result<RecordGroups, Flaw>
        + Send,
>;
