//! Records that have been cut from their input, to be parsed by another process.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::cut::chunk::{Chunk, PADDING, Span};
use super::dialect::Dialect;
use super::options::ReadOptions;
use super::records::InputChunk;
use super::request::ReadRequest;
use super::schema::Schema;
use crate::base::Flaw;
use crate::puzzles::Variant;

#[derive(Serialize, Deserialize)]
pub struct PieceRecords {
    name: String,
    dialect: Dialect,
    /// Which field fills each slot, and what the input says of all its records.
    slots: Vec<usize>,
    states: Option<u8>,
    puzzle: Option<String>,
    /// Each record's line and its bytes. Those need not be UTF-8, so each stands as one character.
    records: Vec<(u64, String)>,
}

impl PieceRecords {
    /// An empty one for records of the same input as `chunk`.
    pub fn like(chunk: &InputChunk) -> Self {
        let Schema { dialect, options, slots, .. } = &*chunk.schema;
        Self {
            name: chunk.name.to_string(),
            dialect: dialect.clone(),
            slots: slots.fields.clone(),
            states: options.states,
            puzzle: options.puzzle.map(|variant| variant.to_string()),
            records: Vec::new(),
        }
    }

    pub fn add(&mut self, chunk: &InputChunk, records: Range<usize>) {
        for (line, bytes) in chunk.raw_records(records) {
            self.records.push((line, bytes.iter().copied().map(char::from).collect()));
        }
    }

    /// `request` must be that with which the records were cut.
    pub fn open(self, request: &ReadRequest) -> Result<InputChunk, Flaw> {
        let puzzle = self.puzzle.as_deref().map(Variant::parse).transpose()?;
        let options = ReadOptions { states: self.states, puzzle, ..request.options.clone() };
        let mut schema = Schema::new(self.dialect, options, request)?;
        schema.slots.fields = self.slots;

        let mut chunk = Chunk::default();
        let offset =
            |buffer: &[u8]| u32::try_from(buffer.len()).map_err(|_| "a piece is over 4 GiB");
        for (line, text) in self.records {
            let start = offset(&chunk.buffer)?;
            chunk.buffer.extend(text.chars().map(|character| character as u8));
            chunk.spans.push(Span { start, end: offset(&chunk.buffer)?, line });
            chunk.buffer.push(b'\n');
        }
        chunk.buffer.extend([0; PADDING]);
        Ok(InputChunk::alone(chunk, &self.name, Arc::new(schema)))
    }
}
