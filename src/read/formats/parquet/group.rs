//! Decoded rows, as a group of records.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::{Array, StructArray};

use super::places::Place;
use crate::notation::column_type::StoredColumns;
use crate::read::cut::chunk::Chunk;
use crate::read::cut::span::{PADDING, Span};
use crate::read::formats::typed::push_value;
use crate::read::parser::Parser;
use crate::read::record::{RecordGroup, Visitor};
use crate::report::words::Flaw;

/// Rows become records so many at a time, which keeps those in a near cache.
const ROWS_A_STEP: usize = 512;

/// What every group of one file shares.
pub struct ParquetRows {
    pub parser: Parser,
    /// The fields of a record.
    pub wanted: Vec<Place>,
    /// The id, and each kept field.
    pub stored: Vec<Option<Place>>,
}

impl ParquetRows {
    /// The records of `rows`. A span's line is its row, from 1.
    pub fn records(&self, rows: &StructArray) -> Result<Chunk, Flaw> {
        let spellers: Result<Vec<_>, _> =
            self.wanted.iter().map(|place| place.speller(rows)).collect();
        let spellers = spellers?;
        let mut chunk = Chunk::default();
        let Chunk { buffer, spans, .. } = &mut chunk;
        for row in 0..rows.len() {
            let start = buffer.len() as u32;
            for spell in &spellers {
                push_value(buffer, |out| spell(row, out));
            }
            // An empty span would stand for a record that is too long.
            buffer.push(b'\n');
            spans.push(Span { start, end: buffer.len() as u32, line: row as u64 + 1 });
        }
        buffer.extend_from_slice(&[0; PADDING]);
        chunk.is_checked = true;
        Ok(chunk)
    }
}

pub struct ParquetGroup {
    pub shared: Arc<ParquetRows>,
    pub rows: StructArray,
    pub rows_before: u64,
    pub bytes: u64,
}

impl RecordGroup for ParquetGroup {
    fn len(&self) -> usize {
        self.rows.len()
    }

    fn bytes(&self) -> u64 {
        self.bytes
    }

    fn visit(&self, records: Range<usize>, first_number: u64, visitor: &mut dyn Visitor) -> usize {
        let mut taken = 0;
        for first in records.clone().step_by(ROWS_A_STEP) {
            let rows = self.rows.slice(first, ROWS_A_STEP.min(records.end - first));
            let mut chunk = self.shared.records(&rows).expect("the first rows had the same types");
            chunk.lines_before = self.rows_before + first as u64;
            let (count, flow) = self.shared.parser.visit(
                &chunk,
                0..rows.len(),
                first_number + taken as u64,
                visitor,
            );
            taken += count;
            if flow.is_break() {
                break;
            }
        }
        taken
    }

    fn stored(&self, records: Range<usize>) -> StoredColumns {
        let rows = self.rows.slice(records.start, records.len());
        self.shared.stored.iter().map(|place| place.as_ref()?.column(&rows)).collect()
    }
}
