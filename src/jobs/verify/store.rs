//! Many answers in little memory: their texts end to end.

use std::sync::atomic::AtomicBool;

use crate::notation::claim::Reply;

/// Neither byte is in any UTF-8 text. An answer is stored as `id END answer END moves END proof
/// END`, with `ABSENT` for a field that it lacks; or, if it is damaged, as `id END cause END`.
const END: u8 = 0xFF;
const ABSENT: u8 = 0xFE;

pub struct StoredReply {
    /// Where its text starts.
    start: usize,
    pub line: u64,
    /// Its record had no id, and goes by its number.
    pub is_by_position: bool,
    is_damaged: bool,
    /// A later entry has its id, or an earlier one.
    pub is_repeated: bool,
    pub is_repeat: bool,
    pub is_used: AtomicBool,
}

/// Answers in the order of their file.
#[derive(Default)]
pub struct Replies {
    texts: Vec<u8>,
    pub entries: Vec<StoredReply>,
}

impl Replies {
    /// The error is why the record cannot be read.
    pub fn push(
        &mut self,
        id: &str,
        reply: Result<&Reply<'_>, &str>,
        line: u64,
        is_by_position: bool,
    ) {
        let start = self.texts.len();
        let is_damaged = reply.is_err();
        self.entries.push(StoredReply {
            start,
            line,
            is_by_position,
            is_damaged,
            is_repeated: false,
            is_repeat: false,
            is_used: false.into(),
        });
        self.push_text(Some(id));
        match reply {
            Ok(Reply(fields)) => {
                for field in fields {
                    self.push_text(field.as_deref());
                }
            }
            Err(cause) => self.push_text(Some(cause)),
        }
    }

    pub fn append(&mut self, later: Self) {
        let moved =
            |entry: StoredReply| StoredReply { start: entry.start + self.texts.len(), ..entry };
        self.entries.extend(later.entries.into_iter().map(moved));
        self.texts.extend(later.texts);
    }

    fn push_text(&mut self, text: Option<&str>) {
        self.texts.extend_from_slice(text.map_or(&[ABSENT], str::as_bytes));
        self.texts.push(END);
    }

    #[inline(always)]
    fn texts_of(&self, index: usize) -> impl Iterator<Item = &[u8]> {
        self.texts[self.entries[index].start..].split(|&byte| byte == END)
    }

    #[inline(always)]
    pub fn id(&self, index: usize) -> &[u8] {
        self.texts_of(index).next().unwrap_or_default()
    }

    #[inline(always)]
    pub fn reply(&self, index: usize) -> Result<Reply<'_>, &str> {
        let mut texts = self.texts_of(index).skip(1);
        let mut next = || {
            texts.next().filter(|text| *text != [ABSENT]).and_then(|text| str::from_utf8(text).ok())
        };
        if self.entries[index].is_damaged {
            return Err(next().unwrap_or_default());
        }
        Ok(Reply([next(), next(), next()].map(|text| text.map(Into::into))))
    }
}
