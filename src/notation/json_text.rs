//! What both readers and writers must know of JSON's text.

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
    text.iter().enumerate().filter_map(move |(at, &byte)| {
        let was_in_string = nesting.in_string;
        nesting.step(byte);
        (!was_in_string && !nesting.in_string).then_some((at, byte, nesting.depth))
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
