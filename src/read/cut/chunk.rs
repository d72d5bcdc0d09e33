//! Some text that holds whole records, and their places in it.

use std::sync::mpsc::Sender;

use super::span::Span;
use crate::work::recycle::Recycler;

pub type Buffers = (Vec<u8>, Vec<Span>);

#[derive(Default)]
pub struct Chunk {
    /// The text, then at least the cutter's padding.
    pub buffer: Vec<u8>,
    pub spans: Vec<Span>,
    /// What to add to the line of each span.
    pub lines_before: u64,
    /// The stream ends with its last record, and no line end follows that.
    pub is_unended: bool,
    /// Its values are known to be UTF-8, so that no worker need check.
    pub is_checked: bool,
    /// Where the buffers go back to, unless a long record has made them too large to keep.
    pub home: Option<Recycler<Buffers>>,
    /// Held by a huge chunk; dropping it lets the reader go on.
    pub turn: Option<Sender<()>>,
}

impl Drop for Chunk {
    fn drop(&mut self) {
        if let Some(home) = &self.home {
            home.put((std::mem::take(&mut self.buffer), std::mem::take(&mut self.spans)));
        }
    }
}
