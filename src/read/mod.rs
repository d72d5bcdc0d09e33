//! Turns an input into records.
//!
//! `record` is all that a job sees. Behind it, `open` finds the dialect with `detect`, `cut` finds
//! where each record starts, and `reader` reads it: by the `fast` path if it can, and else by the
//! `general` parsers, which define its meaning. `text` joins those steps.

pub mod cut;
pub mod detect;
pub mod dialect;
pub mod fast;
pub mod fields;
pub mod general;
pub mod names;
pub mod open;
pub mod options;
pub mod reader;
pub mod record;
pub mod schema;
#[cfg(test)]
mod tests;
pub mod text;
