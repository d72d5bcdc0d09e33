//! Turns an input into records.
//!
//! ```text
//! open ─ sniff: what is this? ─ formats: unwrap it ─ cut: where does each record start?
//!      └ records ─ reader ─ fast, or else the format's general parser ─ record
//! ```
//!
//! A job says what it wants in a `request`, and sees nothing but each `record`. The general parsers
//! define what a record means. Start with `record`, and then `open`.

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
