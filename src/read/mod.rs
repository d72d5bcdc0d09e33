//! Turns an input into records.
//!
//! ```text
//! open ─ sniff: what is this? ─ formats: unwrap it ─ cut: where does each record start?
//!      └ records ─ reader ─ fast, or else the format's general parser ─ record
//! ```
//!
//! A job says what it wants in a `request`, and sees nothing but each `record`. The general parsers
//! define what a record means. Start with `record`, and then `open`.

mod cut;
mod dialect;
mod fast;
mod fields;
pub mod formats;
mod input;
mod names;
mod open;
pub mod options;
mod piece;
mod reader;
mod record;
mod records;
mod request;
mod schema;
mod sniff;
#[cfg(test)]
mod tests;

pub use self::dialect::{Dialect, Syntax};
pub use self::fields::{Doubt, Fields};
#[cfg(feature = "parquet")]
pub use self::formats::parquet::arrow::item_of;
pub use self::names::{folded, same_name};
pub use self::open::{InputChunks, OpenInput};
pub use self::options::{InputFormat, ReadOptions};
pub use self::piece::PieceRecords;
pub use self::record::{Location, Locations, Record, Series};
pub use self::records::{InputChunk, Records};
pub use self::request::{Flags, ReadRequest};
