//! Some text that holds whole records, and their places in it.

use std::sync::mpsc::Sender;

use super::span::Span;
use crate::notation::column_type::StoredColumn;
use crate::work::recycle::Recycler;

pub type Buffers = (Vec<u8>, Vec<Span>);

#[derive(Default)]
pub struct Chunk {
    /// The text, then at least the cutter's padding.
    pub buffer: Vec<u8>,
    pub spans: Vec<Span>,
    /// What to add to the line of each span.
    pub lines_before: u64,
    /// The chunk's share of the input as it lies on disk, for progress.
    pub bytes: u64,
    /// The ids and the kept fields of its records, if the input stores them by column.
    pub stored: Vec<Option<StoredColumn>>,
    /// The stream ends with its last record, and no line end follows that.
    pub is_unended: bool,
    /// The chunk's values are known to be UTF-8, so that no worker need check.
    pub is_checked: bool,
    /// Where the buffers go back to, unless a long record has made them too large to keep.
    pub home: Option<Recycler<Buffers>>,
    /// Held by a huge chunk; dropping it lets the reader go on.
    pub turn: Option<Sender<()>>,
}

impl Chunk {
    /// A chunk with no records yet. Its buffer may hold an earlier chunk's text.
    pub fn recycled(home: &Recycler<Buffers>) -> Self {
        let mut chunk = Self::default();
        (chunk.buffer, chunk.spans) = home.take().unwrap_or_default();
        chunk.spans.clear();
        chunk.home = Some(home.clone());
        chunk
    }
}

impl Drop for Chunk {
    fn drop(&mut self) {
        if let Some(home) = &self.home {
            home.put((std::mem::take(&mut self.buffer), std::mem::take(&mut self.spans)));
        }
    }
}
