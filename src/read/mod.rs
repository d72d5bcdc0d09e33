//! Turns an input into records.
//!
//! `record` is all that a job sees. Behind it, `sniff` tells a source's layout from its head, and
//! `open` hands the source to one of the `formats`. `cut` finds where each record of a text starts,
//! and `reader` reads it: by the `fast` path if it can, and else by its format's general parser,
//! which defines its meaning. `chunk` shows the result to the job.

pub mod cut;
pub mod dialect;
pub mod fast;
pub mod fields;
pub mod formats;
pub mod input;
pub mod names;
pub mod open;
pub mod options;
pub mod piece;
pub mod reader;
pub mod record;
pub mod records;
pub mod request;
pub mod schema;
pub mod sniff;
#[cfg(test)]
mod tests;
