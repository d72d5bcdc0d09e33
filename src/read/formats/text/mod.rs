//! What all formats that are text share: their encoding, and their way from chunks to records.

pub mod decode;
pub mod records;
