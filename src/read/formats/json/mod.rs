//! JSON records. Start with [`split`], in which serde_json finds a record's members and leaves
//! every value as it was written.
//!
//! A document that holds all its records in one object is first rewritten as plain records, by
//! `under_key` or by `columns`:
//!
//! ```text
//! under a key   {"data": [ … ], "version": 1}   →  [ … ]
//! by column     {"id": [1], "board": ["AA"]}    →  {"id":1,"board":"AA"}
//! ```

pub mod columns;
pub mod under_key;

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use serde::de::{Deserializer, Error as _, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::base::Flaw;
use crate::notation::{Extent, non_finite, outside_strings};
use crate::read::names::{MAX_FIELDS, Paths};

pub const MAX_NESTING: u64 = 128;
/// How deep a dotted field name reaches.
const MAX_PATH: usize = 16;
const LONGEST_OPENED_NAME: usize = 256;

/// A key of the record, or a key or an index inside it.
#[derive(Debug)]
pub struct Member {
    /// Keys from the top, joined by dots.
    pub name: String,
    pub range: Range<usize>,
    pub is_nested: bool,
    /// A wanted field lies inside it, if it is an object or a list.
    pub is_reached_into: bool,
    /// The value is an object or a list, and its own members follow it.
    pub is_opened: bool,
}

/// Lists a record's members in the order written, and those inside them that `paths` reach.
/// After an error, `members` holds those that came before the damage.
pub fn split(record: &[u8], paths: &Paths, members: &mut Vec<Member>) -> Result<(), Flaw> {
    members.clear();
    let strict = strict(record)?;
    if !strict.trim_start().starts_with('{') {
        check(record)?;
        return Err("the record is not a JSON object".into());
    }
    let mut collector = MemberCollector { record: &strict, prefix: None, depth: 1, paths, members };
    collector.collect(&strict).map_err(explain)
}

/// Checks that `text` is one JSON value.
pub fn check(text: &[u8]) -> Result<(), Flaw> {
    serde_json::from_str::<&RawValue>(&strict(text)?).map(drop).map_err(explain)
}

fn explain(error: serde_json::Error) -> Flaw {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    match error.line() {
        _ if error.is_eof() => "the JSON is broken: the record ends too early".into(),
        1 => format!("the JSON is broken: {cause} at column {}", error.column()),
        line => format!("the JSON is broken: {cause} on line {line} of the record"),
    }
}

/// Checks the nesting, and overwrites what serde_json would refuse (Python's non-finite numbers,
/// a byte order mark between joined files) without moving any offset.
fn strict(record: &[u8]) -> Result<Cow<'_, str>, Flaw> {
    let mut strict = Cow::Borrowed(record);
    for (at, byte, depth) in outside_strings(record) {
        if depth > MAX_NESTING {
            return Err(format!("the JSON is nested deeper than the limit of {MAX_NESTING}"));
        }
        if matches!(byte, b'N' | b'I' | b'-')
            && strict[at] == byte
            && let Some(length) = non_finite(&record[at..])
        {
            // A string of the same length cannot run into a neighbouring number.
            let word = &mut strict.to_mut()[at..at + length];
            word.fill(b'"');
            word[1..length - 1].fill(b'_');
        }
    }
    if record.starts_with("\u{feff}".as_bytes()) {
        strict.to_mut()[..3].fill(b' ');
    }
    let text = match strict {
        Cow::Borrowed(bytes) => str::from_utf8(bytes).ok().map(Cow::Borrowed),
        Cow::Owned(bytes) => String::from_utf8(bytes).ok().map(Cow::Owned),
    };
    text.ok_or_else(|| "the JSON holds bytes that are not text in the file's encoding".into())
}

struct MemberCollector<'a> {
    record: &'a str,
    prefix: Option<&'a str>,
    depth: usize,
    paths: &'a Paths,
    members: &'a mut Vec<Member>,
}

impl MemberCollector<'_> {
    fn collect(&mut self, object: &str) -> serde_json::Result<()> {
        let mut deserializer = serde_json::Deserializer::from_str(object);
        deserializer.deserialize_map(self)?;
        deserializer.end()
    }

    fn add(&mut self, key: &str, value: &RawValue) -> serde_json::Result<()> {
        let Self { record, depth, paths, .. } = *self;
        if self.members.len() == MAX_FIELDS {
            let cause = format!("more keys than the limit of {MAX_FIELDS}");
            return Err(serde_json::Error::custom(cause));
        }
        let name = self.prefix.map_or_else(|| key.into(), |prefix| format!("{prefix}.{key}"));
        let is_reached_into = paths.reaches_into(&name);
        let is_object = value.get().starts_with('{');
        let is_opened = is_reached_into
            && (is_object || value.get().starts_with('[') && !paths.indexes_of(&name).is_empty())
            && depth < MAX_PATH
            && name.len() <= LONGEST_OPENED_NAME;
        let opened = is_opened.then(|| name.clone());
        let range = self.range_of(value);
        self.members.push(Member { name, range, is_nested: depth > 1, is_reached_into, is_opened });

        let Some(prefix) = opened.as_deref() else { return Ok(()) };
        let mut inner = MemberCollector {
            record,
            prefix: Some(prefix),
            depth: depth + 1,
            paths,
            members: self.members,
        };
        if is_object {
            inner.collect(value.get())
        } else {
            inner.collect_items(value.get(), paths.indexes_of(prefix))
        }
    }

    fn collect_items(&mut self, list: &str, indexes: &[i64]) -> serde_json::Result<()> {
        let items: Vec<&RawValue> = serde_json::from_str(list)?;
        for (item, place) in items.iter().zip(0..) {
            for index in [place, place - items.len() as i64] {
                if indexes.contains(&index) {
                    self.add(&index.to_string(), item)?;
                }
            }
        }
        Ok(())
    }

    fn range_of(&self, raw: &RawValue) -> Range<usize> {
        let start = raw.get().as_ptr().addr() - self.record.as_ptr().addr();
        start..start + raw.get().len()
    }
}

impl<'de> Visitor<'de> for &mut MemberCollector<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let record = self.record;
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            // A number at the very end may have been cut short.
            if self.range_of(value).end < record.len() {
                let key = Extent::of_json(record.as_bytes(), self.range_of(key));
                self.add(&key.value(record.as_bytes()).text(), value).map_err(A::Error::custom)?;
            }
        }
        Ok(())
    }
}
