//! The parts of JSON that may be cut short, found by strings and brackets alone.

use super::json_text::Nesting;
use super::value::{Extent, Value};

/// Finds the end of one value, whose text may come in pieces.
#[derive(Default)]
pub struct ValueEnd {
    nesting: Nesting,
    /// The last byte outside strings that is no space.
    last: u8,
    /// The text is damaged as a line of JSONL can be: a string or a value that runs into the next.
    pub is_broken: bool,
}

impl ValueEnd {
    /// How many of `bytes` are the value's, if it ends among them.
    pub fn find(&mut self, bytes: &[u8]) -> Option<usize> {
        let mut at = 0;
        loop {
            at += self.nesting.plain_run(&bytes[at..]);
            let (before, &byte) = (self.nesting, bytes.get(at)?);
            if !before.is_open() && matches!(byte, b']' | b'}' | b',' | b':' | ..=b' ') {
                return Some(at);
            }
            self.nesting.step(byte);
            if before.is_open() && !self.nesting.is_open() {
                return Some(at + 1);
            }
            if before.in_string {
                self.is_broken |= byte == b'\n';
            } else if byte > b' ' {
                let opens_inside = before.depth > 0 && self.nesting.depth > before.depth;
                self.is_broken |= opens_inside && !b"[,:".contains(&self.last);
                self.last = byte;
            }
            at += 1;
        }
    }
}

/// A member of an object, or an item of a list.
#[derive(Clone, Copy)]
pub struct JsonPart<'a> {
    /// As written, with its quotes. Empty in a list.
    pub key: &'a [u8],
    pub text: &'a [u8],
    /// `false` if the text ends before the value does.
    pub is_whole: bool,
}

impl<'a> JsonPart<'a> {
    pub fn name(self) -> String {
        json_value(self.key).text().into_owned()
    }

    /// Whether its key is spelled exactly so.
    pub fn is_named(self, name: &str) -> bool {
        json_value(self.key).bytes == name.as_bytes()
    }

    pub fn value(self) -> Value<'a> {
        json_value(self.text)
    }

    pub fn is_list(self) -> bool {
        self.text.starts_with(b"[")
    }

    pub fn is_object(self) -> bool {
        self.text.starts_with(b"{")
    }

    pub fn parts(self) -> impl Iterator<Item = JsonPart<'a>> + Clone {
        parts_of(self.text)
    }
}

pub fn json_value(text: &[u8]) -> Value<'_> {
    Extent::of_json(text, 0..text.len()).value(text)
}

/// The parts of the object or list that `text` starts with, as far as they are sound.
pub fn parts_of(text: &[u8]) -> impl Iterator<Item = JsonPart<'_>> + Clone {
    let has_keys = text.starts_with(b"{");
    let mut rest = if has_keys || text.starts_with(b"[") { &text[1..] } else { &[] };
    std::iter::from_fn(move || {
        let mut after = std::mem::take(&mut rest).trim_ascii_start();
        let mut key = &after[..0];
        if has_keys {
            (key, after) = after.split_at(ValueEnd::default().find(after)?);
            after = after.trim_ascii_start().strip_prefix(b":")?.trim_ascii_start();
        }
        let length = ValueEnd::default().find(after);
        let (text, after) = after.split_at(length.unwrap_or(after.len()));
        rest = after.trim_ascii_start().strip_prefix(b",").unwrap_or_default();
        (!text.is_empty()).then_some(JsonPart { key, text, is_whole: length.is_some() })
    })
}
