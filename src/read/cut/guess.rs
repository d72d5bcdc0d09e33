//! Guesses where a record starts, from the middle of a file. A wrong guess costs only time.

use std::io::Read;

use crate::io::shared_file::SharedFile;

const FIRST_PROBE: usize = 2 << 10;

#[derive(Clone, Copy)]
pub struct Guesser {
    /// Without one, quotes mean nothing.
    pub delimiter: Option<u8>,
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
            let outside = self.outside_quotes(&probe).or(may_assume.then_some(0));
            if let Some(start) = outside.and_then(|from| self.next_row(&probe, from)) {
                return Some(position + start as u64);
            }
        }
        None
    }

    fn ends_cell(self, byte: u8) -> bool {
        matches!(byte, b'\n' | b'\r') || Some(byte) == self.delimiter
    }

    /// An offset that the first telling quote shows to be outside quotes.
    ///
    /// ```text
    /// ,"x    opens a cell        x",    closes one        ,",  and  ""    could be either
    /// ```
    fn outside_quotes(self, text: &[u8]) -> Option<usize> {
        if self.delimiter.is_none() {
            return Some(0);
        }
        // Quotes at the very start may be the last of a longer run.
        let mut at = text.iter().position(|&byte| byte != b'"')?;
        loop {
            let first = at + memchr::memchr(b'"', &text[at..])?;
            at = first + text[first..].iter().position(|&byte| byte != b'"')?;
            match (self.ends_cell(text[first - 1]), self.ends_cell(text[at])) {
                _ if (at - first).is_multiple_of(2) => {}
                (true, true) => {}
                (true, false) => return Some(first - 1),
                (false, _) => return Some(at),
            }
        }
    }

    /// The offset after the first line end that is outside quotes, as `from` is.
    fn next_row(self, text: &[u8], from: usize) -> Option<usize> {
        let mut is_quoted = false;
        for found in memchr::memchr3_iter(b'"', b'\n', b'\r', &text[from..]) {
            let at = from + found;
            let ends_line = text[at] == b'\n' || text[at] == b'\r' && *text.get(at + 1)? != b'\n';
            if ends_line && !is_quoted {
                return Some(at + 1);
            }
            if text[at] == b'"' && self.delimiter.is_some() {
                let may_open = at > from && (self.ends_cell(text[at - 1]) || text[at - 1] == b'"');
                is_quoted = !is_quoted && may_open;
            }
        }
        None
    }
}
