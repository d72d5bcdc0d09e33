//! Bytes in and bytes out: sources, streams, compression, digests, the sink, locks and state files.
//! Of formats it knows only the endings of their names.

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
