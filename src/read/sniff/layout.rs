//! What a source's head can turn out to be.

use encoding_rs::Encoding;

use crate::io::compression::Compression;
use crate::puzzles::variant::Variant;
use crate::read::cut::span::Lost;
use crate::read::dialect::Dialect;
use crate::report::words::Flaw;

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
