//! One record, ready to be shown.

use crate::puzzles::Drawing;

/// One record, ready to be shown.
pub struct Card {
    pub id: String,
    /// The error is an invalid record's message.
    pub content: Result<Content, String>,
}

/// One half of what `show` draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// The boards alone, to be handed out.
    Puzzles,
    /// The boards' solutions.
    Answers,
}

pub struct Content {
    /// The puzzle's name, with its rules.
    pub kind: String,
    /// The puzzle and its shape.
    pub label: String,
    pub is_solved: bool,
    pub drawing: Drawing,
}
