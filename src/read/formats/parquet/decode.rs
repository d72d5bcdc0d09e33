//! Decodes some columns of a Parquet file, a row group at a time.

use std::collections::BTreeSet;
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
use crate::read::cut::span::Lost;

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
pub fn guarded<T, E: std::fmt::Display>(step: impl FnOnce() -> Result<T, E>) -> Result<T, Lost> {
    match catch_unwind(AssertUnwindSafe(step)) {
        Ok(result) => result
            .map_err(|cause| format!("the Parquet file is damaged or cut short ({cause})").into()),
        Err(_) => Err("the Parquet file is damaged".into()),
    }
}

pub struct Decoder {
    pub file: SharedFile,
    pub metadata: ArrowReaderMetadata,
    columns: ProjectionMask,
}

impl Decoder {
    /// Reads the footer. All columns are wanted at first.
    pub fn new(file: SharedFile) -> Result<Self, Lost> {
        let metadata = guarded(|| ArrowReaderMetadata::load(&file, ArrowReaderOptions::new()))?;
        Ok(Self { file, metadata, columns: ProjectionMask::all() })
    }

    /// Decodes only what lies at or under these names.
    pub fn keep_columns(&mut self, wanted: &BTreeSet<Vec<String>>) {
        let leaves = self.metadata.parquet_schema();
        let is_wanted = |&leaf: &usize| {
            let keys = leaves.columns()[leaf].path().parts();
            (1..=keys.len()).any(|length| wanted.contains(&keys[..length]))
        };
        self.columns = ProjectionMask::leaves(leaves, (0..leaves.num_columns()).filter(is_wanted));
    }

    /// Batches of so many `rows`, from one row group or from all.
    pub fn batches(
        &self,
        group: Option<usize>,
        rows: usize,
    ) -> Result<ParquetRecordBatchReader, Lost> {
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
    pub fn first_rows(&self, rows: usize) -> Result<Option<StructArray>, Lost> {
        let mut batches = self.batches(None, rows)?;
        Ok(guarded(|| batches.next().transpose())?.map(StructArray::from))
    }
}
