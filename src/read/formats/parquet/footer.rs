//! A Parquet file's footer, and the types in which its columns are decoded.

use std::slice;
use std::sync::Arc;

use arrow_schema::{DataType, Field, FieldRef, Fields, Schema, TimeUnit};
use parquet::arrow::ARROW_SCHEMA_META_KEY;
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions};
use parquet::basic::Type;
use parquet::errors::ParquetError;
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};
use parquet::schema::types::ColumnDescPtr;

use crate::io::shared_file::SharedFile;

/// The footer as the decoder is to use it, and the columns as a key is to store them.
pub fn read(file: &SharedFile) -> Result<(ArrowReaderMetadata, Fields), ParquetError> {
    let footer =
        Arc::new(without_zero_offsets(ParquetMetaDataReader::new().parse_and_finish(file)?)?);
    let stated = ArrowReaderMetadata::try_new(footer.clone(), ArrowReaderOptions::new())?;
    let has_arrow_types = metadata(&footer, ARROW_SCHEMA_META_KEY).is_some();
    let retyped = |has_views| -> Fields {
        let leaves = stated.parquet_schema().columns().iter();
        let mut types = Types { leaves, has_arrow_types, has_views };
        stated.schema().fields().iter().map(|column| types.field(column)).collect()
    };
    let options = ArrowReaderOptions::new().with_schema(Arc::new(Schema::new(retyped(true))));
    Ok((ArrowReaderMetadata::try_new(footer, options)?, retyped(false)))
}

pub fn metadata<'a>(footer: &'a ParquetMetaData, key: &str) -> Option<&'a str> {
    let entries = footer.file_metadata().key_value_metadata()?;
    entries.iter().find(|entry| entry.key == key)?.value.as_deref()
}

/// Some writers give a dictionary's offset as 0, and mean that there is none to give.
fn without_zero_offsets(footer: ParquetMetaData) -> Result<ParquetMetaData, ParquetError> {
    let mut footer = footer.into_builder();
    let mut groups = footer.take_row_groups();
    for chunk in groups.iter_mut().flat_map(|group| group.columns_mut()) {
        if chunk.dictionary_page_offset() == Some(0) {
            *chunk = chunk.clone().into_builder().set_dictionary_page_offset(None).build()?;
        }
    }
    Ok(footer.set_row_groups(groups).build())
}

/// Walks the fields in step with the file's own columns, which are their leaves.
struct Types<'a> {
    leaves: slice::Iter<'a, ColumnDescPtr>,
    has_arrow_types: bool,
    /// A view of a string does not copy it, however many rows repeat it.
    has_views: bool,
}

impl Types<'_> {
    fn field(&mut self, field: &Field) -> FieldRef {
        use DataType::*;
        let data_type = match field.data_type() {
            Struct(fields) => Struct(fields.iter().map(|field| self.field(field)).collect()),
            List(item) => List(self.field(item)),
            LargeList(item) => LargeList(self.field(item)),
            ListView(item) => ListView(self.field(item)),
            LargeListView(item) => LargeListView(self.field(item)),
            FixedSizeList(item, length) => FixedSizeList(self.field(item), *length),
            Map(entry, is_sorted) => Map(self.field(entry), *is_sorted),
            leaf => self.leaf(leaf),
        };
        Arc::new(field.clone().with_data_type(data_type))
    }

    fn leaf(&mut self, data_type: &DataType) -> DataType {
        use DataType::*;
        let is_int96 = self.leaves.next().is_some_and(|leaf| leaf.physical_type() == Type::INT96);
        match data_type {
            // Spark's times are microseconds, and run past the year 2262, where nanoseconds end.
            Timestamp(..) if is_int96 && !self.has_arrow_types => {
                Timestamp(TimeUnit::Microsecond, None)
            }
            // A key's row group may gather more values than a small index can count.
            Dictionary(_, values) => Dictionary(Box::new(Int32), values.clone()),
            Utf8 | LargeUtf8 if self.has_views => Utf8View,
            Binary | LargeBinary if self.has_views => BinaryView,
            _ => data_type.clone(),
        }
    }
}
