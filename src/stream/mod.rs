//! Bytes in and bytes out: sources, containers, encodings and chunks; the atomic sink.

mod change;
mod chunks;
mod container;
mod digest;
mod durable;
mod encoding;
mod lock;
mod platform;
mod recycle;
mod sink;
mod source;
pub mod state_file;

pub use change::{Change, Stamp};
pub use chunks::{Chunk, Chunks};
pub use container::{Compression, decompressed};
pub use digest::{Digest, Tap, fingerprint};
pub use durable::Syncer;
pub use encoding::{Decoded, Findings, encoding_named};
pub use lock::LockedFile;
pub use platform::FileId;
pub use recycle::Recycler;
pub use sink::{Sink, Staged};
pub use source::{Listing, Source, data_stem, foreign_ending, list_sources};

/// Any stream of bytes that a reader thread can take over.
pub type Bytes = Box<dyn std::io::Read + Send>;
