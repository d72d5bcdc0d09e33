//! Gathers rows into row groups, which workers encode while this thread writes them in order.

use std::collections::VecDeque;
use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_schema::SchemaRef;
use bytes::Bytes;
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::{
    ArrowColumnChunk, ArrowColumnWriter, ArrowRowGroupWriterFactory, compute_leaves,
};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::{ParquetError, Result};
use parquet::file::properties::{WriterProperties, WriterPropertiesPtr};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::ColumnDescPtr;
use rayon::ThreadPool;

use super::moves;
use super::moves::MovesColumn;
use crate::base::Task;

/// A row group is closed once it has this many rows, or would be this long as text.
const GROUP_ROWS: usize = 1 << 20;
const GROUP_TEXT: usize = 12 << 20;
/// This bounds the memory on a machine with many cores.
const MOST_UNDER_WAY: usize = 12;

/// One column of some rows.
pub enum ColumnPart {
    Array(ArrayRef),
    Moves(MovesColumn),
}

enum EncodedColumn {
    Array(ArrowColumnChunk),
    Moves(Bytes, ColumnCloseResult),
}

#[derive(Default)]
struct OpenGroup {
    /// By column, and then by batch.
    columns: Vec<Vec<ColumnPart>>,
    rows: usize,
    text: usize,
}

pub struct RowGroupWriter {
    /// The writer writes to memory, which is emptied after each step.
    file: SerializedFileWriter<Vec<u8>>,
    writers: ArrowRowGroupWriterFactory,
    schema: SchemaRef,
    pool: Arc<ThreadPool>,
    open: OpenGroup,
    under_way: VecDeque<Task<Result<Vec<EncodedColumn>>>>,
}

impl RowGroupWriter {
    pub fn new(
        schema: SchemaRef,
        properties: WriterProperties,
        pool: Arc<ThreadPool>,
    ) -> Result<Self> {
        let writer = ArrowWriter::try_new(Vec::new(), schema.clone(), Some(properties))?;
        let (file, writers) = writer.into_serialized_writer()?;
        Ok(Self {
            file,
            writers,
            schema,
            pool,
            open: OpenGroup::default(),
            under_way: VecDeque::new(),
        })
    }

    /// Takes so many `rows`, which would be so long as `text`. Returns what is ready to be written.
    pub fn add(&mut self, columns: Vec<ColumnPart>, rows: usize, text: usize) -> Result<Vec<u8>> {
        if rows > 0 {
            self.open.columns.resize_with(columns.len(), Vec::new);
            for (column, part) in self.open.columns.iter_mut().zip(columns) {
                column.push(part);
            }
            self.open.rows += rows;
            self.open.text += text;
        }
        if self.open.rows >= GROUP_ROWS || self.open.text >= GROUP_TEXT {
            self.close_group()?;
        }
        self.write_all_but(self.pool.current_num_threads().min(MOST_UNDER_WAY))?;
        Ok(std::mem::take(self.file.inner_mut()))
    }

    /// Returns the rest of the file.
    pub fn finish(&mut self) -> Result<Vec<u8>> {
        if self.open.rows > 0 {
            self.close_group()?;
        }
        self.write_all_but(0)?;
        self.file.finish()?;
        Ok(std::mem::take(self.file.inner_mut()))
    }

    fn close_group(&mut self) -> Result<()> {
        let number = self.file.flushed_row_groups().len() + self.under_way.len();
        let writers = self.writers.create_column_writers(number)?;
        let leaves = writers.into_iter().zip(self.file.schema_descr().columns().to_vec());
        let leaves: Vec<_> = leaves.collect();
        let (group, schema) = (std::mem::take(&mut self.open), self.schema.clone());
        let properties = self.file.properties().clone();
        let encode = move || Some(group.encode(&schema, leaves, &properties));
        self.under_way.push_back(Task::spawn(&self.pool, encode));
        Ok(())
    }

    fn write_all_but(&mut self, left: usize) -> Result<()> {
        while self.under_way.len() > left
            && let Some(task) = self.under_way.pop_front()
        {
            let chunks = task
                .wait()
                .ok_or_else(|| ParquetError::General("the encoder crashed".into()))??;
            let mut group = self.file.next_row_group()?;
            for chunk in chunks {
                match chunk {
                    EncodedColumn::Array(chunk) => chunk.append_to_row_group(&mut group)?,
                    EncodedColumn::Moves(bytes, closed) => group.append_column(&bytes, closed)?,
                }
            }
            group.close()?;
        }
        Ok(())
    }
}

impl OpenGroup {
    /// A column is one or more of the file's `leaves`.
    fn encode(
        self,
        schema: &SchemaRef,
        leaves: Vec<(ArrowColumnWriter, ColumnDescPtr)>,
        properties: &WriterPropertiesPtr,
    ) -> Result<Vec<EncodedColumn>> {
        let mut leaves = VecDeque::from(leaves);
        let mut chunks = Vec::new();
        for (parts, field) in self.columns.into_iter().zip(schema.fields()) {
            let mut pages = Vec::new();
            let mut own_leaves = 1;
            for part in parts {
                match part {
                    ColumnPart::Moves(page) => pages.push(page),
                    ColumnPart::Array(array) => {
                        let values = compute_leaves(field, &array)?;
                        own_leaves = values.len();
                        for (values, (writer, _)) in values.iter().zip(&mut leaves) {
                            writer.write(values)?;
                        }
                    }
                }
            }
            for (writer, leaf) in leaves.drain(..own_leaves) {
                chunks.push(if pages.is_empty() {
                    EncodedColumn::Array(writer.close()?)
                } else {
                    let (bytes, closed) =
                        moves::encode(std::mem::take(&mut pages), leaf, properties.clone())?;
                    EncodedColumn::Moves(bytes, closed)
                });
            }
        }
        Ok(chunks)
    }
}
