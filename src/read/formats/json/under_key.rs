//! Streams the list that a JSON document holds under one key, and passes over the rest.

use std::io::{self, BufRead, BufReader};
use std::sync::mpsc::Sender;

use serde_json::Value;

use crate::base::listed;
use crate::io::Stream;
use crate::notation::{JsonPart, ValueEnd, json_value, parts_of};
use crate::read::cut::chunk::MAX_RECORD;
use crate::read::names::{folded, same_name};
use crate::read::request::ReadRequest;
use crate::read::sniff::document::Chooser;
use crate::read::sniff::head::DocumentDefaults;

/// How many bytes of each other value are looked at, in case it holds records too.
const LOOKED_AT: usize = 1 << 20;

struct Document {
    reader: BufReader<Stream>,
    key: String,
    shared: DocumentDefaults,
    request: ReadRequest,
    /// The objects and lists that are open, outermost first.
    open: Vec<Container>,
    /// Inside the list of records.
    records: Option<ValueEnd>,
    /// Whether the latest document has had the key, and its first keys, for a message.
    has_key: bool,
    other_keys: Vec<String>,
    line: u64,
    /// The line that the rewritten text has got to.
    written_line: u64,
}

#[derive(Clone)]
struct Container {
    /// The container's dotted name and a dot, or nothing at the top.
    prefix: String,
    /// What the key asks for below it, folded.
    wanted: String,
    closer: u8,
    parts: usize,
}

/// The lists under `key`, each on its own lines. `request` is given what they share.
pub fn open(
    stream: Stream,
    key: String,
    shared: DocumentDefaults,
    request: &mut ReadRequest,
    notes: &Sender<String>,
) -> Stream {
    if request.options.records.is_none() {
        let _ = notes.send(format!("reading the records under {}", listed([&key])));
    }
    if let Some(states) = shared.states {
        let _ = notes.send(format!("taking {states} states from the document"));
    }
    let mut document = Document {
        reader: BufReader::with_capacity(64 << 10, stream),
        key,
        shared,
        request: request.clone(),
        open: Vec::new(),
        records: None,
        has_key: false,
        other_keys: Vec::new(),
        line: 1,
        written_line: 1,
    };
    request.options.states = request.options.states.or(shared.states);
    request.options.puzzle = shared.puzzle.or(request.options.puzzle);
    Stream::of_parts(move |out| document.write_next(out))
}

impl Document {
    /// Goes on by one bracket or one member. Returns `false` at the end of the text.
    fn step(&mut self, out: &mut Vec<u8>) -> io::Result<bool> {
        let next = self.peek()?;
        let Some(container) = self.open.last_mut() else {
            if next.is_some() {
                let [opener, closer] = if next == Some(b'[') { *b"[]" } else { *b"{}" };
                self.expect(opener)?;
                self.open.push(Container {
                    prefix: String::new(),
                    wanted: folded(&self.key),
                    closer,
                    parts: 0,
                });
                self.has_key = false;
            }
            return Ok(next.is_some());
        };
        if next == Some(container.closer) {
            self.reader.consume(1);
            self.open.pop();
            return if self.open.is_empty() && !self.has_key {
                Err(self.lacks_key())
            } else {
                Ok(true)
            };
        }

        let index = container.parts;
        container.parts += 1;
        let is_object = container.closer == b'}';
        let Container { prefix, wanted, .. } = container.clone();
        if index > 0 {
            self.expect(b',')?;
        }
        let part = if is_object {
            json_value(&self.take_value(LOOKED_AT)?.0).text().into()
        } else {
            index.to_string()
        };
        if is_object {
            self.expect(b':')?;
        }
        if wanted == "*" {
            return self.write_member(is_object.then_some(part), out).map(|()| true);
        }
        self.enter_or_pass(prefix + &part, &part, &wanted).map(|()| true)
    }

    /// Writes the next value as a list of one record, whose id is its `key` unless it has its own.
    fn write_member(&mut self, key: Option<String>, out: &mut Vec<u8>) -> io::Result<()> {
        self.has_key = true;
        self.peek()?;
        out.resize((self.line - self.written_line) as usize, b'\n');
        let (text, is_whole) = self.take_value(MAX_RECORD)?;
        if !is_whole {
            return Err(self
                .error(format!("a record is longer than the limit of {} MiB", MAX_RECORD >> 20)));
        }
        self.written_line = self.line;
        let id_name = self.request.options.id_name();
        let has_id = text.starts_with(b"{")
            && parts_of(&text).any(|member| same_name(&member.name(), &id_name));
        let id = key
            .filter(|_| !has_id)
            .map(|key| format!("{}:{}", Value::from(id_name), Value::from(key)));
        let pieces: &[&[u8]] = match (&id, text.strip_prefix(b"{")) {
            (None, _) => &[&text],
            (Some(id), Some(members)) if parts_of(&text).next().is_none() => {
                &[b"{", id.as_bytes(), members]
            }
            (Some(id), Some(members)) => &[b"{", id.as_bytes(), b",", members],
            (Some(id), None) => &[b"{", id.as_bytes(), b",\"board\":", &text, b"}"],
        };
        out.extend([b"[", &pieces.concat()[..], b"]"].concat());
        Ok(())
    }

