//! Decoded rows, as a group of records.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, RecordBatch, make_array};
use arrow_buffer::NullBuffer;

use super::json::JsonRows;
use crate::notation::column_type::StoredColumns;
use crate::read::cut::chunk::Buffers;
use crate::read::cut::span::PADDING;
use crate::read::parser::{Parser, Text};
use crate::read::record::{RecordGroup, Visitor};

/// Rows are spelled and parsed so many at a time, which keeps their text in a near cache.
const ROWS_A_STEP: usize = 512;

/// What every group of one file shares.
pub struct ParquetRows {
    pub parser: Parser,
    /// The names that lead to the id, and to each kept field.
    pub stored_paths: Vec<Option<Vec<String>>>,
}

pub struct ParquetGroup {
    pub shared: Arc<ParquetRows>,
    pub batch: RecordBatch,
    pub rows_before: u64,
    pub bytes: u64,
}

impl RecordGroup for ParquetGroup {
    fn len(&self) -> usize {
        self.batch.num_rows()
    }

    fn bytes(&self) -> u64 {
        self.bytes
    }

    fn visit(&self, records: Range<usize>, first_number: u64, visitor: &mut dyn Visitor) -> usize {
        let mut rows = JsonRows::new(&self.batch);
        let mut spelled = Buffers::default();
        let mut taken = 0;
        for first in records.clone().step_by(ROWS_A_STEP) {
            rows.spell(first..records.end.min(first + ROWS_A_STEP), &mut spelled);
            let (buffer, spans) = &mut spelled;
            buffer.extend_from_slice(&[0; PADDING]);
            let text = Text { buffer, spans, lines_before: self.rows_before, is_utf8: true };
            let (count, flow) =
                self.shared.parser.visit(text, first_number + taken as u64, visitor);
            taken += count;
            if flow.is_break() {
                break;
            }
        }
        taken
    }

    fn stored(&self, records: Range<usize>) -> StoredColumns {
        let batch = self.batch.slice(records.start, records.len());
        self.shared.stored_paths.iter().map(|path| column_at(&batch, path.as_ref()?)).collect()
    }
}

/// A column, or a field inside a struct, which is null wherever the struct is.
fn column_at(batch: &RecordBatch, path: &[String]) -> Option<ArrayRef> {
    let mut column = batch.column_by_name(path.first()?)?.clone();
    for name in &path[1..] {
        let field = column.as_struct_opt()?.column_by_name(name)?;
        let nulls = NullBuffer::union(column.nulls(), field.nulls());
        column = make_array(field.to_data().into_builder().nulls(nulls).build().ok()?);
    }
    Some(column)
}
