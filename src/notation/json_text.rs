//! What both readers and writers must know of JSON's text, and a quick reader for lists of moves.

use fearless_simd::{prelude::*, u8x64};

/// Follows JSON's strings and brackets. Beside serde_json, only this knows them.
#[derive(Clone, Copy, Default)]
pub struct Nesting {
    pub depth: u64,
    pub in_string: bool,
    escaped: bool,
}

impl Nesting {
    #[inline(always)]
    pub fn step(&mut self, byte: u8) {
        if self.in_string {
            self.in_string = self.escaped || byte != b'"';
            self.escaped = !self.escaped && byte == b'\\';
            return;
        }
        match byte {
            b'"' => self.in_string = true,
            b'[' | b'{' => self.depth += 1,
            b']' | b'}' => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
    }

    /// How many of `bytes` are plain characters of the open string, and so need no step.
    #[inline(always)]
    pub fn plain_run(self, bytes: &[u8]) -> usize {
        if !self.in_string || self.escaped {
            return 0;
        }
        memchr::memchr3(b'"', b'\\', b'\n', bytes).unwrap_or(bytes.len())
    }

    /// Whether a string or a bracket is open.
    #[inline(always)]
    pub fn is_open(self) -> bool {
        self.in_string || self.depth > 0
    }

    /// Passes over bytes that cannot end a string, a line or the outermost brackets, and returns how
    /// many. It looks at the first `left` bytes of `block`.
    #[inline(always)]
    pub fn skip<S: Simd>(&mut self, block: u8x64<S>, left: usize) -> usize {
        if self.depth == 0 || self.escaped {
            return 0;
        }
        let stops = block.simd_eq(b'"') | block.simd_eq(b'\\') | block.simd_le(b'\r');
        let length = (stops.to_bitmask().trailing_zeros() as usize).min(left).min(63);
        if self.in_string {
            return length;
        }
        // Setting bit 5 turns square brackets into curly ones.
        let folded = block | 0x20;
        let before = |end: usize| (1u64 << end) - 1;
        let opens = folded.simd_eq(b'{').to_bitmask() & before(length);
        let mut closes = folded.simd_eq(b'}').to_bitmask() & before(length);
        // The value ends at the first closing bracket that outnumbers what is open before it.
        //
        //   text    1, [2]], [3     with a depth of 1
        //   opens   ...1.....1.
        //   closes  .....11....     the second: 1 + 1 opened, and 2 closed
        let mut closed = 0;
        while closes != 0 {
            let at = closes.trailing_zeros() as usize;
            if self.depth + u64::from((opens & before(at)).count_ones()) == closed + 1 {
                self.depth = 1;
                return at;
            }
            closed += 1;
            closes = closes & (closes - 1);
        }
        self.depth = self.depth + u64::from(opens.count_ones()) - closed;
        length
    }
}

/// The bytes outside strings, each with its offset and with the depth after it.
pub fn outside_strings(text: &[u8]) -> impl Iterator<Item = (usize, u8, u64)> {
    let mut nesting = Nesting::default();
    let mut next = 0;
    std::iter::from_fn(move || {
        loop {
            let at = next + nesting.plain_run(&text[next..]);
            let (was_in_string, &byte) = (nesting.in_string, text.get(at)?);
            nesting.step(byte);
            next = at + 1;
            if !was_in_string && !nesting.in_string {
                return Some((at, byte, nesting.depth));
            }
        }
    })
}

/// The length of Python's `NaN`, `Infinity` or `-Infinity`, if `text` starts with one.
pub fn non_finite(text: &[u8]) -> Option<usize> {
    [&b"NaN"[..], b"Infinity", b"-Infinity"]
        .iter()
        .find(|word| text.starts_with(word))
        .map(|word| word.len())
}

/// Copies JSON onto one line, with null for the numbers that JSON does not have.
pub fn append_strict_json(out: &mut Vec<u8>, json: &[u8]) {
    let mut copied = 0;
    for (at, byte, _) in outside_strings(json) {
        let (length, replacement) = match byte {
            _ if at < copied => continue,
            b'\n' | b'\r' => (json.len() - at - json[at..].trim_ascii_start().len(), ""),
            b'N' | b'I' | b'-' => match non_finite(&json[at..]) {
                Some(length) => (length, "null"),
                None => continue,
            },
            _ => continue,
        };
        out.extend_from_slice(&json[copied..at]);
        out.extend_from_slice(replacement.as_bytes());
        copied = at + length;
    }
    out.extend_from_slice(&json[copied..]);
}

/// No move has more numbers.
const LONGEST: usize = 8;

/// Shows `visit` each inner list of `[[0,1,2],[3,4]]` or `[[0, 1, 2], [3, 4]]`, and returns the length
/// of the whole. It declines any other start of `text`, perhaps after some visits.
#[inline(always)]
pub fn read_lists(text: &[u8], mut visit: impl FnMut(&[i64])) -> Option<usize> {
    let mut rest = text.strip_prefix(b"[")?;
    loop {
        rest = match *rest {
            // Nearly every step of nearly every key.
            _ if let Some(rest) = digits::<3>(rest, &mut visit) => rest,
            _ if let Some(rest) = digits::<4>(rest, &mut visit) => rest,
            _ if let Some(rest) = digits::<6>(rest, &mut visit) => rest,
            [b'[', ref rest @ ..] => {
                let mut numbers = [0; LONGEST];
                let (count, rest) = inner_list(rest, &mut numbers)?;
                visit(&numbers[..count]);
                rest
            }
            _ => return None,
        };
        rest = match rest {
            [b',', b' ', rest @ ..] | [b',', rest @ ..] => rest,
            [b']', rest @ ..] => return Some(text.len() - rest.len()),
            _ => return None,
        };
    }
}

/// A list of `N` single digits, with at least 16 bytes left. Returns what follows it.
///
/// ```text
/// text      [ 2 , 5 , 3 ]
/// model     [ 0 , 0 , 0 ]
/// changed   0 2 0 5 0 3 0     A byte fits if it is below 10 at a digit, and below 1 elsewhere.
/// ```
#[inline(always)]
fn digits<'a, const N: usize>(text: &'a [u8], visit: &mut impl FnMut(&[i64])) -> Option<&'a [u8]> {
    let model = const { list_of(N, [b'[', b'0', b',', b']']) };
    let room = const { list_of(N, [0x80 - 1, 0x80 - 10, 0x80 - 1, 0x80 - 1]) };
    let top_bits = const { list_of(N, [0x80; 4]) };
    let changed = u128::from_le_bytes(*text.first_chunk()?) ^ model;
    if (changed | changed.wrapping_add(room)) & top_bits != 0 {
        return None;
    }
    visit(&std::array::from_fn::<_, N, _>(|at| i64::from((changed >> (16 * at + 8)) as u8)));
    Some(&text[2 * N + 1..])
}

