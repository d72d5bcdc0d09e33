//! The records of CSV, JSON or plain text.

use std::ops::Range;
use std::sync::Arc;

use crate::read::cut::chunk::Chunk;
use crate::read::cut::input::InputChunks;
use crate::read::dialect::Dialect;
use crate::read::parser::{Parser, Text};
use crate::read::record::{RecordGroup, Visitor};
use crate::read::rewrite::pieces::Remarks;
use crate::read::schema::Schema;
use crate::report::failure::Failure;
use crate::report::log::Log;

pub struct TextInput {
    parser: Arc<Parser>,
    dialect: Dialect,
    chunks: InputChunks,
    remarks: Remarks,
    log: Log,
    /// The input's bytes that groups have accounted for.
    counted: u64,
    has_told_guess: bool,
}

impl TextInput {
    pub fn new(
        chunks: InputChunks,
        dialect: Dialect,
        schema: Schema,
        remarks: Remarks,
        log: Log,
    ) -> Self {
        let parser = Parser::new(chunks.text.name.clone(), schema);
        Self {
            parser: Arc::new(parser),
            dialect,
            chunks,
            remarks,
            log,
            counted: 0,
            has_told_guess: false,
        }
    }

    fn tell_of_guess(&mut self) {
        if let Some(encoding) = self.chunks.text.findings.guess.get()
            && !self.has_told_guess
        {
            self.has_told_guess = true;
            let name = &self.parser.name;
            self.log.warn(format!(
                "{name}: not UTF-8; guessed the encoding {encoding} (--encoding overrides)"
            ));
        }
    }

    fn group_of(&mut self, chunk: Chunk) -> Box<dyn RecordGroup> {
        let dialect = &self.dialect;
        if let Some(last) = chunk.unended
            && last.line > dialect.last_heading_line
            && dialect.lacks_cells(&chunk.buffer[last.range()])
        {
            self.log.warn(format!(
                "{}:{}: the last line has no line end and fewer cells than the header; \
                 the file may be cut short",
                self.parser.name, last.line
            ));
        }
        let headings = chunk
            .spans
            .partition_point(|span| chunk.lines_before + span.line <= dialect.last_heading_line);
        let bytes = self.chunks.text.meter.bytes() - self.counted;
        self.counted += bytes;
        Box::new(TextGroup { parser: self.parser.clone(), chunk, headings, bytes })
    }
}

impl Iterator for TextInput {
    type Item = Result<Box<dyn RecordGroup>, Failure>;

    fn next(&mut self) -> Option<Self::Item> {
        let chunk = self.chunks.next();
        self.tell_of_guess();
        for remark in self.remarks.take() {
            self.log.warn(format!("{}: {remark}", self.parser.name));
        }
        Some(chunk?.map(|chunk| self.group_of(chunk)))
    }
}

struct TextGroup {
    parser: Arc<Parser>,
    chunk: Chunk,
    /// How many of the chunk's first spans are titles or the header.
    headings: usize,
    bytes: u64,
}

impl RecordGroup for TextGroup {
    fn len(&self) -> usize {
        self.chunk.spans.len() - self.headings
    }

    fn bytes(&self) -> u64 {
        self.bytes
    }

    fn visit(&self, records: Range<usize>, first_number: u64, visitor: &mut dyn Visitor) -> usize {
        let text = Text {
            buffer: &self.chunk.buffer,
            spans: &self.chunk.spans[self.headings..][records],
            lines_before: self.chunk.lines_before,
            is_utf8: self.chunk.is_utf8(),
        };
        self.parser.visit(text, first_number, visitor).0
    }
}
