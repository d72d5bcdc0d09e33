//! Reads as much of a text's start as it takes to tell its dialect.

use std::io;

use super::cut::span::MAX_RECORD;
use super::dialect::Dialect;
use super::options::ReadOptions;
use super::sniff::detect;
use super::sniff::objects::is_one_array;
use super::sniff::sample::{Refusal, Wanted};
use crate::io::bytes::ByteStream;
use crate::io::live::{Gathered, gather};

const FIRST_GOAL: usize = 256 << 10;
/// Room for the longest record, and for a sample after it.
const LAST_GOAL: usize = MAX_RECORD + 2 * FIRST_GOAL;
/// A pipe that has gone idle this often without settling its dialect is waited for.
const MOST_EARLY_LOOKS: usize = 300;

pub struct FileStart {
    pub text: Vec<u8>,
    /// Why no more was read.
    pub gathered: Gathered,
}

impl FileStart {
    /// If the stream goes idle, a settled dialect that knows the kept fields will do.
    pub fn detect(
        &mut self,
        stream: &mut ByteStream,
        options: &ReadOptions,
        wanted: &Wanted,
    ) -> io::Result<Result<Dialect, Refusal>> {
        let mut goal = FIRST_GOAL;
        let mut early_looks = 0;
        loop {
            self.read(stream, goal, options)?;
            if self.gathered == Gathered::Idle {
                early_looks += 1;
                if early_looks <= MOST_EARLY_LOOKS
                    && let Some(dialect) = self.settled(options, wanted)
                {
                    return Ok(Ok(dialect));
                }
                continue;
            }
            let is_whole = self.gathered == Gathered::Ended;
            match detect(&mut self.text, is_whole, goal < LAST_GOAL, options, wanted) {
                Err(Refusal::NeedsMore) => goal = LAST_GOAL.min(8 * goal),
                detected => return Ok(detected),
            }
        }
    }

    fn settled(&self, options: &ReadOptions, wanted: &Wanted) -> Option<Dialect> {
        let mut whole_lines = self.text[..=memchr::memrchr(b'\n', &self.text)?].to_vec();
        let dialect = detect(&mut whole_lines, false, false, options, wanted).ok()?;
        let has_type = |name: &String| {
            dialect.field(name).is_some_and(|field| field.has_strings || field.has_others)
        };
        let has_columns =
            dialect.fields_are_complete || !wanted.keeps_all && wanted.kept.iter().all(has_type);
        (dialect.is_settled && has_columns).then_some(dialect)
    }

    fn read(
        &mut self,
        stream: &mut ByteStream,
        goal: usize,
        options: &ReadOptions,
    ) -> io::Result<()> {
        const TOO_LONG: usize = MAX_RECORD + 1;
        let text = &mut self.text;
        loop {
            self.gathered = gather(stream, text, goal)?;
            if self.gathered != Gathered::Enough {
                return Ok(());
            }
            // A first line past the limit would hide the rest of the file. It is invalid whatever its
            // middle holds, so that is let go until the lines after it are in sight.
            let first_break = memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len());
            if first_break <= TOO_LONG + FIRST_GOAL || is_one_array(&text[..FIRST_GOAL], options) {
                return Ok(());
            }
            text.drain(TOO_LONG..first_break - 64);
        }
    }
}
