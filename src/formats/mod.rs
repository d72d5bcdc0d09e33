//! Bytes to records and back.
//!
//! csv, serde_json and the [`spelling`] parser define what a record means. The [`lane`] in front
//! of them takes the records that it is sure of, and declines the rest.

mod board;
mod csv;
pub mod cut;
mod detect;
mod dialect;
mod fields;
mod json;
mod lane;
pub mod moves;
mod options;
mod reader;
mod schema;
mod spelling;
mod value;
pub mod writer;

#[cfg(test)]
mod agreement;

pub use board::BoardError;
pub use detect::{Refusal, Target, detect, is_one_array};
pub use dialect::Dialect;
pub use fields::Fields;
pub use options::{Header, InputFormat, ReadOptions};
pub use reader::{Reader, Record, Run};
pub use schema::{Extras, Schema, folded, same_name};
pub use value::{Form, Value};
pub use writer::Format;

/// The start of a user's text, short enough for a message.
pub fn excerpt(text: &[u8]) -> String {
    const CHARACTERS: usize = 40;
    let text = String::from_utf8_lossy(&text[..text.len().min(4 * CHARACTERS + 4)]);
    match text.char_indices().nth(CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into_owned(),
    }
}

/// Up to 20 names, joined for a message.
pub fn listed<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 20;
    let mut names = names.into_iter();
    let shown: Vec<_> =
        names.by_ref().take(SHOWN).map(|n| excerpt(n.as_ref().as_bytes())).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
