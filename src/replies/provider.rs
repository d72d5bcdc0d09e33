//! Reads one record of a provider's batch output. The providers nest the same things differently:
//!
//! | provider | the body | a choice | its text | its mark if cut off |
//! | --- | --- | --- | --- | --- |
//! | OpenAI's chat, vLLM | `response.body` | `choices.*` | `message.content` | `finish_reason` |
//! | OpenAI's Responses | `response.body` | the body | `output.*.content.*.text` | `status` |
//! | Anthropic | `result.message` | the body | `content.*.text` | `stop_reason` |
//! | Gemini | `response` | `candidates.*` | `content.parts.*.text` | `finishReason` |

use crate::base::excerpt;
use crate::notation::{Form, Value, json_value, parts_of};
use crate::puzzles::{Cause, Grade};

/// The fields of a record that hold the outcome of its request.
pub const OUTCOME_FIELDS: [&str; 3] = ["response", "result", "error"];
/// The fields that hold the request's id.
pub const REQUEST_ID_FIELDS: [&str; 2] = ["custom_id", "key"];
/// The fields of a body that list its choices.
pub const CHOICE_LISTS: [&str; 2] = ["choices", "candidates"];

const END_FIELDS: [&str; 4] = ["finish_reason", "finishReason", "stop_reason", "status"];
/// The ends of a reply that was stopped by a limit or a filter, and not by the model.
const EARLY_ENDS: [&str; 7] = [
    "length",
    "max_tokens",
    "incomplete",
    "model_context_window_exceeded",
    "content_filter",
    "safety",
    "abort",
];
/// The fields that lead from a choice towards its text. The first that is there is followed.
const TEXT_FIELDS: [&str; 5] = ["output", "message", "content", "parts", "text"];

/// What a provider has sent back for one request.
#[derive(Clone, Copy)]
pub struct Response<'a> {
    body: &'a [u8],
}

/// One of the replies to a request.
#[derive(Clone, Copy)]
pub struct Choice<'a>(&'a [u8]);

impl<'a> Response<'a> {
    /// Takes the values of the [`OUTCOME_FIELDS`]. Returns `None` for a record that is no batch
    /// output, and the grade of a request that failed.
    pub fn new([response, result, error]: [Value<'a>; 3]) -> Option<Result<Self, Grade>> {
        let wrapper = if response.is_null() { result } else { response };
        let is_object = wrapper.form == Form::Json && wrapper.bytes.starts_with(b"{");
        if !is_object
            && (!wrapper.is_null()
                || [response, result, error].iter().all(|value| value.form == Form::Absent))
        {
            return None;
        }
        let body = member(wrapper.bytes, &["body", "message"]).unwrap_or(wrapper.bytes);
        let error = member(body, &["error"]).map_or(error, json_value);
        let status = member(wrapper.bytes, &["status_code", "type"]).map(json_value);
        let failure = match status.unwrap_or_default() {
            _ if !error.is_null() && !error.bytes.is_empty() => {
                member(error.bytes, &["message"]).map_or(error, json_value)
            }
            _ if !is_object => Value::of_text("there is no response"),
            status if matches!(status.bytes, b"" | b"200" | b"succeeded") => {
                return Some(Ok(Self { body }));
            }
            status => status,
        };
        let reason = format!("the request failed: {}", excerpt(failure.text().as_bytes()));
        Some(Err(Grade::failed(Cause::RequestFailed, reason)))
    }

    pub fn model(self) -> Option<Value<'a>> {
        member(self.body, &["model", "modelVersion", "model_version"]).map(json_value)
    }

    /// There is always one at least, so that every request has a row.
    pub fn choices(self) -> impl Iterator<Item = Choice<'a>> {
        let list = member(self.body, &CHOICE_LISTS).unwrap_or_default();
        let mut choices = parts_of(list).map(|choice| Choice(choice.text));
        [choices.next().unwrap_or(Choice(self.body))].into_iter().chain(choices)
    }
}

impl Choice<'_> {
    /// The error is the grade of a reply that the provider marks as cut off.
    pub fn check_is_whole(self) -> Result<(), Grade> {
        let ends =
            parts_of(self.0).filter(|part| END_FIELDS.iter().any(|name| part.is_named(name)));
        let mut ends = ends.map(|part| part.value().text().to_ascii_lowercase());
        match ends.find(|end| EARLY_ENDS.contains(&&**end)) {
            Some(end) => {
                Err(Grade::failed(Cause::CutOff, format!("the reply was cut off ({end})")))
            }
            None => Ok(()),
        }
    }

    /// The text parts joined, without the thinking.
    pub fn text(self) -> String {
        let mut text = String::new();
        // The deepest text is a string in a part, in a list, in a message, in a list, in the body.
        append_text(self.0, 6, &mut text);
        text
    }
}

fn append_text(json: &[u8], depth: u8, text: &mut String) {
    match json.first() {
        _ if depth == 0 => {}
        Some(b'"') => *text += &json_value(json).prose(),
        Some(b'[') => parts_of(json).for_each(|item| append_text(item.text, depth - 1, text)),
        _ if is_said(json) => {
            append_text(member(json, &TEXT_FIELDS).unwrap_or_default(), depth - 1, text)
        }
        _ => {}
    }
}

/// Whether a part of a reply is for the user, and not thinking or the call of a tool.
fn is_said(part: &[u8]) -> bool {
    let is_text = |kind| matches!(json_value(kind).bytes, b"message" | b"text" | b"output_text");
    member(part, &["type"]).is_none_or(is_text) && member(part, &["thought"]) != Some(b"true")
}

/// The value under the first of `names` that an object has, unless it is null.
fn member<'a>(object: &'a [u8], names: &[&str]) -> Option<&'a [u8]> {
    let given = parts_of(object).filter(|part| part.text != b"null");
    let ranked = given
        .filter_map(|part| Some((names.iter().position(|name| part.is_named(name))?, part.text)));
    ranked.min_by_key(|&(rank, _)| rank).map(|(_, value)| value)
}
