//! What both readers and writers must know of JSON's text.

/// The bytes outside strings, with their offsets.
pub fn outside_strings(text: &[u8]) -> impl Iterator<Item = (usize, u8)> {
    let mut in_string = false;
    let mut escaped = false;
    text.iter().copied().enumerate().filter(move |&(_, byte)| {
        let was_in_string = in_string;
        in_string ^= byte == b'"' && !escaped;
        escaped = was_in_string && !escaped && byte == b'\\';
        !was_in_string && !in_string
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
    for (at, byte) in outside_strings(json) {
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
