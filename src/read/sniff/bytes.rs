//! What a source's first bytes say: its compression, a format that is not text, or its encoding.

use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::charset::encoding_named;
use super::head::{Head, Layer, Sniffed, Wrapper};
use crate::base::Flaw;
use crate::io::{Compression, READABLE, is_named_typed, unreadable_ending};
use crate::read::request::ReadRequest;

const FOREIGN: [(&[u8], &str); 7] = [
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
    (
        b"\xFF\xFF\xFF\xFF",
        "an Arrow stream; convert it with Polars: pl.read_ipc_stream('in.arrow').write_ndjson('out.jsonl')",
    ),
    (b"PARE", "an encrypted Parquet file; decrypt it with the tool that wrote it"),
];
const BZIP2: &str = "compressed with bzip2; pipe it in with: bzip2 -dc FILE | puzzlekey ...";

pub fn sniff(head: &Head, start: &[u8], request: &ReadRequest) -> Result<Sniffed, Flaw> {
    if let Some(compression) = compression_of(start).filter(|_| head.layer == Layer::Source) {
        return Ok(Sniffed::Wrapped(Wrapper::Compressed(compression)));
    }
    if let Some((_, what)) = FOREIGN.iter().find(|(magic, _)| has_magic(start, magic)) {
        return Err(format!("this is {what}"));
    }
    // After the level comes a first block, or the end of an empty file.
    if let [b'B', b'Z', b'h', b'1'..=b'9', rest @ ..] = start
        && (rest.starts_with(b"1AY&SY") || rest.starts_with(b"\x17rE8P"))
    {
        return Err(format!("this is {BZIP2}"));
    }
    if has_magic(start, b"PAR1") {
        return Ok(Sniffed::Parquet);
    }
    if is_named_typed(Path::new(&head.name)) {
        let cause =
            "the file is named as Parquet, but does not start as one; it is empty or damaged";
        return Err(cause.into());
    }
    if let Some(ending) = unreadable_ending(Path::new(&head.name)) {
        return Err(format!("puzzlekey does not read .{ending} files; convert it to {READABLE}"));
    }
    encoding_of(start, request).map(Sniffed::Wrapped)
}

/// A text may start with the same letters, such as `PARENT`, but has no control characters.
fn has_magic(start: &[u8], magic: &[u8]) -> bool {
    let is_binary =
        |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace() && *byte != 0x1A;
    start.starts_with(magic) && (!magic.is_ascii() || start.iter().any(is_binary))
}

fn compression_of(start: &[u8]) -> Option<Compression> {
    match start {
        [0x1F, 0x8B, ..] => Some(Compression::Gzip),
        // The second form is a skippable frame, with which pzstd starts.
        [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => {
            Some(Compression::Zstd)
        }
        _ => None,
    }
}

/// The flag wins over a byte order mark, but leaves it to say which UTF-16 is meant.
fn encoding_of(start: &[u8], request: &ReadRequest) -> Result<Wrapper, Flaw> {
    if start.starts_with(b"\xFF\xFE\0\0") || start.starts_with(b"\0\0\xFE\xFF") {
        return Err("this is UTF-32; convert it with: iconv -f utf-32 -t utf-8".into());
    }
    let (marked, mark_length) = Encoding::for_bom(start).unzip();
    let ReadRequest { options, flags, .. } = request;
    let given = options.encoding.as_deref().map(encoding_named).transpose()?;
    let is_utf16 = |encoding| encoding == Some(UTF_16LE) || encoding == Some(UTF_16BE);
    let encoding = if is_utf16(given) && is_utf16(marked) { marked } else { given.or(marked) };
    if encoding.is_none() && matches!(start, [(1..), 0, (1..), 0, ..] | [0, (1..), 0, (1..), ..]) {
        let order = if start[0] == 0 { "be" } else { "le" };
        return Err(format!(
            "every other byte is zero, as in UTF-16 with no byte order mark; give {flags}encoding utf-16{order}"
        ));
    }
    Ok(Wrapper::Encoded { encoding, mark_length: mark_length.unwrap_or(0) })
}
