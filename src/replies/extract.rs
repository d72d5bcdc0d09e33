//! Finds the final answer in free text, in linear time.
//!
//! A grade may be a reward, so this never picks among alternatives, and never goes back to an earlier
//! answer when the last cannot be read.

use std::ops::Range;

use memchr::memmem;

use super::steps::item_of;
use crate::base::Flaw;

const OPEN_TAG: &str = "<answer>";
const CLOSE_TAG: &str = "</answer>";
const BOXED: &str = "\\boxed{";
const LABEL: &str = "answer";

/// How many labels, and how many counts, are passed over in search of an earlier answer. Each
/// costs a pass over the text, so a limit keeps the time linear.
const MOST_PASSED: usize = 8;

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

/// What a text says, if it can be read on the board at hand.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    /// A count of presses, or an order of tiles.
    Count,
    Moves,
    Impossible,
}

/// Reads a text without markup.
pub type Classify<'a> = &'a dyn Fn(&str) -> Option<Content>;

/// The last marked answer without its markup, or the whole text if none is marked. If that is a
/// count, the moves that it comes after are returned with it.
pub fn extract(text: &str, classify: Classify<'_>) -> Result<(String, Option<String>), Flaw> {
    let Some(mut marked) = last_marked(text, classify)? else {
        return Ok((without_markup(text), None));
    };
    let answer = sole_answer(text, &marked, classify)?;
    for _ in 0..MOST_PASSED {
        let before = &text[..marked.whole.start];
        let Ok(Some(earlier)) = last_marked(before, classify) else { break };
        if classify(&marked.plain(text)) != Some(Content::Count) {
            break;
        }
        if classify(&earlier.plain(text)) == Some(Content::Moves) {
            return Ok((answer, Some(sole_answer(before, &earlier, classify)?)));
        }
        marked = earlier;
    }
    Ok((answer, None))
}

/// The content of `marked`, unless it is one of several that the text offers side by side.
fn sole_answer(text: &str, marked: &Marked, classify: Classify<'_>) -> Result<String, Flaw> {
    let answer = marked.plain(text);
    let (before, after) = (&text[..marked.whole.start], &text[marked.whole.end..]);
    let line = &before[before.rfind('\n').map_or(0, |end| end + 1)..];
    // A label has no closing mark, and may lead up to the answer in words.
    let stands_beside = |other: &Marked| {
        other.content.end < other.whole.end
            && words(&line[other.whole.end..]).all(|word| word == "and")
    };
    // Moves and their count are one answer.
    let competes = |other: &str| match [other, &answer].map(classify) {
        [Some(Content::Moves), Some(Content::Count)] => false,
        _ => !other.eq_ignore_ascii_case(&answer),
    };
    let neighbour = last_marked(line, classify).ok().flatten().filter(stands_beside);
    let around = [words(before).rfind(|word| !is_label_word(word)), words(after).next()];
    if neighbour.is_some_and(|other| competes(&other.plain(line)))
        || around.into_iter().flatten().any(|word| word.eq_ignore_ascii_case("or"))
    {
        return Err("the reply offers several answers".into());
    }
    Ok(answer)
}

impl Marked {
    fn plain(&self, text: &str) -> String {
        without_markup(&text[self.content.clone()])
    }
}

/// Whether `word` belongs to the label that it stands before, as in "The final answer:".
fn is_label_word(word: &str) -> bool {
    word.eq_ignore_ascii_case("the") || word.eq_ignore_ascii_case("final")
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    let is_word = |word: &&str| !word.is_empty() && !DECORATIONS.contains(word);
    text.split(|c: char| !c.is_alphanumeric()).filter(is_word)
}

fn last_marked(written: &str, classify: Classify<'_>) -> Result<Option<Marked>, Flaw> {
    let text = &*written.to_ascii_lowercase();
    let last = |mark: &str| memmem::rfind(text.as_bytes(), mark.as_bytes());
    let (tag, boxed) = (last(OPEN_TAG), last(BOXED));
    // In mid-sentence, "answer:" may merely speak of an answer. It is a label if one follows.
    let is_label = |label: &Range<usize>| {
        let content =
            || without_markup(&written[label.end..][..labelled_length(&text[label.end..])]);
        starts_sentence(&text[..label.start]) || starts_with_answer(&content(), classify)
    };
    let mut labels = memmem::rfind_iter(text.as_bytes(), LABEL)
        .take_while(|&at| Some(at) > tag.max(boxed))
        .filter_map(|at| Some(at..after_label(text, at)?));
    let label = labels.by_ref().take(MOST_PASSED).find(is_label).or_else(|| labels.next());
    let Some(start) = label.as_ref().map(|label| label.start).or(tag.max(boxed)) else {
        return Ok(None);
    };

    let (opening, content_length, closing) = match label {
        Some(label) => (label.len(), Some(labelled_length(&text[label.end..])), 0),
        _ if tag == Some(start) => {
            (OPEN_TAG.len(), text[start + OPEN_TAG.len()..].find(CLOSE_TAG), CLOSE_TAG.len())
        }
        _ => (BOXED.len(), braced_length(&text[start + BOXED.len()..]), 1),
    };
    let length = content_length.ok_or("the reply's last answer never closes")?;
    let content = start + opening..start + opening + length;
    Ok(Some(Marked { whole: start..content.end + closing, content }))
}

/// Whether `text` or its first clause is an answer.
fn starts_with_answer(text: &str, classify: Classify<'_>) -> bool {
    [" or ", ". ", ", "].iter().any(|end| text.split(end).next().and_then(classify).is_some())
}

/// Whether a label after `before` opens a sentence or a clause.
fn starts_sentence(before: &str) -> bool {
    let near = &before[before.floor_char_boundary(before.len().saturating_sub(80))..];
    let sentence = near.rsplit(['\n', '.', '!', '?', ',', ':', '>']).next().unwrap_or_default();
    words(sentence).all(is_label_word)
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
    // A single underscore may be part of a tile's name.
    plain.replace("__", " ").trim().trim_matches('_').into()
}

/// The length of `json` in a fence that opens as ```` ```json ````.
fn language_length(after_fence: &str) -> usize {
    let length = letters_at_start(after_fence);
    if after_fence[length..].starts_with(['\n', '\r']) { length } else { 0 }
}

fn letters_at_start(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_alphabetic).count()
}
