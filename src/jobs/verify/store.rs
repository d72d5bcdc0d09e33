//! Many answers in little memory: their texts end to end, and a hash table of their places.

use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::AtomicBool;

use hashbrown::HashTable;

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
    pub is_repeated: bool,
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

    fn push_text(&mut self, text: Option<&str>) {
        self.texts.extend_from_slice(text.map_or(&[ABSENT], str::as_bytes));
        self.texts.push(END);
    }

    fn texts_of(&self, entry: &StoredReply) -> impl Iterator<Item = Option<&str>> {
        self.texts[entry.start..].split(|&byte| byte == END).map(|text| str::from_utf8(text).ok())
    }

    pub fn id(&self, entry: &StoredReply) -> &str {
        self.texts_of(entry).next().flatten().unwrap_or_default()
    }

    pub fn reply(&self, entry: &StoredReply) -> Result<Reply<'_>, &str> {
        let mut texts = self.texts_of(entry).skip(1);
        if entry.is_damaged {
            return Err(texts.next().flatten().unwrap_or_default());
        }
        Ok(Reply(std::array::from_fn(|_| texts.next().flatten().map(Into::into))))
    }
}

/// One answer for each id.
#[derive(Default)]
pub struct Store {
    pub list: Replies,
    indices: HashTable<usize>,
    hasher: RandomState,
}

impl Store {
    /// The index of the entry that has this id.
    pub fn find(&self, id: &str) -> Option<usize> {
        let has_id = |&index: &usize| self.list.id(&self.list.entries[index]) == id;
        self.indices.find(self.hasher.hash_one(id), has_id).copied()
    }

    /// Copies an entry whose id is new.
    pub fn insert(&mut self, from: &Replies, entry: &StoredReply) {
        let Self { list, indices, hasher } = self;
        list.push(
            from.id(entry),
            from.reply(entry).as_ref().map_err(|cause| *cause),
            entry.line,
            entry.is_by_position,
        );
        let hash_of = |&index: &usize| hasher.hash_one(list.id(&list.entries[index]));
        let index = list.entries.len() - 1;
        indices.insert_unique(hash_of(&index), index, hash_of);
    }
}
