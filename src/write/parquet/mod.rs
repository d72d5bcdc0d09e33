//! Parquet outputs, which the parquet crate encodes.
//!
//! Workers gather each batch's `columns` and `moves`, and `groups` joins batches into row groups,
//! which are written in order. Start with [`create`].

pub mod columns;
pub mod groups;
pub mod moves;

use std::mem::take;
use std::sync::{Arc, Mutex, MutexGuard};

use arrow_schema::Schema;
use parquet::arrow::ArrowSchemaConverter;
use parquet::basic::Compression as Codec;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use rayon::ThreadPool;

use self::columns::{ColumnBuilder, field_of, text_length};
use self::groups::{ColumnPart, RowGroupWriter};
use super::moves::Moves;
use super::typed::{TableColumn, TypedFile, TypedRows};
use crate::base::{Failure, Flaw, locked};
use crate::io::Sink;
use crate::notation::{Form, StoredColumns, Value};

struct ParquetFile {
    columns: Vec<TableColumn>,
    groups: Mutex<RowGroupWriter>,
}

pub fn create(
    columns: Vec<TableColumn>,
    pool: &Arc<ThreadPool>,
) -> Result<Box<dyn TypedFile>, Failure> {
    let fields: Result<Vec<_>, _> = columns.iter().map(field_of).collect();
    let schema = Arc::new(Schema::new(fields.map_err(Failure::Data)?));
    let properties = properties_for(&schema).map_err(unwritable)?;
    let groups = RowGroupWriter::new(schema, properties, pool.clone()).map_err(unwritable)?;
    Ok(Box::new(Arc::new(ParquetFile { columns, groups: Mutex::new(groups) })))
}

impl TypedFile for Arc<ParquetFile> {
    fn rows(&self) -> Box<dyn TypedRows> {
        Box::new(ParquetRows::new(self))
    }

    fn finish(&self, sink: &mut Sink) -> Result<(), Failure> {
        sink.write(&self.groups().finish().map_err(unwritable)?)
    }
}

struct ParquetRows {
    file: Arc<ParquetFile>,
    columns: Vec<ColumnBuilder>,
    len: usize,
    /// The first value that its column cannot hold.
    misfit: Option<Flaw>,
    packed: Vec<ColumnPart>,
    /// How many rows those are.
    count: usize,
}

impl ParquetRows {
    fn new(file: &Arc<ParquetFile>) -> Self {
        let columns = file.columns.iter().enumerate();
        let columns =
            columns.map(|(index, column)| ColumnBuilder::new(&column.column_type, index == 0));
        Self {
            file: file.clone(),
            columns: columns.collect(),
            len: 0,
            misfit: None,
            packed: Vec::new(),
            count: 0,
        }
    }

    #[inline(always)]
    fn add(&mut self, column: usize, pushed: Result<usize, Flaw>) {
        match pushed {
            Ok(length) => {
                self.len += length + 1;
                self.count += usize::from(column == 0);
            }
            Err(cause) => {
                let name = &self.file.columns[column].name;
                self.misfit.get_or_insert_with(|| {
                    format!(
                        "the column {name} began with {cause}; a Parquet column has one type, so \
                         write JSONL or CSV"
                    )
                });
            }
        }
    }
}

impl TypedRows for ParquetRows {
    fn value(&mut self, column: usize, value: Value<'_>) {
        let pushed = self.columns[column].push(value);
        self.add(column, pushed);
    }

    fn number(&mut self, column: usize, number: u64) {
        if let (ColumnBuilder::Integers(integers), Ok(number)) =
            (&mut self.columns[column], number.try_into())
        {
            integers.append_value(number);
            return self.add(column, Ok(text_length(number)));
        }
        self.value(
            column,
            Value { bytes: itoa::Buffer::new().format(number).as_bytes(), form: Form::Digits },
        );
    }

    fn moves(&mut self, column: usize, moves: Moves<'_>) {
        let pushed = self.columns[column].push_moves(moves);
        self.add(column, pushed);
    }

    fn len(&self) -> usize {
        self.len
    }

    fn pack(&mut self, stored: StoredColumns<'_>) -> Result<(), Failure> {
        let finish = |(values, column): (&mut ColumnBuilder, &TableColumn)| {
            let whole = column.stored_at.and_then(|place| stored.columns.get(place)?.as_ref());
            values.finish(whole.map(|whole| whole.slice(stored.rows.start, stored.rows.len())))
        };
        let packed = match self.misfit.take() {
            Some(misfit) => Err(misfit),
            None => self.columns.iter_mut().zip(&self.file.columns).map(finish).collect(),
        };
        self.packed =
            packed.map_err(|cause| Failure::Data(format!("cannot write Parquet: {cause}")))?;
        Ok(())
    }

    fn write_to(&mut self, sink: &mut Sink) -> Result<(), Failure> {
        let (columns, rows, text) =
            (take(&mut self.packed), take(&mut self.count), take(&mut self.len));
        sink.write(&self.file.groups().add(columns, rows, text).map_err(unwritable)?)
    }
}

impl ParquetFile {
    fn groups(&self) -> MutexGuard<'_, RowGroupWriter> {
        locked(&self.groups)
    }
}

fn properties_for(schema: &Schema) -> parquet::errors::Result<WriterProperties> {
    let mut properties = WriterProperties::builder()
        .set_compression(Codec::SNAPPY)
        // Without this a date64 is stored as a bare integer.
        .set_coerce_types(true)
        .set_offset_index_disabled(true)
        .set_statistics_enabled(EnabledStatistics::None)
        .set_column_statistics_enabled("id".into(), EnabledStatistics::Chunk);
    // That setting also renames a list's items, and so changes these paths.
    for column in ArrowSchemaConverter::new().with_coerce_types(true).convert(schema)?.columns() {
        let path = column.path();
        // The writer holds 64 bits for each number of a page, so only a small page stays in the cache.
        if matches!(&*path.parts()[0], "moves" | "hints") {
            properties = properties.set_column_data_page_size_limit(path.clone(), 16 << 10);
        }
        // A dictionary saves nothing where nearly all values differ.
        if matches!(path.parts()[0].trim_start_matches("input_"), "id" | "board" | "fingerprint") {
            properties = properties.set_column_dictionary_enabled(path.clone(), false);
        }
    }
    Ok(properties.build())
}

fn unwritable(cause: impl std::fmt::Display) -> Failure {
    Failure::Unwritable { name: "Parquet".into(), cause: cause.to_string() }
}
