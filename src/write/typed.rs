//! The columns of an output, and the traits of a format that stores typed values in place of text.

use super::moves::Moves;
use crate::base::Failure;
use crate::io::Sink;
use crate::notation::{ColumnType, PlainType, StoredColumns, Value};

pub trait TypedFile: Send + Sync {
    fn rows(&self) -> Box<dyn TypedRows>;

    /// Writes what must follow the last row.
    fn finish(&self, sink: &mut Sink) -> Result<(), Failure>;
}

/// Some rows of a [`TypedFile`]. Each row gives one value to each column.
pub trait TypedRows: Send {
    fn value(&mut self, column: usize, value: Value<'_>);

    fn number(&mut self, column: usize, number: u64);

    fn moves(&mut self, column: usize, moves: Moves<'_>);

    /// How long they would be as plain text, so that batches end alike in every format.
    fn len(&self) -> usize;

    /// The step that any worker can take. `stored` stand in for the values of their columns.
    fn pack(&mut self, stored: StoredColumns<'_>) -> Result<(), Failure>;

    /// Writes the packed rows, and forgets them.
    fn write_to(&mut self, sink: &mut Sink) -> Result<(), Failure>;
}

pub struct TableColumn {
    pub name: String,
    pub column_type: ColumnType,
    /// The column's place among a batch's stored columns, if it comes from the input.
    pub stored_at: Option<usize>,
}

impl From<(&str, PlainType)> for TableColumn {
    fn from((name, plain): (&str, PlainType)) -> Self {
        Self { name: name.into(), column_type: plain.into(), stored_at: None }
    }
}
