//! Parquet outputs.

pub mod columns;
pub mod file;
pub mod ids;
pub mod stored;
pub mod texts;
