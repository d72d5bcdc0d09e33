//! Streams the list that a JSON document holds under one key, and passes over the rest.

use std::io::{self, BufRead, BufReader};

use crate::io::bytes::ByteStream;
use crate::puzzles::common::states::check_states;
use crate::puzzles::list::Kind;
use crate::read::formats::json::outline::{Part, ValueEnd, json_value, parts_of};
use crate::read::names::{folded, same_name};
use crate::read::options::ReadOptions;
use crate::read::rewrite::pieces::{Remarks, Rewriter};
use crate::read::sniff::document::{Chooser, several_keys};
use crate::read::sniff::sample::Wanted;
use crate::report::words::listed;

/// So much of each other value is looked at, in case it holds records too.
const LOOKED_AT: usize = 1 << 20;

pub struct Document {
    reader: BufReader<ByteStream>,
    key: String,
    given: ReadOptions,
    /// Those, with what the document says of all its records.
    adopted: ReadOptions,
    wanted: Wanted,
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

struct Container {
    /// Its dotted name and a dot, or nothing at the top.
    prefix: String,
    closer: u8,
    parts: usize,
}

impl Document {
    pub fn new(
        stream: ByteStream,
        key: String,
        given: &ReadOptions,
        adopted: &ReadOptions,
        wanted: &Wanted,
    ) -> Self {
        Self {
            reader: BufReader::with_capacity(64 << 10, stream),
            key,
            given: given.clone(),
            adopted: adopted.clone(),
            wanted: wanted.clone(),
            open: Vec::new(),
            records: None,
            has_key: false,
            other_keys: Vec::new(),
            line: 1,
            written_line: 1,
        }
    }

    /// Returns how many lines come before the list's own.
    pub fn skip_to_records(&mut self) -> io::Result<u64> {
        while self.records.is_none() && self.step()? {}
        self.written_line = self.line;
        Ok(self.line - 1)
    }

    /// Goes on by one bracket or one member. Returns `false` at the end of the text.
    fn step(&mut self) -> io::Result<bool> {
        let next = self.peek()?;
        let Some(container) = self.open.last_mut() else {
            if next.is_some() {
                self.expect(b'{')?;
                self.open.push(Container { prefix: String::new(), closer: b'}', parts: 0 });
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
        let mut name = container.prefix.clone();
        if index > 0 {
            self.expect(b',')?;
        }
        if is_object {
            name += &json_value(&self.take_value()?.0).text();
            self.expect(b':')?;
        } else {
            name += &index.to_string();
        }
        self.enter_or_pass(name).map(|()| true)
    }

    fn enter_or_pass(&mut self, name: String) -> io::Result<()> {
        let prefix = format!("{name}.");
        let leads_to_key = folded(&self.key).starts_with(&folded(&prefix));
        match self.peek()? {
            Some(b'[') if same_name(&name, &self.key) => {
                self.has_key = true;
                self.records = Some(ValueEnd::default());
            }
            _ if same_name(&name, &self.key) => {
                return Err(self.error(format!("{name} is not a list")));
            }
            Some(opener @ (b'[' | b'{')) if leads_to_key => {
                self.reader.consume(1);
                let closer = if opener == b'[' { b']' } else { b'}' };
                self.open.push(Container { prefix, closer, parts: 0 });
            }
            _ => {
                let (text, is_whole) = self.take_value()?;
                self.check_other(&name, Part { key: &[], text: &text, is_whole })?;
                if self.other_keys.len() < 100 {
                    self.other_keys.push(name);
                }
            }
        }
        Ok(())
    }

    /// Fails if a value that is passed over would have changed how the document is read.
    fn check_other(&self, name: &str, part: Part<'_>) -> io::Result<()> {
        let mut with_this = self.adopted.clone();
        adopt(name, part, &self.given, &mut with_this);
        if (with_this.states, with_this.puzzle) != (self.adopted.states, self.adopted.puzzle) {
            let cause =
                format!("the document's {name} comes too late to apply; give --states or --puzzle");
            return Err(self.error(cause));
        }
        if self.given.records.is_some() {
            return Ok(());
        }
        let chooser = Chooser { options: &self.given, wanted: &self.wanted };
        let mut keys = vec![self.key.clone()];
        chooser.find_records(name, part, 0, &mut keys);
        if keys.len() > 1 {
            return Err(self.error(several_keys(&keys)));
        }
        if chooser.is_wanted_whole(name) || chooser.is_column_of_ids(name, part) {
            return Err(self.error(format!(
                "{} may be a list of records, or one field beside {name}; give --records or --board-field",
                self.key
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

    /// Passes over a value. Returns its start, and whether that is all of it.
    fn take_value(&mut self) -> io::Result<(Vec<u8>, bool)> {
        self.peek()?;
        let mut end = ValueEnd::default();
        let mut text = Vec::new();
        loop {
            let has_ended = self.copy_on(&mut end, &mut text)?;
            if end.is_broken {
                return Err(self.error("the JSON document is broken".into()));
            }
            text.truncate(LOOKED_AT);
            if has_ended {
                let is_whole = text.len() < LOOKED_AT;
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
}

impl Rewriter for Document {
    fn write_next(&mut self, out: &mut Vec<u8>) -> io::Result<bool> {
        let Some(mut end) = self.records.take() else { return self.step() };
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

/// The options, with the `states` and `kind` that the document at `head` gives all its records.
pub fn with_shared_fields(head: &[u8], given: &ReadOptions, remarks: &Remarks) -> ReadOptions {
    let mut adopted = given.clone();
    for member in parts_of(head.trim_ascii_start()).filter(|member| member.is_whole) {
        adopt(&member.name(), member, given, &mut adopted);
    }
    if let Some(states) = adopted.states.filter(|_| given.states.is_none()) {
        remarks.add(format!("taking {states} states from the document"));
    }
    adopted
}

/// A flag wins over the document.
fn adopt(name: &str, part: Part<'_>, given: &ReadOptions, adopted: &mut ReadOptions) {
    if same_name(name, "kind") && given.puzzle.is_none() {
        adopted.puzzle = Kind::named(&part.value().text());
    }
    if same_name(name, "states") && given.states.is_none() && given.cells.is_none() {
        adopted.states =
            part.value().count().ok().flatten().and_then(|states| check_states(states).ok());
    }
}
