//! Reads records that are laid out like one that the general parsers have read.
//!
//! The fast path learns two things from the data: how a record's fields are laid out, and stencils of the
//! boards' spellings. It never reports an error. Whatever it is not sure of, it declines.

pub mod letters;
pub mod path;
pub mod series;
pub mod stencil;
