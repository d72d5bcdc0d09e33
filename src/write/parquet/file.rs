//! Encodes typed columns as a Parquet file, in order.

use std::fs::File;
use std::io;
use std::sync::{Arc, Mutex, PoisonError};

use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::{Schema, SchemaRef};
use parquet::arrow::{ArrowSchemaConverter, ArrowWriter};
use parquet::basic::{Compression as Codec, Encoding, Type};
use parquet::file::properties::{EnabledStatistics, WriterProperties};

use super::columns::{Column, field_of, text_length};
use super::stored;
use crate::io::sink::Sink;
use crate::notation::column_type::StoredColumns;
use crate::notation::moves::Moves;
use crate::notation::value::{Form, Value};
use crate::report::failure::Failure;
use crate::report::words::Flaw;
use crate::write::column::TableColumn;
use crate::write::typed::{StoredTyped, TypedFile, TypedRows};

/// A row group is held in memory until it has this many rows or bytes.
const GROUP_ROWS: usize = 1 << 20;
const GROUP_BYTES: usize = 16 << 20;

struct ParquetFile {
    columns: Vec<TableColumn>,
    schema: SchemaRef,
    /// It writes to memory, which is emptied into the sink after each step.
    writer: Mutex<ArrowWriter<Vec<u8>>>,
}

pub fn create(columns: Vec<TableColumn>) -> Result<Box<dyn TypedFile>, Failure> {
    let fields: Result<Vec<_>, _> = columns.iter().map(field_of).collect();
    let schema = Arc::new(Schema::new(fields.map_err(Failure::Data)?));
    let properties = Some(properties_for(&schema).map_err(unwritable)?);
    let writer =
        ArrowWriter::try_new(Vec::new(), schema.clone(), properties).map_err(unwritable)?;
    Ok(Box::new(Arc::new(ParquetFile { columns, schema, writer: Mutex::new(writer) })))
}

impl TypedFile for Arc<ParquetFile> {
    fn rows(&self) -> Box<dyn TypedRows> {
        Box::new(ParquetRows::new(self, Vec::new()))
    }

    fn reopen(&self, earlier: File) -> io::Result<Option<Box<dyn StoredTyped>>> {
        let file = self.clone();
        stored::open(earlier, &self.schema, move |packed| Box::new(ParquetRows::new(&file, packed)))
    }

    fn finish(&self, sink: &mut Sink) -> Result<(), Failure> {
        self.step(sink, |writer| writer.finish().map(drop))
    }
}

struct ParquetRows {
    file: Arc<ParquetFile>,
    columns: Vec<Column>,
    len: usize,
    /// The first value that its column cannot hold.
    misfit: Option<Flaw>,
    packed: Vec<ArrayRef>,
}

impl ParquetRows {
    fn new(file: &Arc<ParquetFile>, packed: Vec<ArrayRef>) -> Self {
        let columns = file.columns.iter().enumerate();
        let columns = columns.map(|(index, column)| Column::new(&column.column_type, index == 0));
        Self { file: file.clone(), columns: columns.collect(), len: 0, misfit: None, packed }
    }

    #[inline(always)]
    fn count(&mut self, column: usize, pushed: Result<usize, Flaw>) {
        match pushed {
            Ok(length) => self.len += length + 1,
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
        self.count(column, pushed);
    }

    fn number(&mut self, column: usize, number: u64) {
        if let (Column::Integers(integers), Ok(number)) =
            (&mut self.columns[column], number.try_into())
        {
            integers.append_value(number);
            return self.count(column, Ok(text_length(number)));
        }
        self.value(
            column,
            Value { bytes: itoa::Buffer::new().format(number).as_bytes(), form: Form::Digits },
        );
    }

    fn moves(&mut self, column: usize, moves: Moves<'_>) {
        let pushed = self.columns[column].push_moves(moves);
        self.count(column, pushed);
    }

    fn len(&self) -> usize {
        self.len
    }

    fn pack(&mut self, stored: StoredColumns<'_>) -> Result<(), Failure> {
        let finish = |(values, column): (&mut Column, &TableColumn)| {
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
        self.len = 0;
        // Some may be dictionaries in place of the file's own type, which the writer takes as well.
        let names = self.file.columns.iter().map(|column| &column.name);
        let batch =
            RecordBatch::try_from_iter(names.zip(self.packed.drain(..))).map_err(unwritable)?;
        self.file.step(sink, |writer| {
            writer.write(&batch)?;
            if writer.memory_size() >= GROUP_BYTES { writer.flush() } else { Ok(()) }
        })
    }
}

impl ParquetFile {
    fn step(
        &self,
        sink: &mut Sink,
        step: impl FnOnce(&mut ArrowWriter<Vec<u8>>) -> parquet::errors::Result<()>,
    ) -> Result<(), Failure> {
        let mut writer = self.writer.lock().unwrap_or_else(PoisonError::into_inner);
        step(&mut writer).map_err(unwritable)?;
        sink.write(&std::mem::take(writer.inner_mut()))
    }
}

fn properties_for(schema: &Schema) -> parquet::errors::Result<WriterProperties> {
    let mut properties = WriterProperties::builder()
        .set_compression(Codec::SNAPPY)
        .set_max_row_group_row_count(Some(GROUP_ROWS))
        .set_statistics_enabled(EnabledStatistics::None)
        .set_column_statistics_enabled("id".into(), EnabledStatistics::Chunk);
    // A dictionary of ids saves nothing, and one of the moves' numbers is slow to make.
    for column in ArrowSchemaConverter::new().convert(schema)?.columns() {
        let path = column.path();
        if matches!(&*path.parts()[0], "id" | "moves") {
            properties = properties.set_column_dictionary_enabled(path.clone(), false);
            if matches!(column.physical_type(), Type::INT32 | Type::INT64) {
                properties =
                    properties.set_column_encoding(path.clone(), Encoding::DELTA_BINARY_PACKED);
            }
        }
    }
    Ok(properties.build())
}

fn unwritable(cause: impl std::fmt::Display) -> Failure {
    Failure::Unwritable { name: "Parquet".into(), cause: cause.to_string() }
}
