//! Decodes some columns of a Parquet file, a row group at a time.

use std::io::{BufReader, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};

use arrow_array::StructArray;
use bytes::Bytes;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReader,
    ParquetRecordBatchReaderBuilder,
};
use parquet::errors::ParquetError;
use parquet::file::reader::{ChunkReader, Length};

use crate::io::shared_file::SharedFile;
use crate::report::words::Flaw;

impl Length for SharedFile {
    fn len(&self) -> u64 {
        self.len
    }
}

impl ChunkReader for SharedFile {
    type T = BufReader<Self>;

    fn get_read(&self, start: u64) -> Result<Self::T, ParquetError> {
        Ok(BufReader::new(self.at(start)))
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes, ParquetError> {
        if start.saturating_add(length as u64) > self.len {
            return Err(ParquetError::EOF("a part lies past the end of the file".into()));
        }
        let mut bytes = vec![0; length];
        self.at(start).read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}

/// Runs a step of the library, whose errors and panics both mean that the file is damaged.
pub fn guarded<T, E: std::fmt::Display>(step: impl FnOnce() -> Result<T, E>) -> Result<T, Flaw> {
    match catch_unwind(AssertUnwindSafe(step)) {
        Ok(result) => {
            result.map_err(|cause| format!("the Parquet file is damaged or cut short ({cause})"))
        }
        Err(_) => Err("the Parquet file is damaged".into()),
    }
}

#[derive(Clone)]
pub struct ColumnDecoder {
    pub file: SharedFile,
    pub metadata: ArrowReaderMetadata,
    pub columns: ProjectionMask,
}

impl ColumnDecoder {
    /// Reads the footer. All columns are wanted at first.
    pub fn new(file: SharedFile) -> Result<Self, Flaw> {
        let metadata = guarded(|| ArrowReaderMetadata::load(&file, ArrowReaderOptions::new()))?;
        Ok(Self { file, metadata, columns: ProjectionMask::all() })
    }

    /// The rows of each row group, as the footer has them.
    pub fn group_sizes(&self) -> impl Iterator<Item = u64> {
        self.metadata.metadata().row_groups().iter().map(|group| group.num_rows() as u64)
    }

    /// Batches of so many `rows`, from one row group or from all.
    pub fn batches(
        &self,
        group: Option<usize>,
        rows: usize,
    ) -> Result<ParquetRecordBatchReader, Flaw> {
        let builder = ParquetRecordBatchReaderBuilder::new_with_metadata(
            self.file.clone(),
            self.metadata.clone(),
        );
        let mut builder = builder.with_projection(self.columns.clone()).with_batch_size(rows);
        if let Some(group) = group {
            builder = builder.with_row_groups(vec![group]);
        }
        guarded(|| builder.build())
    }

    /// Up to so many of the file's first rows.
    pub fn first_rows(&self, rows: usize) -> Result<Option<StructArray>, Flaw> {
        let mut batches = self.batches(None, rows)?;
        Ok(guarded(|| batches.next().transpose())?.map(StructArray::from))
    }
}
