//! The stream that every layer of an input hands to the next.

/// Any stream of bytes that a reader thread can take over.
pub type ByteStream = Box<dyn std::io::Read + Send>;
