//! Turns any supported encoding into UTF-8.
//!
//! A file can be plain ASCII for gigabytes before its first Korean id, so the choice between
//! UTF-8 and a legacy encoding is made at the first byte where it matters.

use std::io::{self, Read};
use std::sync::mpsc::Sender;
use std::sync::{Arc, OnceLock};

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};

use crate::io::{Filled, Stream};
use crate::read::request::Flags;
use crate::read::sniff::charset::{guess_legacy, is_mostly_utf8};

/// How much is looked at to choose an encoding, and is decoded at a time.
const BLOCK: usize = 1 << 16;
/// Stands for bytes that cannot be decoded. It is not UTF-8, so their record comes out invalid.
const UNDECODABLE: u8 = 0xFF;

/// The encoding of one text. Clones share it.
#[derive(Clone)]
pub struct Charset {
    /// Unset while the text has been ASCII, and nothing else has said what it is.
    pub encoding: Arc<OnceLock<&'static Encoding>>,
    pub notes: Sender<String>,
    pub flags: Flags,
}

impl Charset {
    pub fn set(&self, encoding: &'static Encoding) {
        let _ = self.encoding.set(encoding);
    }

    /// Whether the text's bytes are no longer the source's own.
    pub fn is_transcoded(&self) -> bool {
        self.encoding.get().is_some_and(|&encoding| encoding != UTF_8)
    }

    /// `stream` must start with a whole character.
    pub fn decoded(&self, stream: Stream) -> Stream {
        stream.through(|stream| match self.encoding.get() {
            None => Stream::new(AsciiSoFar { stream, charset: self.clone() }),
            Some(&encoding) if encoding == UTF_8 => stream,
            Some(encoding) => transcoded(stream, encoding.new_decoder_without_bom_handling()),
        })
    }
}

struct AsciiSoFar {
    stream: Stream,
    charset: Charset,
}

impl Read for AsciiSoFar {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.stream.read(buffer)?;
        if self.charset.encoding.get().is_some() || buffer[..read].is_ascii() {
            return Ok(read);
        }
        let (before, rest) = buffer[..read].split_at(Encoding::ascii_valid_up_to(&buffer[..read]));
        self.choose(before, rest.to_vec())?;
        if before.is_empty() { self.stream.read(buffer) } else { Ok(before.len()) }
    }
}

impl AsciiSoFar {
    /// Chooses the encoding. `raw` starts at the first byte that is not ASCII, and follows `before`.
    fn choose(&mut self, before: &[u8], mut raw: Vec<u8>) -> io::Result<()> {
        // A line of sound UTF-8 settles it. Anything else needs the whole sample.
        let is_settled = |raw: &[u8]| raw.contains(&b'\n') && str::from_utf8(raw).is_ok();
        let mut filled = if self.stream.is_paused() {
            Filled::Paused
        } else {
            self.stream.gather(&mut raw, BLOCK)?
        };
        while filled == Filled::Paused && !is_settled(&raw) {
            filled = self.stream.gather(&mut raw, BLOCK)?;
        }
        let sample = &raw[..raw.len().min(BLOCK)];
        if is_mostly_utf8(sample) {
            self.charset.set(UTF_8);
        } else {
            let guess = guess_legacy(before, sample, filled == Filled::Ended);
            self.charset.set(guess);
            let (name, flags) = (guess.name(), self.charset.flags);
            let note = format!("not UTF-8; guessed the encoding {name}; {flags}encoding overrides");
            let _ = self.charset.notes.send(note);
        }
        self.stream = self.charset.decoded(std::mem::take(&mut self.stream).after(raw));
        Ok(())
    }
}

fn transcoded(mut stream: Stream, mut decoder: Decoder) -> Stream {
    let mut raw = vec![0; BLOCK];
    Stream::of_parts(move |text| {
        let read = stream.read(&mut raw)?;
        decode(&mut decoder, &raw[..read], read == 0, text);
        Ok(read > 0)
    })
}

fn decode(decoder: &mut Decoder, mut raw: &[u8], is_last: bool, text: &mut Vec<u8>) {
    text.resize(3 * raw.len() + 32, 0);
    let mut length = 0;
    loop {
        let (result, read, written) =
            decoder.decode_to_utf8_without_replacement(raw, &mut text[length..], is_last);
        raw = &raw[read..];
        length += written;
        text.resize(text.len().max(length + 32), 0);
        match result {
            DecoderResult::InputEmpty => return text.truncate(length),
            DecoderResult::Malformed(..) => {
                text[length] = UNDECODABLE;
                length += 1;
            }
            DecoderResult::OutputFull => {}
        }
    }
}
