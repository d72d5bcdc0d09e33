//! Guesses where a record starts, from the middle of a file. A wrong guess costs only time.

use std::io::Read;

use crate::io::shared_file::SharedFile;
use crate::read::formats::csv::quotes::{Quote, Quotes};

const FIRST_PROBE: usize = 2 << 10;

#[derive(Clone, Copy)]
pub struct Guesser {
    pub quotes: Option<Quotes>,
    /// How far to look.
    pub reach: usize,
    /// Whether to look that far for a quote, before taking the text to be outside quotes.
    pub seeks_quotes: bool,
}

impl Guesser {
    /// The start of some record after `position`, and within reach of it.
    pub fn record_start(self, file: &SharedFile, position: u64) -> Option<u64> {
        let mut probe = Vec::new();
        let mut stream = file.at(position);
        while probe.len() < self.reach {
            let known = probe.len();
            probe.resize((4 * known).max(FIRST_PROBE).min(self.reach), 0);
            stream.read_exact(&mut probe[known..]).ok()?;
            let may_assume = !self.seeks_quotes || probe.len() == self.reach;
            if let Some(start) = self.next_row(&probe, may_assume) {
                return Some(position + start as u64);
            }
        }
        None
    }

    fn next_row(self, text: &[u8], may_assume: bool) -> Option<usize> {
        let end = match self.quotes {
            None => memchr::memchr2(b'\n', b'\r', text)?,
            Some(outside) => {
                let (from, quotes) = told(outside, text).or(may_assume.then_some((0, outside)))?;
                quotes.find(text, from, *b"\n\r")?
            }
        };
        let is_crlf = text[end] == b'\r' && *text.get(end + 1)? == b'\n';
        Some(end + 1 + usize::from(is_crlf))
    }
}

/// Reads `text` as if it began outside quotes, and as if inside. Returns the offset after the first
/// quote that is out of place in only one reading, and the other reading.
fn told(outside: Quotes, text: &[u8]) -> Option<(usize, Quotes)> {
    let mut readings = [outside, outside.opened()];
    // Quotes at the very start may be the last of a longer run.
    let first = text.iter().position(|&byte| byte != b'"')?;
    for at in memchr::memchr_iter(b'"', text).filter(|&at| at > first) {
        let fits = readings.each_mut().map(|quotes| match quotes.visit(text, at) {
            Quote::Stray => false,
            Quote::Closes => !quotes.is_followed(text, at),
            Quote::Opens | Quote::Inside => true,
        });
        if fits[0] != fits[1] {
            return Some((at + 1, readings[usize::from(fits[1])]));
        }
    }
    None
}
