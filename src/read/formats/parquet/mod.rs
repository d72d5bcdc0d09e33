//! Parquet inputs.
//!
//! Workers decode the columns that the job needs. Each row is then spelled as a JSON object and
//! parsed as any other record is, so that a field means here what it means in a text file.

pub mod decode;
pub mod group;
pub mod input;
pub mod json;
pub mod open;
