//! The lines of plain text, with a bounded view of those to come.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader};

use crate::io::Stream;
use crate::notation::Notation;
use crate::read::cut::chunk::MAX_RECORD;
use crate::read::sniff::grids::{RowLook, bare_row};

const MOST_AHEAD: usize = 1 << 14;

pub struct TextLine {
    /// Cut off past a record's limit.
    pub text: Vec<u8>,
    pub number: u64,
    pub look: RowLook,
}

pub struct TextLines {
    reader: BufReader<Stream>,
    notation: Notation,
    ahead: VecDeque<TextLine>,
    bytes_ahead: usize,
    lines_read: u64,
    after_return: bool,
    has_ended: bool,
}

impl TextLines {
    pub fn new(stream: Stream, notation: Notation) -> Self {
        Self {
            reader: BufReader::new(stream),
            notation,
            ahead: VecDeque::new(),
            bytes_ahead: 0,
            lines_read: 0,
            after_return: false,
            has_ended: false,
        }
    }

    pub fn take(&mut self) -> io::Result<Option<TextLine>> {
        self.peek(0)?;
        let line = self.ahead.pop_front();
        self.bytes_ahead -= line.as_ref().map_or(0, |line| line.text.len());
        Ok(line)
    }

    /// `None` past the end of the text, or of the view.
    pub fn peek(&mut self, index: usize) -> io::Result<Option<&TextLine>> {
        while self.ahead.len() <= index && !self.has_ended && !self.is_view_full() {
            self.read_line()?;
        }
        Ok(self.ahead.get(index))
    }

    /// All the lines that can be seen, and whether the text ends with them.
    pub fn view(&mut self) -> io::Result<(&[TextLine], bool)> {
        self.peek(MOST_AHEAD)?;
        Ok((self.ahead.make_contiguous(), self.has_ended))
    }

    /// Whether it is known what stands at `index`, which has been asked for.
    pub fn is_in_view(&self, index: usize) -> bool {
        self.has_ended || index < self.ahead.len()
    }

    fn is_view_full(&self) -> bool {
        self.ahead.len() >= MOST_AHEAD || self.bytes_ahead > MAX_RECORD
    }

    fn read_line(&mut self) -> io::Result<()> {
        let mut text = Vec::new();
        loop {
            let bytes = self.reader.fill_buf()?;
            self.has_ended = bytes.is_empty();
            if std::mem::take(&mut self.after_return) && bytes.starts_with(b"\n") {
                self.reader.consume(1);
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', bytes);
            let length = end.unwrap_or(bytes.len());
            text.extend_from_slice(&bytes[..length.min(MAX_RECORD + 1 - text.len())]);
            self.after_return = bytes.get(length) == Some(&b'\r');
            self.reader.consume(length + usize::from(end.is_some()));
            if end.is_some() || self.has_ended {
                break;
            }
        }
        let line = String::from_utf8_lossy(&text);
        let row = bare_row(&line);
        let look = RowLook::of(row, self.notation);
        if row.len() < line.len() {
            text = row.as_bytes().to_vec();
        }
        self.lines_read += 1;
        self.bytes_ahead += text.len();
        self.ahead.push_back(TextLine { text, number: self.lines_read, look });
        Ok(())
    }
}
