//! Decodes some columns of a Parquet file, a row group at a time.
//!
//! The longest list of a column is measured first. Millions of equal items fit in a few bytes, and
//! the library would make room for all of them at once.

use std::collections::BTreeSet;
use std::io::{BufReader, Read};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use arrow_array::{Array, StructArray};
use arrow_schema::Fields;
use bytes::Bytes;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder,
};
use parquet::column::page::{Page, PageReader};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::reader::{ChunkReader, Length};
use parquet::file::serialized_reader::SerializedPageReader;

use super::footer;
use super::footer::{Footer, RangeIndex};
use crate::io::SharedFile;
use crate::read::cut::chunk::Lost;

pub const BATCH_BYTES: usize = 1 << 20;
/// This bounds a batch where some rows are much longer than their group's mean.
const MOST_BATCH_ROWS: f64 = 4096.0;
/// The most items of one row's list, and of one column in a batch. The largest board has a quarter.
const MOST_ITEMS: u64 = 1 << 22;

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

#[derive(Clone)]
pub struct Decoder {
    pub file: SharedFile,
    pub metadata: ArrowReaderMetadata,
    pub fields: Fields,
    index: Option<RangeIndex>,
    columns: ProjectionMask,
    unreadable: Vec<(usize, &'static str)>,
}

/// The batches of some rows in a row.
pub struct DecodedRows {
    reader: ParquetRecordBatchReader,
    index: Option<RangeIndex>,
    /// The rows still to come, as the file numbers them.
    rows: Range<i64>,
}

impl DecodedRows {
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
        let Footer { metadata, fields, unreadable } = guarded(|| footer::read(&file))?;
        let index = RangeIndex::of(metadata.metadata());
        let index = index.filter(|index| fields.find(&index.name).is_none());
        let fields = fields.iter().cloned().chain(index.iter().map(RangeIndex::field)).collect();
        Ok(Self { file, metadata, fields, index, columns: ProjectionMask::all(), unreadable })
    }

    /// Decodes only what lies at or under these names.
    pub fn keep_columns(&mut self, wanted: &BTreeSet<Vec<String>>) -> Result<(), Lost> {
        let leaves = self.metadata.parquet_schema();
        let is_wanted = |&leaf: &usize| {
            let keys = leaves.columns()[leaf].path().parts();
            (1..=keys.len()).any(|length| wanted.contains(&keys[..length]))
        };
        self.columns = ProjectionMask::leaves(leaves, (0..leaves.num_columns()).filter(is_wanted));
        match self.unreadable.iter().find(|(leaf, _)| is_wanted(leaf)) {
            Some(&(leaf, type_name)) => Err(format!(
                "the column {} is an {type_name}, which cannot be read exactly; leave it out, or store it as text",
                leaves.column(leaf).path().parts()[0]
            ).into()),
            None => Ok(()),
        }
    }

    /// The decoded rows of one row group, which starts at the file's row `first`.
    pub fn batches(&self, group: usize, first: i64) -> Result<DecodedRows, Lost> {
        let rows = self.metadata.metadata().row_group(group).num_rows();
        let builder = ParquetRecordBatchReaderBuilder::new_with_metadata(
            self.file.clone(),
            self.metadata.clone(),
        );
        let builder = builder.with_projection(self.columns.clone()).with_row_groups(vec![group]);
        let batch_rows = self.batch_rows(group)?;
        let reader = guarded(|| builder.with_batch_size(batch_rows).build())?;
        Ok(DecodedRows {
            reader,
            index: self.index.clone(),
            rows: first..first.saturating_add(rows),
        })
    }

