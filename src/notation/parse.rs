//! Reads the values of options as the command line spells them. Each error says what was expected.
//!
//! ```
//! assert_eq!(puzzlekey::parse::size("4x6"), Ok((4, 6)));
//! assert_eq!(puzzlekey::parse::range("3..5"), Ok(3..=5));
//! ```

use std::ops::RangeInclusive;

/// `4x6`, or `8` for a square, as `(rows, columns)`.
pub fn size(text: &str) -> Result<(usize, usize), &'static str> {
    let (rows, cols) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    side(rows).zip(side(cols)).ok_or("expected ROWSxCOLS or one number, such as 4x6 or 8")
}

/// `1000000`, `1_000_000`, `1e6` or `2^20`. A power too large for 64 bits counts as the largest.
pub fn count(text: &str) -> Result<u64, &'static str> {
    let text = text.replace(['_', ','], "");
    let power = |base: u64, exponent: &str| Some(base.saturating_pow(exponent.parse().ok()?));
    let count = match (text.split_once('^'), text.split_once(['e', 'E'])) {
        (Some((base, exponent)), _) => base.parse().ok().and_then(|base| power(base, exponent)),
        (_, Some((factor, exponent))) => {
            factor.parse().ok().zip(power(10, exponent)).map(|(a, b)| u64::saturating_mul(a, b))
        }
        _ => text.parse().ok(),
    };
    count.ok_or("expected a whole number below 2^64, such as 1000000, 1e6 or 2^20")
}

/// `3..5`, `3`, `3..` or `..5`, both ends included.
pub fn range(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (low, high) = text.split_once("..=").or(text.split_once("..")).unwrap_or((text, text));
    let end = |end: &str, open: u32| {
        if end.is_empty() && !text.is_empty() { Some(open) } else { end.parse().ok() }
    };
    end(low, 0)
        .zip(end(high, u32::MAX))
        .map(|(low, high)| low..=high)
        .ok_or("expected MIN..MAX, such as 3..5")
}

/// `0.2..0.5`, `0.5`, `0.2..` or `..0.5`, both ends included.
pub fn shares(text: &str) -> Result<RangeInclusive<f64>, &'static str> {
    let (low, high) = text.split_once("..").unwrap_or((text, text));
    let end = |end: &str, open: f64| {
        if end.is_empty() && !text.is_empty() { Some(open) } else { end.parse().ok() }
    };
    let ends = end(low, 0.0).zip(end(high, 1.0)).filter(|_| !text.contains("..."));
    ends.map(|(low, high)| low..=high).ok_or("expected MIN..MAX, such as 0.2..0.5 or ..0.5")
}
