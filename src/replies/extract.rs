//! Finds the final answer in free text, in linear time.
//!
//! A grade may be a reward, so this never picks among alternatives, and never goes back to an earlier
//! answer when the last cannot be read.

use std::ops::Range;

use super::steps::item_of;
use super::turn::spoken;
use crate::base::Flaw;

const OPEN_TAG: &str = "<answer>";
const CLOSE_TAG: &str = "</answer>";
const BOXED: &str = "\\boxed{";
const LABEL: &str = "answer";

/// Words that may open the sentence of a label, as in "So my final answer:".
const LEADING_WORDS: [&str; 12] = [
    "so",
    "thus",
    "actually",
    "the",
    "my",
    "our",
    "final",
    "correct",
    "corrected",
    "revised",
    "updated",
    "new",
];

/// LaTeX that changes only how an answer looks.
const DECORATIONS: [&str; 15] = [
    "boxed",
    "text",
    "textbf",
    "textit",
    "texttt",
    "textrm",
    "mathrm",
    "mathbf",
    "mathit",
    "mathtt",
    "left",
    "right",
    "quad",
    "displaystyle",
    "big",
];

/// An answer that is marked as one.
struct Marked {
    /// With its marks.
    whole: Range<usize>,
    content: Range<usize>,
}

/// The last marked answer without its markup, or the whole text if none is marked.
pub fn extract(text: &str) -> Result<String, Flaw> {
    let text = &*spoken(text)?;
    let lower = text.to_ascii_lowercase();
    let Some(last) = last_marked(&lower)? else { return Ok(without_markup(text)) };
    let found = without_markup(&text[last.content.clone()]);

    let line_start = lower[..last.whole.start].rfind('\n').map_or(0, |end| end + 1);
    let before = &lower[line_start..last.whole.start];
    let differs = |other: &Marked| {
        without_markup(&before[other.content.clone()]) != found.to_ascii_lowercase()
    };
    // A label has no closing mark, and may lead up to the answer in words.
    let stands_beside = |other: &Marked| {
        other.content.end < other.whole.end
            && words(&before[other.whole.end..]).all(|word| word == "and")
    };
    let is_one_of_a_list = last_marked(before)
        .ok()
        .flatten()
        .is_some_and(|other| stands_beside(&other) && differs(&other));
    let earlier_word =
        words(&lower[..last.whole.start]).rfind(|word| !["final", "the"].contains(word));
    if is_one_of_a_list
        || earlier_word == Some("or")
        || words(&lower[last.whole.end..]).next() == Some("or")
    {
        return Err("the reply offers several answers".into());
    }
    Ok(found)
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    let is_word = |word: &&str| !word.is_empty() && !DECORATIONS.contains(word);
    text.split(|c: char| !c.is_alphanumeric()).filter(is_word)
}

/// `text` is in lower case.
fn last_marked(text: &str) -> Result<Option<Marked>, Flaw> {
    let tag = text.rfind(OPEN_TAG);
    let boxed = text.rfind(BOXED);
    let counts =
        |&(at, _): &(usize, &str)| tag.is_none() && boxed.is_none() || starts_sentence(&text[..at]);
    let mut labels = text.rmatch_indices(LABEL).filter(counts);
    let label = labels.find_map(|(at, _)| Some(at..after_label(text, at)?));
    let Some(start) = tag.max(boxed).max(label.as_ref().map(|label| label.start)) else {
        return Ok(None);
    };

    let (opening, content_length, closing) = match label {
        Some(label) if label.start == start => {
            (label.len(), Some(labelled_length(&text[label.end..])), 0)
        }
        _ if tag == Some(start) => {
            (OPEN_TAG.len(), text[start + OPEN_TAG.len()..].find(CLOSE_TAG), CLOSE_TAG.len())
        }
        _ => (BOXED.len(), braced_length(&text[start + BOXED.len()..]), 1),
    };
    let length = content_length.ok_or("the reply's last answer never closes")?;
    let content = start + opening..start + opening + length;
    Ok(Some(Marked { whole: start..content.end + closing, content }))
}

/// Whether a label after `before` announces an answer, and does not merely speak of one.
fn starts_sentence(before: &str) -> bool {
    let near = &before[before.floor_char_boundary(before.len().saturating_sub(80))..];
    let sentence = near.rsplit(['\n', '.', '!', '?', ',', ':', '>']).next().unwrap_or_default();
    words(sentence).all(|word| LEADING_WORDS.contains(&word))
}

/// The offset after the colon, if the word at `at` is a label such as `**Answer**:`.
fn after_label(text: &str, at: usize) -> Option<usize> {
    let rest = text[at + LABEL.len()..].trim_start_matches(['*', '_', '"', '}', ' ']);
    let rest = rest.strip_prefix([':', '：'])?;
    (!text[..at].ends_with(char::is_alphabetic)).then_some(text.len() - rest.len())
}

/// A label's answer is the first line with something on it, and any lines of numbers below that.
/// If that line starts a list, so are the list's other items.
fn labelled_length(text: &str) -> usize {
    let text = text.split(CLOSE_TAG).next().unwrap_or(text);
    let mut length = 0;
    let mut has_begun = false;
    let mut is_list = false;
    for line in text.split_inclusive('\n') {
        let is_numbers = !line.contains(char::is_alphabetic)
            && line.contains(|c: char| c.is_ascii_digit() || matches!(c, '·' | ']'));
        let is_item =
            item_of(line).is_some() || line.trim_start().starts_with("* ") || is_one_letter(line);
        if has_begun && !is_numbers && !(is_list && is_item) {
            break;
        }
        is_list |= !has_begun && is_item || line.trim_end().ends_with(':');
        has_begun |= !without_markup(line).is_empty();
        length += line.len();
    }
    length
}

fn is_one_letter(line: &str) -> bool {
    matches!(line.trim().as_bytes(), [b'a'..=b'z'])
}

/// The length of `text` up to the brace that closes one before it.
fn braced_length(text: &str) -> Option<usize> {
    let mut depth = 1usize;
    text.bytes().position(|byte| {
        depth = depth + usize::from(byte == b'{') - usize::from(byte == b'}');
        depth == 0
    })
}

/// Markdown and LaTeX become spaces, so that what they kept apart stays apart.
fn without_markup(mut text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    while let Some(at) = text.find(['*', '`', '$', '{', '}', '\\', '~']) {
        plain += &text[..at];
        let rest = &text[at..];
        let (length, replacement) = match rest.as_bytes() {
            [b'`', b'`', b'`', ..] => (3 + language_length(&rest[3..]), " "),
            [b'\\', b'\\', ..] => (2, "\n"),
            [b'\\', b'(' | b')' | b'[' | b']' | b'{' | b'}' | b',' | b';' | b'!' | b' ', ..] => {
                (2, " ")
            }
            [b'\\', ..] => {
                let name = &rest[1..][..letters_at_start(&rest[1..])];
                match name {
                    "to" | "rightarrow" => (1 + name.len(), "→"),
                    _ if DECORATIONS.contains(&name) => (1 + name.len(), " "),
                    _ => (1, "\\"),
                }
            }
            _ => (1, " "),
        };
        plain += replacement;
        text = &rest[length..];
    }
    plain += text;
    plain.trim().into()
}

/// The length of `json` in a fence that opens as ```` ```json ````.
fn language_length(after_fence: &str) -> usize {
    let length = letters_at_start(after_fence);
    if after_fence[length..].starts_with(['\n', '\r']) { length } else { 0 }
}

fn letters_at_start(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_alphabetic).count()
}
