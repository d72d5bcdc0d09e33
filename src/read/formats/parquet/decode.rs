//! Decodes some columns of a Parquet file, a row group at a time.

use std::collections::BTreeSet;
use std::io::{BufReader, Read};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use arrow_array::{Array, StructArray};
use arrow_schema::Fields;
use bytes::Bytes;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder,
};
use parquet::errors::ParquetError;
use parquet::file::reader::{ChunkReader, Length};

use super::footer;
use super::range_index::RangeIndex;
use crate::io::shared_file::SharedFile;
use crate::read::cut::span::Lost;

pub const BATCH_BYTES: usize = 1 << 20;
/// This bounds a batch where some rows are much longer than their group's mean.
const MOST_BATCH_ROWS: f64 = 4096.0;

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
        Ok(result) => result.map_err(|cause| {
            format!("the Parquet file is damaged, cut short or encrypted ({cause})").into()
        }),
        Err(_) => Err("the Parquet file is damaged".into()),
    }
}

pub struct Decoder {
    pub file: SharedFile,
    pub metadata: ArrowReaderMetadata,
    pub fields: Fields,
    index: Option<RangeIndex>,
    columns: ProjectionMask,
}

/// The batches of some rows in a row.
pub struct Batches {
    reader: ParquetRecordBatchReader,
    index: Option<RangeIndex>,
    /// Those still to come, as the file numbers them.
    rows: Range<i64>,
}

impl Batches {
    pub fn next(&mut self) -> Result<Option<StructArray>, Lost> {
        let batch = guarded(|| self.reader.next().transpose())?.map(StructArray::from);
        let first = self.rows.start;
        self.rows.start += batch.as_ref().map_or(0, |batch| batch.len() as i64);
        if self.rows.start > self.rows.end || batch.is_none() && !self.rows.is_empty() {
            return Err(
                "the Parquet file is damaged: a row group does not have the rows that it claims"
                    .into(),
            );
        }
        Ok(match &self.index {
            Some(index) => batch.map(|batch| index.beside(batch, first)),
            None => batch,
        })
    }
}

impl Decoder {
    /// Reads the footer. All columns are wanted at first.
    pub fn new(file: SharedFile) -> Result<Self, Lost> {
        let (metadata, fields) = guarded(|| footer::read(&file))?;
        let index = RangeIndex::of(metadata.metadata());
        let index = index.filter(|index| fields.find(&index.name).is_none());
        let fields = fields.iter().cloned().chain(index.iter().map(RangeIndex::field)).collect();
        Ok(Self { file, metadata, fields, index, columns: ProjectionMask::all() })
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

    /// Those of one row group, which starts at the file's row `first`.
    pub fn batches(&self, group: usize, first: i64) -> Result<Batches, Lost> {
        let rows = self.metadata.metadata().row_group(group).num_rows();
        self.reader(vec![group], first..first.saturating_add(rows), self.batch_rows(group))
    }

    /// Up to so many of the file's first rows.
    pub fn first_rows(&self, rows: usize) -> Result<Option<StructArray>, Lost> {
        let footer = self.metadata.metadata();
        let groups = (0..footer.num_row_groups()).collect();
        self.reader(groups, 0..footer.file_metadata().num_rows(), rows)?.next()
    }

    /// How many rows of a group make a batch, by the size of all that is wanted of it.
    fn batch_rows(&self, group: usize) -> usize {
        let group = self.metadata.metadata().row_group(group);
        let chunks = group.columns().iter().enumerate();
        let wanted = chunks.filter(|&(leaf, _)| self.columns.leaf_included(leaf));
        // A run of equal values takes no room until it is decoded.
        let sizes = wanted.map(|(_, chunk)| chunk.uncompressed_size().max(chunk.num_values()));
        let bytes = sizes.fold(1, i64::saturating_add);
        (BATCH_BYTES as f64 * group.num_rows() as f64 / bytes as f64).clamp(1.0, MOST_BATCH_ROWS)
            as usize
    }

    fn reader(
        &self,
        groups: Vec<usize>,
        rows: Range<i64>,
        batch_rows: usize,
    ) -> Result<Batches, Lost> {
        let builder = ParquetRecordBatchReaderBuilder::new_with_metadata(
            self.file.clone(),
            self.metadata.clone(),
        );
        let builder = builder.with_projection(self.columns.clone()).with_row_groups(groups);
        let reader = guarded(|| builder.with_batch_size(batch_rows).build())?;
        Ok(Batches { reader, index: self.index.clone(), rows })
    }
}
