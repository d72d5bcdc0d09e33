//! Works out, once per file and from its first records, how the file is to be read.
//!
//! 1. What is named beats what is inferred: a flag, then a name in the file, then the cells' look.
//! 2. A line that could be a record is never passed over: it gets a row, or the file is refused.
//! 3. Whatever was inferred or passed over goes into the dialect's notes.

pub mod charset;
pub mod document;
pub mod grids;
pub mod header;
pub mod look;
pub mod objects;
pub mod row_look;
pub mod sample;
pub mod table;

use super::cut::span::PADDING;
use super::dialect::Dialect;
use super::options::ReadOptions;
use super::sniff::sample::{Refusal, Sample, Wanted};
use crate::report::words::{Flaw, listed};

/// `head` is the start of a file in UTF-8, or all of it if `is_whole`. It comes back unchanged.
pub fn detect(
    head: &mut Vec<u8>,
    is_whole: bool,
    can_grow: bool,
    options: &ReadOptions,
    wanted: &Wanted,
) -> Result<Dialect, Refusal> {
    let len = head.len();
    head.resize(len + PADDING, 0);
    let sample = Sample { padded: head, len, is_whole, can_grow, options, wanted };
    let detected = objects::framing(&sample).and_then(|framing| match framing {
        Some(framing) => objects::detect(&sample, framing),
        None => table::detect(&sample),
    });
    head.truncate(len);
    let dialect = detected?;
    check_named_fields(&dialect, options).map_err(Refusal::Because)?;
    Ok(dialect)
}

/// Fails if a flag names a field that the file lacks.
pub fn check_named_fields(dialect: &Dialect, options: &ReadOptions) -> Result<(), Flaw> {
    let mut named = options.id_field.iter().chain(&options.states_field);
    match named.find(|name| dialect.field(name).is_none()) {
        Some(name) if !dialect.fields.is_empty() => Err(format!(
            "no field is named {name} (the fields are: {})",
            listed(dialect.field_names())
        )),
        _ => Ok(()),
    }
}
