//! Tells CSV that writes a quote as `\"` from CSV that doubles it.

pub const ESCAPE_ADVICE: &str = r#"if quotes are written \" as by Spark, give --escape '\'"#;

/// Whether the quotes of `text` make sense with backslashes as escapes, and not without.
pub fn needs_escape(text: &[u8], delimiter: u8) -> bool {
    memchr::memmem::find(text, b"\\\"").is_some()
        && !has_sound_quotes(text, delimiter, false)
        && has_sound_quotes(text, delimiter, true)
}

/// Whether each quote that closes a cell is at its end. The last cell may be cut short.
fn has_sound_quotes(text: &[u8], delimiter: u8, escapes: bool) -> bool {
    let ends_cell = |byte: u8| byte == delimiter || matches!(byte, b'\n' | b'\r');
    let mut is_quoted = false;
    let mut at = 0;
    while at < text.len() {
        let next = text.get(at + 1).copied();
        match text[at] {
            b'"' if !is_quoted => is_quoted = at == 0 || ends_cell(text[at - 1]),
            b'\\' if is_quoted && escapes => at += 1,
            b'"' if next == Some(b'"') => at += 1,
            b'"' if next.is_none_or(ends_cell) => is_quoted = false,
            b'"' => return false,
            _ => {}
        }
        at += 1;
    }
    true
}
