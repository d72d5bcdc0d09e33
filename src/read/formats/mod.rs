//! A folder for each format. None decides anything: each reads its source as the layout says.

pub mod csv;
pub mod document;
pub mod grids;
pub mod json;
#[cfg(feature = "parquet")]
pub mod parquet;
pub mod text;
