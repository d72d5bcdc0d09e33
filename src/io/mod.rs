//! Bytes in and bytes out. Of formats, this folder knows only the endings of their names.
//!
//! `source` lists the inputs, and `stream`, `compression` and `shared_file` read them. `sink`
//! writes an output so that it appears whole or not at all, under a `lock`. `digest`, `state_file`
//! and `memory_file` hold what one run leaves for the next. Start with `source` and `sink`.

pub mod compression;
pub mod digest;
pub mod lent;
pub mod lock;
pub mod memory_file;
pub mod platform;
pub mod shared_file;
pub mod sink;
pub mod source;
pub mod state_file;
pub mod stream;
