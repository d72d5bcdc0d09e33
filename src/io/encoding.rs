//! Turns any supported encoding into UTF-8.
//!
//! A file can be plain ASCII for gigabytes before its first Korean id, so the choice between
//! UTF-8 and a legacy encoding is made at the first byte where it matters.

use std::io::{self, Read};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use encoding_rs::{
    Decoder, DecoderResult, EUC_KR, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252,
};
use fearless_simd::{Level, dispatch, prelude::*, u8x64};

use super::bytes::ByteStream;
use super::container::peek;
use crate::error::Error;

/// How much is looked at to choose an encoding, and is decoded at a time.
const BLOCK: usize = 1 << 16;
/// Stands for bytes that cannot be decoded. It is not UTF-8, so their record comes out invalid.
const UNDECODABLE: u8 = 0xFF;

/// What decoding has found so far.
#[derive(Default)]
pub struct Findings {
    /// The name of the encoding, once one has had to be guessed.
    pub guess: OnceLock<&'static str>,
    may_be_invalid: AtomicBool,
}

impl Findings {
    /// Whether all that has been read is known to be UTF-8, so that nobody need check it again.
    pub fn is_all_valid(&self) -> bool {
        !self.may_be_invalid.load(Ordering::Relaxed)
    }
}

pub fn encoding_named(name: &str) -> Result<&'static Encoding, Error> {
    let label = match &*name.to_ascii_lowercase().replace('_', "-") {
        "cp949" | "uhc" | "ms949" | "euckr" => "euc-kr".into(),
        "utf-8-sig" => "utf-8".into(),
        "utf16" | "utf-16-le" | "utf16le" => "utf-16le".into(),
        "utf-16-be" | "utf16be" => "utf-16be".into(),
        "latin-1" => "latin1".into(),
        "cp932" => "shift_jis".into(),
        _ if Encoding::for_label(name.as_bytes()).is_some() => name.to_owned(),
        label => label.to_owned(),
    };
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        Error::Options(format!(
            "unknown encoding {name}; try utf-8, utf-16le, utf-16be, cp949 or windows-1252"
        ))
    })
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
    findings: Arc<Findings>,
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
        stream.read_exact(&mut [0; 3][..marked.map_or(0, |(_, length)| length)])?;
        let encoding = marked.map(|(encoding, _)| encoding).or(given).or_else(|| {
            unmarked_utf16(&start).inspect(|encoding| _ = findings.guess.set(encoding.name()))
        });
        let state = encoding.map_or(State::AsciiSoFar, State::of);
        Ok(Self { stream, state, ready: Vec::new(), handed: 0, findings })
    }

    /// Chooses the encoding from `raw`, which starts at the first byte that is not ASCII.
    fn decide(&mut self, before: Option<u8>, mut raw: Vec<u8>) -> io::Result<()> {
        let missing = BLOCK.saturating_sub(raw.len());
        let is_whole = self.stream.by_ref().take(missing as u64).read_to_end(&mut raw)? < missing;
        let (encoding, name) = guess_encoding(before, &raw[..raw.len().min(BLOCK)], is_whole);
        if encoding != UTF_8 {
            let _ = self.findings.guess.set(name);
        }
        self.state = State::of(encoding);
        let rest = std::mem::replace(&mut self.stream, Box::new(io::empty()));
        self.stream = Box::new(io::Cursor::new(raw).chain(rest));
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
            self.findings
                .may_be_invalid
                .store(!matches!(self.state, State::AsciiSoFar), Ordering::Relaxed);
            match &mut self.state {
                State::Ended => return Ok(0),
                State::Utf8 => return self.stream.read(buffer),
                State::AsciiSoFar => {
                    let read = self.stream.read(buffer)?;
                    let ascii =
                        dispatch!(Level::new(), simd => ascii_length(simd, &buffer[..read]));
                    if ascii < read {
                        self.decide(buffer[..ascii].last().copied(), buffer[ascii..read].to_vec())?;
                    }
                    if ascii > 0 || read == 0 {
                        return Ok(ascii);
                    }
                }
                State::Decoding(decoder) => {
                    let mut raw = Vec::with_capacity(BLOCK);
                    let is_last =
                        self.stream.by_ref().take(BLOCK as u64).read_to_end(&mut raw)? < BLOCK;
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

/// Every byte of an ASCII file passes here, so whole blocks are tested at once.
#[inline(always)]
fn ascii_length<S: Simd>(simd: S, bytes: &[u8]) -> usize {
    let mut length = 0;
    for block in bytes.as_chunks::<512>().0 {
        let mut any = u8x64::splat(simd, 0);
        for part in block.as_chunks::<64>().0 {
            any |= u8x64::load_array_ref(simd, part);
        }
        if any.simd_ge(0x80).any_true() {
            break;
        }
        length += block.len();
    }
    length + Encoding::ascii_valid_up_to(&bytes[length..])
}

fn decode(decoder: &mut Decoder, mut raw: &[u8], is_last: bool, text: &mut Vec<u8>) {
    text.resize(3 * raw.len() + 32, 0);
    let mut length = 0;
    loop {
        let (result, read, written) =
            decoder.decode_to_utf8_without_replacement(raw, &mut text[length..], is_last);
        (raw, length) = (&raw[read..], length + written);
        text.resize(text.len().max(length + 32), 0);
        match result {
            DecoderResult::InputEmpty => return text.truncate(length),
            DecoderResult::Malformed(..) => (text[length], length) = (UNDECODABLE, length + 1),
            DecoderResult::OutputFull => {}
        }
    }
}

/// UTF-16 with no byte order mark shows as a zero in every other byte.
fn unmarked_utf16(start: &[u8]) -> Option<&'static Encoding> {
    let zeros = |first| start.iter().skip(first).step_by(2).filter(|&&byte| byte == 0).count();
    let stands_out = |many: usize, few: usize| many > start.len() / 8 && many > 8 * few;
    match (zeros(0), zeros(1)) {
        (even, odd) if stands_out(odd, even) => Some(UTF_16LE),
        (even, odd) if stands_out(even, odd) => Some(UTF_16BE),
        _ => None,
    }
}

fn guess_encoding(
    before: Option<u8>,
    raw: &[u8],
    is_whole: bool,
) -> (&'static Encoding, &'static str) {
    let (mut characters, mut errors) = (0, 0);
    for chunk in raw.utf8_chunks() {
        characters += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        errors += usize::from(!chunk.invalid().is_empty());
    }
    // Legacy text is valid UTF-8 only by chance, so a few bad bytes among good ones are damage.
    if errors == 0 || characters > errors {
        return (UTF_8, "UTF-8");
    }
    // Western letters pair up as Hangul too, but only in the middle of ASCII words.
    let (mut korean, mut western, mut at) = (0, 0, 0);
    while at < raw.len() {
        if raw[at].is_ascii() || at + 1 == raw.len() && !is_whole {
            at += 1;
            continue;
        }
        let pair = &raw[at..raw.len().min(at + 2)];
        let neighbours =
            [at.checked_sub(1).map(|previous| raw[previous]).or(before), raw.get(at + 2).copied()];
        let is_in_word = neighbours.into_iter().flatten().any(|byte| byte.is_ascii_alphanumeric());
        let is_common_hangul = matches!(pair, [0xB0..=0xC8, 0xA1..=0xFE]);
        let decodes = EUC_KR.decode_without_bom_handling_and_without_replacement(pair).is_some();
        *if decodes && (is_common_hangul || !is_in_word) { &mut korean } else { &mut western } += 1;
        at += 1 + usize::from(decodes);
    }
    if korean > western { (EUC_KR, "CP949") } else { (WINDOWS_1252, "Windows-1252") }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{levels, seeded};

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn the_ascii_scan_stops_where_the_plain_one_does(length in 0..2000usize, at in 0..2500usize, byte: u8) {
            let bytes: Vec<u8> = (0..length).map(|index| if index == at { byte } else { 0x7F }).collect();
            let expected = bytes.iter().take_while(|byte| byte.is_ascii()).count();
            for level in levels() {
                prop_assert_eq!(dispatch!(level, simd => ascii_length(simd, &bytes)), expected);
            }
        }
    }
}
