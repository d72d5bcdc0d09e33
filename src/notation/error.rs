//! Why a text is not a board.

use crate::puzzles::list::Kind;

/// Why a text is not a valid board. It prints as the cause, in a user's words.
///
/// ```
/// let error = "AAA/...".parse::<puzzlekey::Board>().unwrap_err();
/// assert_eq!(error.to_string(), "tile A appears 3 times; each tile must appear exactly twice");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct BoardError {
    pub(crate) kind: Option<Kind>,
    pub(crate) cause: String,
}

impl BoardError {
    pub(crate) fn new(kind: Option<Kind>, cause: impl Into<String>) -> Self {
        Self { kind, cause: cause.into() }
    }
}
