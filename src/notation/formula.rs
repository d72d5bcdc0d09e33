//! Text that a spreadsheet would run.

#[inline(always)]
pub fn starts_formula(text: &[u8]) -> bool {
    matches!(text, [b'=' | b'+' | b'-' | b'@' | b'\t' | b'\r' | b'\n' | b' ', ..])
}

/// Whether a spreadsheet would run `text`. Some skip leading spaces first.
pub fn is_formula(text: &str) -> bool {
    let text = text.trim_start_matches(' ');
    let is_number =
        || text.parse::<f64>().is_ok() && text.ends_with(|c: char| c.is_ascii_digit() || c == '.');
    starts_formula(text.as_bytes()) && !is_number()
}

/// `text` without the guard that a CSV output puts before a formula.
pub fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(text)
}
