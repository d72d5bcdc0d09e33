//! The first bytes of an input, whether more may come, and what they can turn out to be.

use std::io;

use encoding_rs::Encoding;

use crate::base::Flaw;
use crate::io::{Compression, Filled, Stream};
use crate::puzzles::Variant;
use crate::read::cut::chunk::{Framing, Lost, PADDING, Span};
use crate::read::cut::cutter::Cutter;
use crate::read::dialect::Dialect;
use crate::read::request::ReadRequest;

/// The usual length of a head. It is longer only if that holds too few records.
pub const HEAD_BYTES: usize = 256 << 10;
/// A head is looked at whenever its pipe pauses, until the looks have cost this much. Then the
/// pipe is waited for.
const EARLY_BYTES: usize = 300 * LEAST_COST;
const LEAST_COST: usize = 256 << 10;

/// How far the source has been unwrapped.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Layer {
    #[default]
    Source,
    Decompressed,
    /// UTF-8.
    Text,
    /// UTF-8, without the middle of its first line.
    Shortened,
    /// JSON that a format has made of the text.
    Rewritten(Framing),
}

#[derive(Default)]
pub struct Head {
    pub name: String,
    pub layer: Layer,
    pub bytes: Vec<u8>,
    pub end: Filled,
    pub early_bytes: usize,
}

/// Some of a head, and what is looked for in it.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    pub text: &'a [u8],
    /// Nothing follows the text.
    pub is_whole: bool,
    /// A longer sample can be had.
    pub can_grow: bool,
    /// A longer sample may take long to come, so an answer is welcome if no more text could change it.
    pub is_early: bool,
    pub request: &'a ReadRequest,
}

impl Head {
    /// Reads on until there are `goal` bytes, or there is reason to look at fewer.
    pub fn read(&mut self, stream: &mut Stream, goal: usize) -> io::Result<()> {
        loop {
            self.end = stream.gather(&mut self.bytes, goal)?;
            if self.end != Filled::Paused {
                return Ok(());
            }
            self.early_bytes += self.bytes.len().max(LEAST_COST);
            if self.early_bytes <= EARLY_BYTES {
                return Ok(());
            }
        }
    }

    /// Shows `look` a sample of each size in turn, until it has an answer. The sizes are fixed,
    /// so the answer does not depend on how much happens to have been read.
    pub fn look<T>(
        &self,
        sizes: &[usize],
        request: &ReadRequest,
        look: impl Fn(Sample<'_>) -> Result<Option<T>, Refusal>,
    ) -> Result<T, Refusal> {
        for &size in sizes {
            let end = if self.bytes.len() < size { Some(self.end) } else { None };
            let is_whole = end == Some(Filled::Ended);
            let sample = Sample {
                text: &self.bytes[..size.min(self.bytes.len())],
                is_whole,
                can_grow: !is_whole && (end.is_some() || sizes.last() != Some(&size)),
                is_early: end == Some(Filled::Paused),
                request,
            };
            let answer = if end == Some(Filled::Enough) { None } else { look(sample)? };
            if answer.is_some() || end.is_some() {
                return answer.ok_or(Refusal::NeedsMore(size));
            }
        }
        Err(Refusal::Because("the first records are too long to tell how it is read".into()))
    }
}

impl Sample<'_> {
    /// The records that can be told apart, and what stopped the cut, if anything did.
    pub fn cut(self, framing: Framing) -> (Vec<Span>, Option<Lost>) {
        let padded = [self.text, &[0; PADDING]].concat();
        let mut spans = Vec::new();
        let cut = Cutter::new(framing, 1).cut(&padded, self.text.len(), self.is_whole, &mut spans);
        (spans, cut.err())
    }

    /// Whether too few whole records are in sight.
    pub fn is_too_short(self, spans: &[Span]) -> bool {
        spans.len() < 4 && self.can_grow
    }
}

#[derive(Debug)]
pub enum Sniffed {
    /// What lies under this has a head of its own.
    Wrapped(Wrapper),
    Parquet,
    Records(Dialect),
}

#[derive(Debug)]
pub enum Wrapper {
    Compressed(Compression),
    /// Text. Without an encoding, that is chosen at the first byte that is not ASCII.
    Encoded {
        encoding: Option<&'static Encoding>,
        mark_length: usize,
    },
    /// A first line past the limit of a record, which hides the others.
    LongFirstLine,
    /// A row of a board on each line.
    Grids,
    /// A JSON object with a list of records under this key.
    UnderKey(String, DocumentDefaults),
    /// A JSON object of columns. The head holds all of it.
    Columns,
}

/// What a JSON document says of all its records, where no flag does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DocumentDefaults {
    pub states: Option<u8>,
    pub puzzle: Option<Variant>,
}

/// Why there is no layout.
#[derive(Debug)]
pub enum Refusal {
    /// Not before the head has so many bytes.
    NeedsMore(usize),
    /// The cause names the flag that would settle the matter, if one would.
    Because(Lost),
}

impl From<Flaw> for Refusal {
    fn from(cause: Flaw) -> Self {
        Self::Because(cause.into())
    }
}
