//! The readers of each format. None guesses anything: each reads its input as `sniff` has decided.
//!
//! `csv` and `json` split one record into fields. An `encoding`, `grids` and JSON documents wrap
//! other text, and [`unwrap`] rewrites them as plain records. `parquet` decodes rows into `typed`
//! records. Start with [`unwrap`].

pub mod csv;
pub mod encoding;
pub mod grids;
pub mod json;
#[cfg_attr(not(feature = "parquet"), path = "parquet/missing.rs")]
pub mod parquet;
pub mod typed;

use super::cut::chunk::{Framing, Lost, MAX_RECORD};
use super::input::Input;
use super::request::ReadRequest;
use super::sniff::head::{Head, Layer, Wrapper};
use crate::io::{Filled, Stream};

/// Makes `input` what lies under `wrapper`, with a head that is still to be read.
pub fn unwrap(
    wrapper: Wrapper,
    input: &mut Input,
    head: &mut Head,
    request: &mut ReadRequest,
) -> Result<(), Lost> {
    let notes = input.charset.notes.clone();
    let stream = std::mem::take(&mut input.stream);
    let mut bytes = std::mem::take(&mut head.bytes);
    let lines = Layer::Rewritten(Framing::Lines);
    (input.stream, head.layer) = match wrapper {
        Wrapper::Compressed(compression) => {
            (compression.decompress(stream.after(bytes))?, Layer::Decompressed)
        }
        Wrapper::Encoded { encoding, mark_length } => {
            if let Some(encoding) = encoding {
                input.charset.set(encoding);
            }
            input.start.offset = mark_length as u64;
            (input.charset.decoded(stream.after(bytes.split_off(mark_length))), Layer::Text)
        }
        Wrapper::LongFirstLine => (with_short_first_line(bytes, stream)?, Layer::Shortened),
        Wrapper::Grids => (grids::open(stream.after(bytes), &request.options, notes)?, lines),
        Wrapper::Columns => (json::columns::open(bytes)?, lines),
        Wrapper::UnderKey(key, shared) => {
            let lists = json::under_key::open(stream.after(bytes), key, shared, request, &notes);
            (lists, Layer::Rewritten(Framing::Elements))
        }
    };
    head.end = Filled::Enough;
    if head.layer != Layer::Text {
        input.file = None;
    }
    Ok(())
}

/// The line is invalid whatever its middle holds, so that is let go until its end is in sight.
fn with_short_first_line(mut bytes: Vec<u8>, mut stream: Stream) -> Result<Stream, Lost> {
    const TOO_LONG: usize = MAX_RECORD + 1;
    let mut filled = Filled::Enough;
    loop {
        let end = memchr::memchr2(b'\n', b'\r', &bytes[TOO_LONG..]);
        let middle = end.unwrap_or(bytes.len() - TOO_LONG).saturating_sub(64);
        bytes.drain(TOO_LONG..TOO_LONG + middle);
        if end.is_some() || filled == Filled::Ended {
            return Ok(stream.after(bytes));
        }
        filled = stream.gather(&mut bytes, TOO_LONG + (256 << 10))?;
    }
}
