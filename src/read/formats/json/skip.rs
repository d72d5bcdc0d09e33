//! Passes over one JSON value, checking it as strictly as serde_json does.

use fearless_simd::{prelude::*, u8x32};
use serde::de::IgnoredAny;

use super::split::MAX_NESTING;
use crate::notation::compact::read_lists;
use crate::notation::json_text::{non_finite, outside_strings};
use crate::notation::value::{Extent, Form};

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
        let stop = start + any_value(&buffer[start..end])?;
        (stop, Extent::of_json(buffer, start..stop))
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

/// The length of the value that `text` starts with.
#[inline(never)]
fn any_value(text: &[u8]) -> Option<usize> {
    if let Some(length) = read_lists(text, |_| {}).or_else(|| non_finite(text)) {
        return Some(length);
    }
    let mut values = serde_json::Deserializer::from_slice(text).into_iter::<IgnoredAny>();
    values.next()?.ok()?;
    let value = &text[..values.byte_offset()];
    // The record's own braces count towards the limit too, so what comes near it is declined.
    let is_deep = value.len() as u64 > MAX_NESTING
        && outside_strings(value).any(|(.., depth)| depth > MAX_NESTING / 2);
    (!is_deep && !value[0].is_ascii_whitespace()).then_some(value.len())
}
