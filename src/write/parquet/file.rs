//! Encodes typed columns as a Parquet file, in order.

use std::sync::{Arc, Mutex, PoisonError};

use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::SchemaRef;
use parquet::arrow::{ArrowSchemaConverter, ArrowWriter};
use parquet::basic::{Compression as Codec, Encoding, Type};
use parquet::file::properties::{EnabledStatistics, WriterProperties};

use super::columns::{columns_of, data_type_of};
use crate::io::sink::Sink;
use crate::notation::column_type::StoredColumn;
use crate::report::failure::Failure;
use crate::write::column::TableColumn;
use crate::write::table::{Rows, Table};

/// A row group is held in memory until it has this many rows or bytes.
const GROUP_ROWS: usize = 1 << 20;
const GROUP_BYTES: usize = 16 << 20;

pub struct ParquetFile {
    schema: SchemaRef,
    /// It writes to memory, which is emptied into the sink after each step.
    writer: Mutex<ArrowWriter<Vec<u8>>>,
}

impl ParquetFile {
    pub fn new(table: &Table) -> Result<Self, Failure> {
        let field_of = |column: &TableColumn| {
            let may_be_null = column.stored_at.is_some();
            arrow_schema::Field::new(&column.name, data_type_of(&column.column_type), may_be_null)
        };
        let schema =
            Arc::new(arrow_schema::Schema::new(Vec::from_iter(table.columns.iter().map(field_of))));
        let properties = Some(properties_for(&schema).map_err(unwritable)?);
        let writer =
            ArrowWriter::try_new(Vec::new(), schema.clone(), properties).map_err(unwritable)?;
        Ok(Self { schema, writer: Mutex::new(writer) })
    }

    /// The step that any worker can take.
    pub fn columns(
        &self,
        table: &Table,
        rows: &Rows,
        stored: &[Option<StoredColumn>],
    ) -> Result<Vec<ArrayRef>, Failure> {
        columns_of(table, rows, stored)
            .map_err(|cause| Failure::Data(format!("cannot write Parquet: {cause}")))
    }

    pub fn write(&self, columns: Vec<ArrayRef>, sink: &mut Sink) -> Result<(), Failure> {
        // Some may be dictionaries in place of the file's own type, which the writer takes as well.
        let names = self.schema.fields().iter().map(|field| field.name());
        let batch = RecordBatch::try_from_iter(names.zip(columns)).map_err(unwritable)?;
        self.step(sink, |writer| {
            writer.write(&batch)?;
            if writer.memory_size() >= GROUP_BYTES { writer.flush() } else { Ok(()) }
        })
    }

    pub fn write_footer(&self, sink: &mut Sink) -> Result<(), Failure> {
        self.step(sink, |writer| writer.finish().map(drop))
    }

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

fn properties_for(schema: &SchemaRef) -> parquet::errors::Result<WriterProperties> {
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
