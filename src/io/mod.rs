//! Bytes in and bytes out: sources, containers, encodings, digests, the sink, locks and state
//! files. Nothing here knows a format.

pub mod bytes;
pub mod change;
pub mod compression;
pub mod digest;
pub mod durable;
pub mod lent;
pub mod listing;
pub mod live;
pub mod lock;
pub mod platform;
pub mod shared_file;
pub mod sink;
pub mod source;
pub mod state_file;
