//! gzip and zstd, in and out.

use std::io::{self, BufReader, Read, Write};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;
use flate2::write::GzEncoder;

use super::stream::Stream;

/// On a key with moves, the usual 6 takes three times as long, and saves only a fifth of the size.
const GZIP_LEVEL: u32 = 4;

/// Puts a decompressor's errors in a user's words.
struct Explained<R>(R);

impl<R: Read> Read for Explained<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| match error.kind() {
            _ if error.raw_os_error().is_some() => error,
            io::ErrorKind::UnexpectedEof => {
                io::Error::other("the compressed stream ends early; the file was cut short")
            }
            _ => io::Error::other(format!("the compressed stream is corrupt ({error})")),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    Gzip,
    Zstd,
}

impl Compression {
    pub fn of_path(path: &Path) -> Option<Self> {
        match &*path.extension()?.to_ascii_lowercase().to_string_lossy() {
            "gz" => Some(Self::Gzip),
            "zst" | "zstd" => Some(Self::Zstd),
            _ => None,
        }
    }

    pub fn decompress(self, stream: Stream) -> io::Result<Stream> {
        let buffered = BufReader::with_capacity(1 << 16, stream);
        Ok(match self {
            Self::Gzip => Stream::new(Explained(MultiGzDecoder::new(buffered))),
            Self::Zstd => {
                let mut decoder = zstd::Decoder::with_buffer(buffered)?;
                decoder.window_log_max(if cfg!(target_pointer_width = "64") { 31 } else { 30 })?;
                Stream::new(Explained(decoder))
            }
        })
    }

    /// A complete member or frame. These can be made in parallel, and joined end to end.
    pub fn compress(self, bytes: &[u8]) -> io::Result<Vec<u8>> {
        match self {
            Self::Gzip => {
                let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::new(GZIP_LEVEL));
                encoder.write_all(bytes)?;
                encoder.finish()
            }
            Self::Zstd => {
                let mut compressor = zstd::bulk::Compressor::new(zstd::DEFAULT_COMPRESSION_LEVEL)?;
                compressor.include_checksum(true)?;
                compressor.compress(bytes)
            }
        }
    }
}