/// The bytes of a list of so many digits, with the given ones for its parts.
const fn list_of(digits: usize, [open, digit, comma, close]: [u8; 4]) -> u128 {
    let mut bytes = [0; 16];
    let mut at = 0;
    while at < 2 * digits {
        bytes[at] = if at % 2 == 0 { comma } else { digit };
        at += 1;
    }
    (bytes[0], bytes[at]) = (open, close);
    u128::from_le_bytes(bytes)
}

/// Returns how many numbers there are, and what follows their closing bracket.
#[inline(always)]
fn inner_list<'a>(mut rest: &'a [u8], numbers: &mut [i64; LONGEST]) -> Option<(usize, &'a [u8])> {
    for (index, number) in numbers.iter_mut().enumerate() {
        let digit = |digit: u8| i64::from(digit - b'0');
        (*number, rest) = match *rest {
            [tens @ b'1'..=b'9', ones @ b'0'..=b'9', ref rest @ ..] => {
                (10 * digit(tens) + digit(ones), rest)
            }
            [ones @ b'0'..=b'9', ref rest @ ..] => (digit(ones), rest),
            [b'-', b'1', ref rest @ ..] => (-1, rest),
            _ => return None,
        };
        rest = match rest {
            [b',', b' ', rest @ ..] | [b',', rest @ ..] => rest,
            [b']', rest @ ..] => return Some((index + 1, rest)),
            _ => return None,
        };
    }
    None
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(3000))]

        #[test]
        fn the_short_cut_reads_what_serde_reads(
            text in r"\[(\[((-1|[1-9]?[0-9]), ?){0,7}[0-9]\], ?|\[([0-9],){2,5}[0-9]\],){0,5}\[[0-9],[0-9],[0-9]\]\]",
            slip in "[-0-9,\\[\\] ./:]{0,1}", place: prop::sample::Index,
        ) {
            let mut text = text;
            text.insert_str(place.index(text.len()), &slip);
            let mut lists = Vec::new();
            match read_lists(text.as_bytes(), |numbers| lists.push(numbers.to_vec())) {
                Some(length) => prop_assert_eq!(serde_json::from_str::<Vec<Vec<i64>>>(&text[..length]).unwrap(), lists),
                None => prop_assert!(!slip.is_empty(), "declined {text}"),
            }
        }
    }
}
