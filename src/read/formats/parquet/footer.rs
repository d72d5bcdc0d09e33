//! A Parquet file's footer: the types in which its columns are decoded, and pandas' `RangeIndex`,
//! which is stored only there.

use std::iter::Enumerate;
use std::slice;
use std::sync::Arc;

use arrow_array::{Array, Int64Array, StructArray};
use arrow_schema::{DataType, Field, FieldRef, Fields, Schema, TimeUnit};
use base64::prelude::{BASE64_STANDARD, Engine};
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions};
use parquet::arrow::{ARROW_SCHEMA_META_KEY, encode_arrow_schema, parquet_to_arrow_schema};
use parquet::basic::Type;
use parquet::errors::ParquetError;
use parquet::file::metadata::{KeyValue, ParquetMetaData, ParquetMetaDataReader};
use parquet::schema::types::ColumnDescPtr;
use serde::Deserialize;

use crate::io::SharedFile;

pub struct Footer {
    /// As the decoder is to use it.
    pub metadata: ArrowReaderMetadata,
    /// The columns as a key is to store them.
    pub fields: Fields,
    /// The leaves whose values the decoder would change, each with the name of its type.
    pub unreadable: Vec<(usize, &'static str)>,
}

pub fn read(file: &SharedFile) -> Result<Footer, ParquetError> {
    let footer =
        Arc::new(without_zero_offsets(ParquetMetaDataReader::new().parse_and_finish(file)?)?);
    let leaves = footer.file_metadata().schema_descr();
    let written = metadata(&footer, ARROW_SCHEMA_META_KEY).and_then(writers_schema);
    let as_entry =
        |schema| KeyValue::new(ARROW_SCHEMA_META_KEY.into(), encode_arrow_schema(schema));
    let stated =
        parquet_to_arrow_schema(leaves, Some(&Vec::from_iter(written.iter().map(as_entry))))?;

    let written_fields = written.iter().flat_map(Schema::flattened_fields);
    let written_types = written_fields.map(Field::data_type).filter(|leaf| !leaf.is_nested());
    let written_types = Vec::from_iter(written_types);
    let retyped = |has_views| {
        let mut types = Types {
            leaves: leaves.columns().iter().enumerate(),
            written: &written_types,
            has_views,
            unreadable: Vec::new(),
        };
        let fields: Fields = stated.fields().iter().map(|column| types.field(column)).collect();
        (fields, types.unreadable)
    };
    let options = ArrowReaderOptions::new().with_schema(Arc::new(Schema::new(retyped(true).0)));
    let (fields, unreadable) = retyped(false);
    Ok(Footer { metadata: ArrowReaderMetadata::try_new(footer, options)?, fields, unreadable })
}

/// The Arrow types that the file's writer had. Polars has integers of 128 bits, for which Arrow
/// would reject the whole schema, so those are restated as 64 bits wide.
fn writers_schema(encoded: &str) -> Option<Schema> {
    let mut bytes = BASE64_STANDARD.decode(encoded).ok()?;
    // A continuation marker and a length may come before the message.
    if bytes.len() > 8 && bytes.starts_with(&[0xFF; 4]) {
        bytes.drain(..8);
    }
    let schema = arrow_ipc::root_as_message(&bytes).ok()?.header_as_schema()?;
    let mut fields = Vec::from_iter(schema.fields()?);
    let mut widths = Vec::new();
    while let Some(field) = fields.pop() {
        fields.extend(field.children().into_iter().flatten());
        if let Some(wide) = field.type_as_int().filter(|integer| integer.bitWidth() == 128) {
            let offset = wide._tab.vtable().get(arrow_ipc::Int::VT_BITWIDTH);
            widths.push(wide._tab.loc() + usize::from(offset));
        }
    }
    for place in widths {
        bytes[place] = 64;
    }
    arrow_ipc::convert::try_schema_from_flatbuffer_bytes(&bytes).ok()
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
    leaves: Enumerate<slice::Iter<'a, ColumnDescPtr>>,
    /// By leaf, the type that the writer had. Empty if the file does not say.
    written: &'a [&'a DataType],
    unreadable: Vec<(usize, &'static str)>,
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
        let Some((index, leaf)) = self.leaves.next() else { return data_type.clone() };
        let written = self.written.get(index);
        match (data_type, written) {
            (Interval(_), _) => self.unreadable.push((index, "INTERVAL")),
            (FixedSizeBinary(_), Some(Int64 | UInt64)) => self.unreadable.push((index, "Int128")),
            _ => {}
        }
        match (data_type, written) {
            // Spark's times are microseconds, and run past the year 2262, where nanoseconds end.
            (Timestamp(..), None) if leaf.physical_type() == Type::INT96 => {
                Timestamp(TimeUnit::Microsecond, None)
            }
            // Parquet has no seconds. The library drops the zone of a time whose unit has changed.
            (Timestamp(unit, Some(_)), Some(Timestamp(_, zone @ Some(_)))) => {
                Timestamp(*unit, zone.clone())
            }
            // A key's row group may gather more values than a small index can count. Polars reads
            // its own lists of categories only if their indexes stay unsigned.
            (Dictionary(index, values), _) => {
                let wide = if index.is_unsigned_integer() { UInt32 } else { Int32 };
                Dictionary(Box::new(wide), values.clone())
            }
            (Utf8 | LargeUtf8, _) if self.has_views => Utf8View,
            (Binary | LargeBinary, _) if self.has_views => BinaryView,
            _ => data_type.clone(),
        }
    }
}

#[derive(Clone, Deserialize)]
pub struct RangeIndex {
    pub name: String,
    start: i64,
    stop: i64,
    step: i64,
}

impl RangeIndex {
    /// The file's, if that has a name, and still fits the rows.
    pub fn of(footer: &ParquetMetaData) -> Option<Self> {
        let pandas: serde_json::Value = serde_json::from_str(metadata(footer, "pandas")?).ok()?;
        let index = Self::deserialize(pandas.pointer("/index_columns/0")?).ok()?;
        let span = i128::from(index.stop) - i128::from(index.start);
        let step = i128::from(index.step);
        let length = (span + step - step.signum()).checked_div(step)?;
        (length == footer.file_metadata().num_rows().into()).then_some(index)
    }

    pub fn field(&self) -> FieldRef {
        Arc::new(Field::new(&self.name, DataType::Int64, true))
    }

    /// `rows`, of which the first is the file's row `first`, with this as a last column.
    pub fn beside(&self, rows: StructArray, first: i64) -> StructArray {
        let value = |row: i64| self.start.wrapping_add(self.step.wrapping_mul(first + row));
        let values = Int64Array::from_iter_values((0..rows.len() as i64).map(value));
        let (fields, mut columns, _) = rows.into_parts();
        columns.push(Arc::new(values));
        StructArray::new(fields.iter().cloned().chain([self.field()]).collect(), columns, None)
    }
}
