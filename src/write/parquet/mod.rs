//! Parquet outputs.

pub mod columns;
pub mod file;
pub mod groups;
pub mod ids;
pub mod moves;
