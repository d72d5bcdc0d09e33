//! Turns an input into records.
//!
//! `record` is all that a job sees. Behind it, `open` has any rare layout put right by
//! `rewrite` and finds the dialect with `detect`, `cut` finds
//! where each record starts, and `reader` reads it: by the `fast` path if it can, and else by the
//! `general` parsers, which define its meaning. `parser` shows the result to the job.

pub mod cut;
pub mod dialect;
pub mod fast;
pub mod fields;
pub mod formats;
pub mod names;
#[cfg(not(feature = "parquet"))]
pub mod no_parquet;
pub mod open;
pub mod options;
pub mod parser;
pub mod paths;
pub mod reader;
pub mod reading;
pub mod record;
pub mod rewrite;
pub mod schema;
pub mod sniff;
pub mod start;
#[cfg(test)]
mod tests;
