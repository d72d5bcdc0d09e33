//! Some text that holds whole records, and their places in it.

use std::sync::OnceLock;
use std::sync::mpsc::Sender;

use super::span::Span;
use crate::work::recycle::Recycler;

pub type Buffers = (Vec<u8>, Vec<Span>);

pub struct Chunk {
    /// The text, then at least the cutter's padding.
    pub buffer: Vec<u8>,
    pub spans: Vec<Span>,
    /// What to add to the line of each span.
    pub lines_before: u64,
    /// The last record of the stream, if no line end follows it.
    pub unended: Option<Span>,
    is_utf8: OnceLock<bool>,
    /// Where the buffers go back to, unless a long record has made them too large to keep.
    home: Option<Recycler<Buffers>>,
    /// Held by a huge chunk; dropping it lets the reader go on.
    pub turn: Option<Sender<()>>,
}

impl Chunk {
    pub fn new((buffer, spans): Buffers, home: Option<Recycler<Buffers>>) -> Self {
        Self {
            buffer,
            spans,
            lines_before: 0,
            unended: None,
            is_utf8: OnceLock::new(),
            home,
            turn: None,
        }
    }

    pub fn vouch_for_utf8(&self) {
        let _ = self.is_utf8.set(true);
    }

    /// Checked by the first worker to ask, so that the reader thread need not.
    pub fn is_utf8(&self) -> bool {
        let end = self.spans.last().map_or(0, |span| span.end as usize);
        let start = self.spans.first().map_or(0, |span| span.start as usize);
        *self.is_utf8.get_or_init(|| simdutf8::basic::from_utf8(&self.buffer[start..end]).is_ok())
    }
}

impl Drop for Chunk {
    fn drop(&mut self) {
        if let Some(home) = &self.home {
            home.put((std::mem::take(&mut self.buffer), std::mem::take(&mut self.spans)));
        }
    }
}