    /// `name` is the whole path of a member, and `part` its own key.
    fn enter_or_pass(&mut self, name: String, part: &str, wanted: &str) -> io::Result<()> {
        let (own, flags) = (folded(part), self.request.flags);
        let below =
            wanted.strip_prefix("*.").or_else(|| wanted.strip_prefix(&own)?.strip_prefix('.'));
        match (self.peek()?, below) {
            (Some(b'['), _) if own == wanted => {
                self.has_key = true;
                self.records = Some(ValueEnd::default());
            }
            _ if own == wanted => {
                let cause = format!(
                    "{name} is not a list; for a record in each of its keys, give {flags}records '{}.*'",
                    self.key
                );
                return Err(self.error(cause));
            }
            (Some(opener @ (b'[' | b'{')), Some(below)) => {
                self.reader.consume(1);
                let closer = if opener == b'[' { b']' } else { b'}' };
                self.open.push(Container {
                    prefix: format!("{name}."),
                    wanted: below.into(),
                    closer,
                    parts: 0,
                });
            }
            _ => {
                let (text, is_whole) = self.take_value(LOOKED_AT)?;
                // Each of several lists could have states of its own beside it.
                let seen_as = if self.key.contains('*') { part } else { &name };
                self.check_other(seen_as, JsonPart { key: &[], text: &text, is_whole })?;
                if self.other_keys.len() < 100 {
                    self.other_keys.push(name);
                }
            }
        }
        Ok(())
    }

    /// Fails if a value that is passed over would have changed how the document is read.
    fn check_other(&self, name: &str, part: JsonPart<'_>) -> io::Result<()> {
        let chooser = Chooser::new(&self.request);
        if chooser.adopt(self.shared, name, part).map_err(|cause| self.error(cause))? != self.shared
        {
            let cause =
                format!("the document's {name} comes too late to apply; give --states or --puzzle");
            return Err(self.error(cause));
        }
        if self.request.options.records.is_some() {
            return Ok(());
        }
        let mut keys = vec![self.key.clone()];
        chooser.find_records(name, part, 0, &mut keys);
        if keys.len() > 1 {
            return Err(self.error(chooser.several_keys(&keys)));
        }
        if chooser.is_wanted_whole(name) || chooser.is_column_of_ids(name, part) {
            return Err(self.error(format!(
                "{} may be a list of records, or one field beside {name}; give {}records or --board-field",
                self.key, self.request.flags
            )));
        }
        Ok(())
    }

    /// The next byte that is no space.
    fn peek(&mut self) -> io::Result<Option<u8>> {
        loop {
            match self.reader.fill_buf()?.first() {
                Some(&byte) if byte.is_ascii_whitespace() => {
                    self.line += u64::from(byte == b'\n');
                    self.reader.consume(1);
                }
                next => return Ok(next.copied()),
            }
        }
    }

    fn expect(&mut self, byte: u8) -> io::Result<()> {
        if self.peek()? != Some(byte) {
            return Err(self.error(format!(
                "the JSON document is broken or cut short: expected '{}'",
                char::from(byte)
            )));
        }
        self.reader.consume(1);
        Ok(())
    }

    /// Passes over a value. Returns the `most` bytes that it starts with, and whether that is all of it.
    fn take_value(&mut self, most: usize) -> io::Result<(Vec<u8>, bool)> {
        self.peek()?;
        let mut end = ValueEnd::default();
        let mut text = Vec::new();
        loop {
            let has_ended = self.copy_on(&mut end, &mut text)?;
            if end.is_broken {
                return Err(self.error("the JSON document is broken".into()));
            }
            text.truncate(most);
            if has_ended {
                let is_whole = text.len() < most;
                return Ok((text, is_whole));
            }
        }
    }

    /// Appends more of the value under way, and returns whether that has ended.
    fn copy_on(&mut self, end: &mut ValueEnd, out: &mut Vec<u8>) -> io::Result<bool> {
        let bytes = self.reader.fill_buf()?;
        if bytes.is_empty() {
            return Err(self.error("the JSON document never closes".into()));
        }
        let found = end.find(bytes);
        let length = found.unwrap_or(bytes.len());
        self.line += memchr::memchr_iter(b'\n', &bytes[..length]).count() as u64;
        out.extend_from_slice(&bytes[..length]);
        self.reader.consume(length);
        Ok(found.is_some())
    }

    fn lacks_key(&self) -> io::Error {
        io::Error::other(format!(
            "no key is named {} (the keys are: {})",
            self.key,
            listed(&self.other_keys)
        ))
    }

    fn error(&self, cause: String) -> io::Error {
        io::Error::other(format!("line {}: {cause}", self.line))
    }

    fn write_next(&mut self, out: &mut Vec<u8>) -> io::Result<bool> {
        let Some(mut end) = self.records.take() else { return self.step(out) };
        if self.written_line < self.line {
            self.written_line += 1;
            out.push(b'\n');
            self.records = Some(end);
            return Ok(true);
        }
        if !self.copy_on(&mut end, out)? {
            self.records = Some(end);
        }
        self.written_line = self.line;
        Ok(true)
    }
}
