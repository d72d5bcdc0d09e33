//! Why a text is not a board.

use std::fmt;

use crate::puzzles::list::Kind;
use crate::puzzles::variant::Variant;

/// Why a text is not a valid board. It prints as the cause, in a user's words.
///
/// ```
/// let error = "AAA/...".parse::<puzzlekey::Board>().unwrap_err();
/// assert_eq!(error.to_string(), "tile A appears 3 times; each tile must appear exactly twice");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BoardError {
    pub(crate) variant: Option<Variant>,
    pub(crate) cause: String,
}

impl BoardError {
    pub(crate) fn new(kind: Option<Kind>, cause: impl Into<String>) -> Self {
        Self { variant: kind.map(Variant::from), cause: cause.into() }
    }
}

impl fmt::Display for BoardError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)
    }
}

impl std::error::Error for BoardError {}

impl std::str::FromStr for Variant {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        Self::parse(text).map_err(|cause| BoardError::new(None, cause))
    }
}
