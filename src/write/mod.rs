//! Turns typed rows into the bytes of an output.

pub mod column;
pub mod format;
pub mod options;
#[cfg(feature = "parquet")]
pub mod parquet;
pub mod row;
pub mod rows;
pub mod spelling;
pub mod table;
pub mod typed;
