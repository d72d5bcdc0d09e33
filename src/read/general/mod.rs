//! The parsers that define what a record means: the csv crate and serde_json.

pub mod csv;
pub mod json;
pub mod quotes;
