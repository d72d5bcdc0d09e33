//! Passes over one JSON value, checking it as strictly as serde_json does.

use fearless_simd::{prelude::*, u8x32};

use crate::notation::json_text::non_finite;
use crate::notation::value::{Extent, Form};

/// Deeper values go to the general path, which holds the real limit.
const MAX_DEPTH: u32 = 32;

/// Returns the offset after the value at `start`, and the value.
#[inline(always)]
pub fn value<S: Simd>(simd: S, buffer: &[u8], start: usize, end: usize) -> Option<(usize, Extent)> {
    let first = u8x32::from_slice(simd, &buffer[start..start + 32]);
    let digits = (first - b'0').simd_le(9).to_bitmask().trailing_ones() as usize;
    let (stop, extent) = if buffer[start] == b'"' {
        let (stop, has_escapes) = string(simd, buffer, start, end)?;
        if has_escapes {
            (stop, Extent::new(start..stop, Form::Json))
        } else {
            (stop, Extent::new(start + 1..stop - 1, Form::Text))
        }
    } else if (1..32).contains(&digits)
        && (digits == 1 || buffer[start] != b'0')
        && !matches!(buffer[start + digits], b'.' | b'e' | b'E')
    {
        (start + digits, Extent::new(start..start + digits, Form::Digits))
    } else {
        let stop = any_value(simd, buffer, start, end)?;
        (
            stop,
            Extent::new(
                start..stop,
                if stop - start == digits { Form::Digits } else { Form::Json },
            ),
        )
    };
    (stop <= end).then_some((stop, extent))
}

/// Returns the offset after the closing quote, and whether the string has escapes.
#[inline(always)]
fn string<S: Simd>(simd: S, buffer: &[u8], start: usize, end: usize) -> Option<(usize, bool)> {
    let mut at = start + 1;
    let mut has_escapes = false;
    while at < end {
        let bytes = u8x32::from_slice(simd, &buffer[at..at + 32]);
        let marks = (bytes.simd_eq(b'"') | bytes.simd_eq(b'\\') | bytes.simd_lt(b' ')).to_bitmask();
        if marks == 0 {
            at += 32;
            continue;
        }
        at += marks.trailing_zeros() as usize;
        at += match buffer[at..] {
            [b'"', ..] => return (at < end).then_some((at + 1, has_escapes)),
            [b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => 2,
            [b'\\', b'u', a, b, c, d, ..] if [a, b, c, d].iter().all(u8::is_ascii_hexdigit) => 6,
            _ => return None,
        };
        has_escapes = true;
    }
    None
}

#[inline(never)]
fn any_value<S: Simd>(simd: S, buffer: &[u8], start: usize, end: usize) -> Option<usize> {
    simd.vectorize(
        #[inline(always)]
        || walk(simd, buffer, start, end),
    )
}

#[inline(always)]
fn walk<S: Simd>(simd: S, buffer: &[u8], mut at: usize, end: usize) -> Option<usize> {
    let text = &buffer[..end];
    // A bit per open bracket, set for an object. The innermost is lowest: `[{[{{` is 01011.
    let mut objects = 0u64;
    let mut depth = 0;
    loop {
        if objects & 1 == 1 {
            at = expect(text, at, b'"')?;
            at = expect(text, string(simd, buffer, at, end)?.0, b':')?;
            at = after_spaces(text, at + 1);
        }
        at = match *text.get(at)? {
            b'"' => string(simd, buffer, at, end)?.0,
            open @ (b'[' | b'{') if depth < MAX_DEPTH => {
                at = after_spaces(text, at + 1);
                // Each closing bracket is two after its opening one in ASCII.
                if *text.get(at)? != open + 2 {
                    objects = objects << 1 | u64::from(open == b'{');
                    depth += 1;
                    continue;
                }
                at + 1
            }
            _ => at + scalar(&text[at..])?,
        };
        loop {
            if depth == 0 {
                return Some(at);
            }
            at = after_spaces(text, at);
            match (*text.get(at)?, objects & 1) {
                (b',', _) => break at = after_spaces(text, at + 1),
                (b']', 0) | (b'}', 1) => {
                    at += 1;
                    objects >>= 1;
                    depth -= 1;
                }
                _ => return None,
            }
        }
    }
}

#[inline(always)]
fn after_spaces(text: &[u8], mut at: usize) -> usize {
    while matches!(text.get(at), Some(b' ' | b'\t' | b'\n' | b'\r')) {
        at += 1;
    }
    at
}

/// The offset of `byte`, if only spaces come before it.
#[inline(always)]
fn expect(text: &[u8], at: usize, byte: u8) -> Option<usize> {
    Some(after_spaces(text, at)).filter(|&at| text.get(at) == Some(&byte))
}

/// The length of the number or word that `text` starts with.
#[inline(always)]
fn scalar(text: &[u8]) -> Option<usize> {
    let digits_from = |at: usize| {
        let count = text.get(at..)?.iter().take_while(|byte| byte.is_ascii_digit()).count();
        (count > 0).then_some(at + count)
    };
    let sign = usize::from(text[0] == b'-');
    let mut at = match text[sign..] {
        [b'0', ..] => sign + 1,
        [b'1'..=b'9', ..] => digits_from(sign)?,
        _ if text.starts_with(b"true") || text.starts_with(b"null") => return Some(4),
        _ if text.starts_with(b"false") => return Some(5),
        _ => return non_finite(text),
    };
    if text.get(at) == Some(&b'.') {
        at = digits_from(at + 1)?;
    }
    if matches!(text.get(at), Some(b'e' | b'E')) {
        at = digits_from(at + 1 + usize::from(matches!(text.get(at + 1), Some(b'+' | b'-'))))?;
    }
    Some(at)
}
