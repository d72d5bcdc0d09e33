//! One column of an output.

use crate::notation::column_type::{ColumnType, PlainType};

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
