//! Turns typed rows into the bytes of an output.

pub mod column;
pub mod format;
#[cfg(not(feature = "parquet"))]
pub mod no_parquet;
pub mod options;
#[cfg(feature = "parquet")]
pub mod parquet;
pub mod table;
