//! The rows of a finished Parquet key.

use std::fs::File;
use std::io;

use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::SchemaRef;
use parquet::arrow::arrow_reader::{ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder};

use crate::write::typed::{OnRow, StoredTyped, TypedRows};

const BATCH_ROWS: usize = 1024;

struct StoredBatches<F> {
    batches: ParquetRecordBatchReader,
    /// What is left of the latest one.
    rest: RecordBatch,
    pack: F,
}

/// `pack` makes rows of some columns.
pub fn open(
    file: File,
    schema: &SchemaRef,
    pack: impl Fn(Vec<ArrayRef>) -> io::Result<Box<dyn TypedRows>> + 'static,
) -> io::Result<Option<Box<dyn StoredTyped>>> {
    let builder = ParquetRecordBatchReaderBuilder::try_new(file)?;
    if builder.schema().fields() != schema.fields() {
        return Ok(None);
    }
    let batches = builder.with_batch_size(BATCH_ROWS).build()?;
    Ok(Some(Box::new(StoredBatches {
        batches,
        rest: RecordBatch::new_empty(schema.clone()),
        pack,
    })))
}

impl<F: Fn(Vec<ArrayRef>) -> io::Result<Box<dyn TypedRows>>> StoredTyped for StoredBatches<F> {
    fn take(&mut self, most: u64, on_row: OnRow<'_>) -> io::Result<Box<dyn TypedRows>> {
        if self.rest.num_rows() == 0 {
            let next = self.batches.next().ok_or(io::ErrorKind::UnexpectedEof)?;
            self.rest = next.map_err(io::Error::other)?;
        }
        let count = most.min(self.rest.num_rows() as u64) as usize;
        let taken = self.rest.slice(0, count);
        self.rest = self.rest.slice(count, self.rest.num_rows() - count);
        let [kinds, statuses] = [1, 2].map(|column| taken.column(column).as_string::<i32>());
        for row in 0..count {
            on_row(kinds.value(row).as_bytes(), statuses.value(row).as_bytes());
        }
        (self.pack)(taken.columns().into())
    }
}