    /// Gives `take` the file's first batches, for as long as it returns `true`.
    pub fn first_rows(
        &self,
        mut take: impl FnMut(&StructArray) -> Result<bool, Lost>,
    ) -> Result<(), Lost> {
        let mut first = 0;
        for group in 0..self.metadata.metadata().num_row_groups() {
            let mut batches = self.batches(group, first)?;
            first = batches.rows.end;
            while let Some(rows) = batches.next()? {
                if !take(&rows)? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// How many rows of a group make a batch, by the size of all that is wanted of it.
    fn batch_rows(&self, group: usize) -> Result<usize, Lost> {
        let group = self.metadata.metadata().row_group(group);
        let chunks = group.columns().iter().enumerate();
        let (mut bytes, mut longest) = (1i64, 1);
        for (_, chunk) in chunks.filter(|&(leaf, _)| self.columns.leaf_included(leaf)) {
            // A run of equal values takes no room until it is decoded.
            bytes = bytes.saturating_add(chunk.uncompressed_size().max(chunk.num_values()));
            if chunk.column_descr().max_rep_level() > 0 && chunk.num_values() as u64 > MOST_ITEMS {
                let items = guarded(|| longest_list(&self.file, chunk, group.num_rows() as usize))?;
                longest = longest.max(items);
            }
            if longest > MOST_ITEMS {
                let name = &chunk.column_path().parts()[0];
                return Err(format!(
                    "the column {name} has a list of {longest} items; the limit is {MOST_ITEMS}"
                )
                .into());
            }
        }
        let by_size = BATCH_BYTES as f64 * group.num_rows() as f64 / bytes as f64;
        Ok((by_size.clamp(1.0, MOST_BATCH_ROWS) as u64).min(MOST_ITEMS / longest) as usize)
    }
}

/// The items of a column's rows, as its repetition levels go by. Level 0 starts a row.
#[derive(Default)]
struct Lengths {
    latest: u64,
    longest: u64,
}

/// The most items that any row of `chunk` has.
pub fn longest_list(file: &SharedFile, chunk: &ColumnChunkMetaData, rows: usize) -> Result<u64> {
    let width = (i16::BITS - chunk.column_descr().max_rep_level().leading_zeros()) as usize;
    let mut pages = SerializedPageReader::new(Arc::new(file.clone()), chunk, rows, None)?;
    let mut lengths = Lengths::default();
    while let Some(page) = pages.get_next_page()? {
        // The levels come first in a page. The older kind of page has their length before them.
        let levels = match page {
            Page::DataPage { .. } => page.buffer().get(4..).unwrap_or_default(),
            Page::DataPageV2 { .. } => page.buffer(),
            Page::DictionaryPage { .. } => continue,
        };
        lengths.add_runs(levels, width, page.num_values().into());
    }
    Ok(lengths.longest)
}

impl Lengths {
    /// Reads `left` levels of `width` bits. A damaged page ends the count, and fails when decoded.
    ///
    /// ```text
    /// [count << 1]      [level]                       one level, repeated
    /// [groups << 1 | 1] [width bytes] [width bytes]   groups of eight levels, lowest bits first
    /// ```
    fn add_runs(&mut self, mut bytes: &[u8], width: usize, mut left: u64) -> Option<()> {
        while left > 0 {
            let heading = varint(&mut bytes)?;
            if heading & 1 == 0 {
                let is_zero = bytes.split_off(..width.div_ceil(8))?.iter().all(|&byte| byte == 0);
                self.add(is_zero, heading >> 1, &mut left);
                continue;
            }
            for _ in 0..heading >> 1 {
                let group =
                    bytes.split_off(..width.min(bytes.len())).filter(|group| !group.is_empty())?;
                let bits = group.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte));
                for level in 0..8 {
                    self.add(bits >> (level * width) & ((1 << width) - 1) == 0, 1, &mut left);
                }
            }
        }
        Some(())
    }

    fn add(&mut self, starts_rows: bool, levels: u64, left: &mut u64) {
        let levels = levels.min(*left);
        *left -= levels;
        self.latest = if starts_rows && levels > 0 { 1 } else { self.latest + levels };
        self.longest = self.longest.max(self.latest);
    }
}

/// Seven bits in each byte, lowest first. The high bit says that another byte follows.
fn varint(bytes: &mut &[u8]) -> Option<u64> {
    let length = 1 + bytes.iter().take(9).position(|byte| byte & 0x80 == 0)?;
    let digits = bytes.split_off(..length)?;
    Some(digits.iter().rev().fold(0, |number, byte| number << 7 | u64::from(byte & 0x7F)))
}
