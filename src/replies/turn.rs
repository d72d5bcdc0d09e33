//! The part of a model's output that it says to the user: not its thinking, and not the question.

use std::borrow::Cow;

use crate::base::Flaw;

/// What opens thinking, and what closes it, in small letters.
const THINKING: [(&str, &str); 9] = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
    ("<reasoning>", "</reasoning>"),
    ("<seed:think>", "</seed:think>"),
    ("[think]", "[/think]"),
    ("◁think▷", "◁/think▷"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|channel|>analysis", "<|end|>"),
];

/// Tokens that stand between turns, or after the last.
const TURN_MARKS: [&str; 13] = [
    "<|im_end|>",
    "<|eot_id|>",
    "<|end|>",
    "<|return|>",
    "<|message|>",
    "<|endoftext|>",
    "<|end_of_text|>",
    "<｜end▁of▁sentence｜>",
    "<end_of_turn>",
    "<eos>",
    "<pad>",
    "</s>",
    "[/INST]",
];

/// The error says why nothing in `text` can count as a reply.
pub fn spoken(text: &str) -> Result<Cow<'_, str>, Flaw> {
    if is_messages(text) {
        return Err(
            "the reply is a list of messages or their parts; name the text of the last with \
                    --answer-field, such as FIELD.-1.content"
                .into(),
        );
    }
    let mut text = Cow::Borrowed(text);
    if text.contains(['<', '[', '◁']) {
        for marks in THINKING {
            if let Some(rest) = without_thinking(&text, marks)? {
                text = rest.into();
            }
        }
        text = last_turn(&text).to_owned().into();
    }
    Ok(text)
}

/// As JSON or as Python prints them.
fn is_messages(text: &str) -> bool {
    let text = text.trim_start();
    let is_list = text.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{'));
    let has_key =
        |key: &str| ['"', '\''].iter().any(|quote| text.contains(&format!("{quote}{key}{quote}:")));
    (is_list || text.starts_with('{')) && has_key("role") || is_list && has_key("type")
}

/// `None` if there is no thinking between these marks.
fn without_thinking(text: &str, (open, close): (&str, &str)) -> Result<Option<String>, Flaw> {
    let lower = text.to_ascii_lowercase();
    let is_only_a_turn_mark = !lower.contains(open) && TURN_MARKS.contains(&close);
    if is_only_a_turn_mark || !lower.contains(open) && !lower.contains(close) {
        return Ok(None);
    }
    let mut rest = String::new();
    let mut at = 0;
    for (end, _) in lower.match_indices(close) {
        match lower[at..end].find(open) {
            Some(start) => rest += &text[at..at + start],
            None if TURN_MARKS.contains(&close) => rest += &text[at..end + close.len()],
            // Many chat templates open the thinking themselves, so it has no mark in the reply.
            None => rest.clear(),
        }
        rest.push('\n');
        at = end + close.len();
    }
    if lower[at..].contains(open) {
        return Err("the reply ends while it is still thinking".into());
    }
    Ok(Some(rest + &text[at..]))
}

fn last_turn(mut text: &str) -> &str {
    while let Some(rest) = TURN_MARKS.iter().find_map(|mark| text.trim_end().strip_suffix(mark)) {
        text = rest;
    }
    let starts = TURN_MARKS.iter().filter_map(|mark| Some(text.rfind(mark)? + mark.len()));
    &text[starts.max().unwrap_or(0)..]
}
