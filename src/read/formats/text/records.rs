//! The records of CSV, JSON or plain text.

use std::ops::Range;
use std::sync::Arc;

use crate::read::cut::chunk::Chunk;
use crate::read::cut::input::InputChunks;
use crate::read::cut::span::Span;
use crate::read::dialect::Dialect;
use crate::read::input::{Begin, Input};
use crate::read::parser::Parser;
use crate::read::record::{RecordGroup, Visitor};
use crate::report::log::Log;

pub fn open(input: Input, dialect: Dialect) -> Begin {
    Box::new(move |name, schema, request, pool, log| {
        let parser = Arc::new(Parser::new(name.clone(), schema));
        let mut chunks =
            InputChunks::new(name, input, dialect.framing, pool.clone(), request.needs_digest);
        let log = log.clone();
        let mut counted = 0;
        Ok(Box::new(std::iter::from_fn(move || {
            let chunk = chunks.next();
            for note in chunks.input.notes.try_iter() {
                log.warn(format!("{}: {note}", parser.name));
            }
            let bytes = chunks.input.meter.bytes() - counted;
            counted += bytes;
            Some(chunk?.map(|chunk| TextGroup::of(chunk, bytes, &parser, &dialect, &log)))
        })))
    })
}

struct TextGroup {
    parser: Arc<Parser>,
    chunk: Chunk,
    bytes: u64,
}

impl TextGroup {
    fn of(
        mut chunk: Chunk,
        bytes: u64,
        parser: &Arc<Parser>,
        dialect: &Dialect,
        log: &Log,
    ) -> Box<dyn RecordGroup> {
        let is_heading = |span: &Span| chunk.lines_before + span.line <= dialect.last_heading_line;
        let headings = chunk.spans.partition_point(is_heading);
        chunk.spans.drain(..headings);
        if let Some(last) = chunk.spans.last().filter(|_| chunk.is_unended)
            && dialect.lacks_cells(&chunk.buffer[last.range()])
        {
            log.warn(format!(
                "{}:{}: the last line has no line end and fewer cells than the header; \
                 the file may be cut short",
                parser.name, last.line
            ));
        }
        Box::new(Self { parser: parser.clone(), chunk, bytes })
    }
}

impl RecordGroup for TextGroup {
    fn len(&self) -> usize {
        self.chunk.spans.len()
    }

    fn bytes(&self) -> u64 {
        self.bytes
    }

    fn visit(&self, records: Range<usize>, first_number: u64, visitor: &mut dyn Visitor) -> usize {
        self.parser.visit(&self.chunk, records, first_number, visitor).0
    }
}
