//! Small helpers for the text of messages.

use std::path::PathBuf;

/// The start of a user's text, short enough for a message.
pub fn excerpt(text: &[u8]) -> String {
    const CHARACTERS: usize = 40;
    let text = String::from_utf8_lossy(&text[..text.len().min(4 * CHARACTERS + 4)]);
    match text.char_indices().nth(CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into_owned(),
    }
}

/// Up to 20 names, joined for a message.
pub fn listed<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 20;
    let mut names = names.into_iter();
    let shown: Vec<_> =
        names.by_ref().take(SHOWN).map(|n| excerpt(n.as_ref().as_bytes())).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// [`listed`] for the last parts of some paths.
pub fn listed_files(paths: &[PathBuf]) -> String {
    listed(paths.iter().map(|path| path.file_name().unwrap_or_default().to_string_lossy()))
}

/// `a`, `a or b`, `a, b or c`.
pub fn joined(words: &[&str], conjunction: &str) -> String {
    match words {
        [front @ .., last] if !front.is_empty() => {
            format!("{} {conjunction} {last}", front.join(", "))
        }
        _ => words.concat(),
    }
}

/// What is wrong with a board or a step, in a user's words.
pub type Flaw = String;

/// `1 press`, `2 presses`.
pub fn counted(count: impl TryInto<u64>, one: &str, many: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{count} {}", if count == 1 { one } else { many })
}

/// A whole number as people and tools write it: `3`, ` 3 `, `3.0` or `3.000e+00`.
pub fn whole_number(text: &str) -> Option<i64> {
    if let &[digit @ b'0'..=b'9'] = text.as_bytes() {
        return Some((digit - b'0').into());
    }
    let text = text.trim();
    text.parse().ok().or_else(|| {
        let number: f64 = text.parse().ok()?;
        // A double would round away a sixteenth digit, or a power that is too small.
        let digits =
            text.split(['e', 'E']).next()?.trim_matches(['+', '-', '0', '.']).replace('.', "");
        let is_exact = digits.len() <= 15 && digits.is_empty() == (number == 0.0);
        (is_exact && number.fract() == 0.0 && number.abs() < 1e15).then_some(number as i64)
    })
}

/// `text` with everything that could steer a terminal spelled out as an escape.
pub fn printable(text: &str) -> String {
    printable_but_for(text, &[])
}

/// [`printable`] for a text whose lines and tabs are to stay.
pub fn printable_lines(text: &str) -> String {
    printable_but_for(text, &['\n', '\t'])
}

fn printable_but_for(text: &str, allowed: &[char]) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        // The two ranges reverse the direction of the text that follows.
        if character.is_control() && !allowed.contains(&character)
            || matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
        {
            shown.extend(character.escape_default())
        } else {
            shown.push(character)
        }
    }
    shown
}
