//! Bytes in and bytes out. Of formats, this folder knows only the endings of their names.
//!
//! `source` lists the inputs, and `stream`, `compression` and `shared_file` read them. `sink`
//! writes an output so that it appears whole or not at all, under a `lock`. `digest`, `state_file`
//! and `memory_file` hold what one run leaves for the next. Start with `source` and `sink`.

mod compression;
pub mod digest;
mod lent;
mod lock;
mod memory_file;
mod platform;
pub mod shared_file;
pub mod sink;
pub mod source;
pub mod state_file;
pub mod stream;

pub use self::compression::Compression;
pub use self::digest::{Change, Digest, Meter, Stamp, hash_of};
pub use self::lent::lend;
pub use self::lock::LockedFile;
pub use self::memory_file::{Entries, Key, MemoryFile};
pub use self::platform::{FileId, Syncer, user};
pub use self::shared_file::SharedFile;
pub use self::sink::{Sink, hidden_beside};
pub use self::source::{
    CONVERTED, PassedOver, READABLE, SUBFOLDER, Selection, Source, data_stem, file_ids,
    is_named_typed, list_sources, unreadable_ending, unwritable_ending,
};
pub use self::stream::{Filled, Stream};
