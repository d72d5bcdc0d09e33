//! pandas' `RangeIndex`: a column that is stored only as its start and its step.

use std::sync::Arc;

use arrow_array::{Array, Int64Array, StructArray};
use arrow_schema::{DataType, Field, FieldRef};
use parquet::file::metadata::ParquetMetaData;
use serde::Deserialize;

use super::footer::metadata;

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
