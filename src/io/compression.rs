//! gzip and zstd, in and out; and the formats that we can only name.

use std::io::{self, BufReader, Read, Write};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

use super::bytes::ByteStream;
use super::live::{Gathered, Patient, gather, put_back};

const FOREIGN: [(&[u8], &str); 6] = [
    (
        b"PK\x03\x04",
        "an xlsx workbook or a zip archive; in Excel, use Save As > CSV UTF-8, or unzip it",
    ),
    (b"\xD0\xCF\x11\xE0", "an xls workbook; in Excel, use Save As > CSV UTF-8"),
    (
        b"ARROW1",
        "an Arrow file; convert it with Polars: pl.read_ipc('in.arrow').write_ndjson('out.jsonl')",
    ),
    (b"\x93NUMPY", "a numpy file; write each board with json.dumps({'board': board.tolist()})"),
    (b"\xFD7zXZ\0", "compressed with xz; pipe it in with: xz -dc FILE | puzzlekey ..."),
    (b"BZh91AY&SY", "compressed with bzip2; pipe it in with: bzip2 -dc FILE | puzzlekey ..."),
];

/// Reads up to `count` bytes, and puts them back in front of the stream. If that goes idle, a whole
/// line will do: it shows that the stream is text, and how that is encoded.
pub fn peek(mut stream: ByteStream, count: usize) -> io::Result<(Vec<u8>, ByteStream)> {
    let mut start = Vec::with_capacity(count);
    loop {
        let gathered = gather(&mut stream, &mut start, count)?;
        if gathered != Gathered::Idle || start.len() >= 4 && start.contains(&b'\n') {
            return Ok((start.clone(), put_back(start, gathered, stream)));
        }
    }
}

/// A stream without its compression.
pub struct Unpacked {
    pub stream: ByteStream,
    pub was_compressed: bool,
    pub is_parquet: bool,
}

/// Tells the container by its first bytes, and opens it.
pub fn decompressed(stream: ByteStream) -> io::Result<Unpacked> {
    let (magic, stream) = peek(stream, 10)?;
    let buffered = |stream| BufReader::with_capacity(1 << 16, Patient(stream));
    let (stream, was_compressed): (ByteStream, _) = match magic[..] {
        [0x1F, 0x8B, ..] => (Box::new(Explained(MultiGzDecoder::new(buffered(stream)))), true),
        // The second form is a skippable frame, with which pzstd starts.
        [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => {
            let mut decoder = zstd::Decoder::with_buffer(buffered(stream))?;
            decoder.window_log_max(if cfg!(target_pointer_width = "64") { 31 } else { 30 })?;
            (Box::new(Explained(decoder)), true)
        }
        _ => (stream, false),
    };
    let (magic, stream) = peek(stream, 10)?;
    match FOREIGN.iter().find(|(start, _)| magic.starts_with(start)) {
        Some((_, what)) => Err(io::Error::other(format!("this is {what}"))),
        None => Ok(Unpacked { stream, was_compressed, is_parquet: magic.starts_with(b"PAR1") }),
    }
}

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

    /// A complete member or frame. These can be made in parallel, and joined end to end.
    pub fn compress(self, bytes: &[u8]) -> io::Result<Vec<u8>> {
        match self {
            Self::Gzip => {
                let mut encoder =
                    flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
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
