//! CSV, and plain text with a board on each line.

pub mod fast;
pub mod quotes;
pub mod split;
