//! Text and pictures for people.

mod html;
mod svg;
mod terminal;

pub use html::{Frame, articles};
pub use terminal::Terminal;

use crate::puzzles::drawing::Drawing;

/// One record, ready to be shown.
pub struct Card {
    pub id: String,
    /// The error is an invalid record's message.
    pub content: Result<Content, String>,
}

pub struct Content {
    /// The puzzle and its shape, such as `clock 4×4`.
    pub label: String,
    /// `None` unless the board was solved.
    pub difficulty: Option<u32>,
    pub drawing: Drawing,
}

/// `text` with everything that could steer a terminal spelled out as an escape.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        // The two ranges reverse the direction of the text that follows.
        match character.is_control()
            || matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
        {
            true => shown.extend(character.escape_default()),
            false => shown.push(character),
        }
    }
    shown
}
