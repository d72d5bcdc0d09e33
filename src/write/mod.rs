//! Turns typed rows into the bytes of an output.

pub mod format;
pub mod options;
pub mod table;
