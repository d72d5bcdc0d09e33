//! Turns any supported encoding into UTF-8.
//!
//! A file can be plain ASCII for gigabytes before its first Korean id, so the choice between
//! UTF-8 and a legacy encoding is made at the first byte where it matters.

use std::io::{self, Read};
use std::sync::{Arc, OnceLock};

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};

use crate::io::bytes::ByteStream;
use crate::io::compression::peek;
use crate::io::live::{Gathered, gather, idle, put_back};
use crate::read::sniff::charset::{guess_legacy, is_mostly_utf8, unmarked_utf16};

/// How much is looked at to choose an encoding, and is decoded at a time.
const BLOCK: usize = 1 << 16;
/// Stands for bytes that cannot be decoded. It is not UTF-8, so their record comes out invalid.
const UNDECODABLE: u8 = 0xFF;

/// What decoding has found so far.
#[derive(Default)]
pub struct Findings {
    /// The name of the encoding, once one has had to be guessed.
    pub guess: OnceLock<&'static str>,
    /// Unset while the text has been ASCII, and nothing else has said what it is.
    encoding: OnceLock<&'static Encoding>,
}

impl Findings {
    /// Whether all that has been read is ASCII, so that nobody need check it again.
    pub fn is_ascii_so_far(&self) -> bool {
        self.encoding.get().is_none()
    }

    /// Whether the text's bytes are no longer the source's own.
    pub fn is_transcoded(&self) -> bool {
        self.encoding.get().is_some_and(|&encoding| encoding != UTF_8)
    }
}

enum State {
    AsciiSoFar,
    Utf8,
    Decoding(Decoder),
    Ended,
}

pub struct Decoded {
    stream: ByteStream,
    state: State,
    /// Text that is ready, and how much of it has been handed on.
    ready: Vec<u8>,
    handed: usize,
    /// The stream went idle after that text.
    is_idle: bool,
    findings: Arc<Findings>,
    /// The length of the byte order mark that was dropped.
    pub mark_length: usize,
}

impl Decoded {
    /// A byte order mark is dropped, and wins over `given`.
    pub fn new(
        stream: ByteStream,
        given: Option<&'static Encoding>,
        findings: Arc<Findings>,
    ) -> io::Result<Self> {
        let (start, mut stream) = peek(stream, 512)?;
        if start.starts_with(b"\xFF\xFE\0\0") || start.starts_with(b"\0\0\xFE\xFF") {
            return Err(io::Error::other(
                "this is UTF-32; convert it with: iconv -f utf-32 -t utf-8",
            ));
        }
        let marked = Encoding::for_bom(&start);
        let mark_length = marked.map_or(0, |(_, length)| length);
        stream.read_exact(&mut [0; 3][..mark_length])?;
        let encoding = marked.map(|(encoding, _)| encoding).or(given).or_else(|| {
            unmarked_utf16(&start).inspect(|encoding| _ = findings.guess.set(encoding.name()))
        });
        if let Some(encoding) = encoding {
            let _ = findings.encoding.set(encoding);
        }
        Ok(Self { mark_length, ..Self::resumed(stream, findings) })
    }

    /// Goes on, at the start of a character, with a text of which there are `findings`.
    pub fn resumed(stream: ByteStream, findings: Arc<Findings>) -> Self {
        let state = findings.encoding.get().copied().map_or(State::AsciiSoFar, State::of);
        Self {
            stream,
            state,
            ready: Vec::new(),
            handed: 0,
            is_idle: false,
            findings,
            mark_length: 0,
        }
    }

    /// Chooses the encoding. `raw` starts at the first byte that is not ASCII, and follows `before`.
    fn decide(&mut self, before: &[u8], mut raw: Vec<u8>) -> io::Result<()> {
        let mut gathered = gather(&mut self.stream, &mut raw, BLOCK)?;
        // A line of sound UTF-8 settles it. Anything else needs the whole sample.
        while gathered == Gathered::Idle && !(raw.contains(&b'\n') && str::from_utf8(&raw).is_ok())
        {
            gathered = gather(&mut self.stream, &mut raw, BLOCK)?;
        }
        let is_whole = gathered == Gathered::Ended;
        let sample = &raw[..raw.len().min(BLOCK)];
        let mut encoding = UTF_8;
        if !is_mostly_utf8(sample) {
            let (legacy, name) = guess_legacy(before, sample, is_whole);
            let _ = self.findings.guess.set(name);
            encoding = legacy;
        }
        let _ = self.findings.encoding.set(encoding);
        self.state = State::of(encoding);
        let rest = std::mem::replace(&mut self.stream, Box::new(io::empty()));
        self.stream = put_back(raw, gathered, rest);
        Ok(())
    }
}

impl State {
    fn of(encoding: &'static Encoding) -> Self {
        if encoding == UTF_8 {
            Self::Utf8
        } else {
            Self::Decoding(encoding.new_decoder_without_bom_handling())
        }
    }
}

impl Read for Decoded {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.handed == self.ready.len() {
            if std::mem::take(&mut self.is_idle) {
                return Err(idle());
            }
            match &mut self.state {
                State::Ended => return Ok(0),
                State::Utf8 => return self.stream.read(buffer),
                State::AsciiSoFar => {
                    let read = self.stream.read(buffer)?;
                    if buffer[..read].is_ascii() {
                        return Ok(read);
                    }
                    let (before, rest) =
                        buffer[..read].split_at(Encoding::ascii_valid_up_to(&buffer[..read]));
                    self.decide(before, rest.to_vec())?;
                    if !before.is_empty() {
                        return Ok(before.len());
                    }
                }
                State::Decoding(decoder) => {
                    let mut raw = Vec::with_capacity(BLOCK);
                    let gathered = gather(&mut self.stream, &mut raw, BLOCK)?;
                    let is_last = gathered == Gathered::Ended;
                    self.is_idle = gathered == Gathered::Idle;
                    decode(decoder, &raw, is_last, &mut self.ready);
                    self.handed = 0;
                    if is_last {
                        self.state = State::Ended;
                    }
                }
            }
        }
        let read = (&self.ready[self.handed..]).read(buffer)?;
        self.handed += read;
        Ok(read)
    }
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
