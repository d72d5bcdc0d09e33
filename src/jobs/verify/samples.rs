//! Finds the replies in a record. Most records have one. A batch output has one for each choice,
//! and a `*` in `--answer-field` makes one of each value that it reaches.

use super::options::Verify;
use crate::notation::{Form, Value, json_value, parts_of};
use crate::puzzles::Grade;
use crate::read::{Record, same_name};
use crate::replies::Reply;
use crate::replies::provider::{CHOICE_LISTS, Choice, OUTCOME_FIELDS, REQUEST_ID_FIELDS, Response};

/// The field that a batch output is given beside its own.
pub const MODEL_FIELD: &str = "model";

/// A reply, or the grade of a record that cannot give one.
pub type Sample<'a> = Result<Reply<'a>, Grade>;

/// Where the replies are in each record.
#[derive(Clone)]
pub struct ReplyFields {
    /// The fields to read: the answer, the moves, the proof, and perhaps those of a batch output.
    pub names: Vec<String>,
    /// Where the first of them stands among a record's extras.
    pub first: usize,
    /// The replies are the provider's choices, as no field is named.
    pub is_batch: bool,
    /// The path to the samples within the answer's field, from its first `*` on.
    sample_path: Option<Vec<String>>,
    /// The part of a named path that picks one of the provider's choices, such as `0` or `*`.
    choice: String,
}

impl ReplyFields {
    pub fn new(job: &Verify, is_batch: bool) -> Self {
        let named = job.answer_field.as_ref().or(job.moves_field.as_ref());
        let path = Vec::from_iter(named.iter().flat_map(|name| name.split('.')));
        let is_among = |names: &[&str], part: &str| names.iter().any(|name| same_name(name, part));
        let mut names = job.fields();
        if is_batch || path.len() > 2 && is_among(&OUTCOME_FIELDS, path[0]) {
            names.extend(OUTCOME_FIELDS.into_iter().chain(REQUEST_ID_FIELDS).map(String::from));
        }
        let choice = path.array_windows().find(|[list, _]| is_among(&CHOICE_LISTS, list));
        let choice = choice.map_or("0", |[_, index]| index).into();
        Self {
            names,
            first: 0,
            is_batch,
            sample_path: job.sample_path().map(|(_, inner)| inner),
            choice,
        }
    }

    /// Whether a record may have several replies, which the column `sample` then numbers.
    pub fn has_samples(&self) -> bool {
        self.is_batch || self.sample_path.is_some()
    }

    /// `None` if the record is no batch output.
    pub fn response<'a>(&self, record: &Record<'a>) -> Option<Result<Response<'a>, Grade>> {
        let extra = |field| record.fields.extra(self.first + field);
        let [response, result, error, custom_id, key] =
            (self.names.len() > 3).then(|| [3, 4, 5, 6, 7].map(extra))?;
        Response::new([response, result, error]).filter(|_| !custom_id.is_null() || !key.is_null())
    }

    /// The reply of a record that has no samples.
    pub fn one<'a>(&self, record: &Record<'a>) -> Sample<'a> {
        self.check_is_whole(&self.choices(record)?, 0)?;
        Ok(self.reply(record, record.fields.extra(self.first)))
    }

    /// The samples of a record. It stops soon after there are `most`.
    pub fn all<'a>(&self, record: &Record<'a>, most: usize) -> Vec<Sample<'a>> {
        let choices = match self.choices(record) {
            Ok(choices) => choices,
            Err(failure) => return vec![Err(failure)],
        };
        let Some(path) = &self.sample_path else {
            let reply = |choice: Choice<'_>| {
                choice.check_is_whole()?;
                Ok(Reply { answer: Some(choice.text().into()), ..Reply::default() })
            };
            return choices.into_iter().take(most + 1).map(reply).collect();
        };
        let json = record.fields.extra(self.first).text();
        let mut samples = Vec::new();
        for (item, json) in items_of(json.as_bytes()).enumerate() {
            let Some(room) = most.checked_sub(samples.len()) else { break };
            let mut answers = Vec::new();
            values_at(json, &path[1..], room, &mut answers);
            let is_whole = self.check_is_whole(&choices, item);
            let reply = |answer| is_whole.clone().map(|()| self.reply(record, answer).into_owned());
            samples.extend(answers.into_iter().map(reply));
        }
        samples
    }

    /// The provider's choices, if the record has any.
    fn choices<'a>(&self, record: &Record<'a>) -> Result<Vec<Choice<'a>>, Grade> {
        if let Some(damage) = record.damage() {
            return Err(Grade::missing(damage));
        }
        match self.response(record) {
            Some(response) => Ok(response?.choices().collect()),
            None if self.is_batch => Err(Grade::missing(no_batch_output(record))),
            None => Ok(Vec::new()),
        }
    }

    /// Fails if the named path leads into a choice that was cut off. `item` is that of its first `*`.
    fn check_is_whole(&self, choices: &[Choice<'_>], item: usize) -> Result<(), Grade> {
        let choice = match self.choice.parse::<isize>() {
            Ok(index @ ..0) => choices.len().wrapping_add_signed(index),
            Ok(index) => index as usize,
            Err(_) => item,
        };
        choices.get(choice).map_or(Ok(()), |choice| choice.check_is_whole())
    }

    fn reply<'a>(&self, record: &Record<'a>, answer: Value<'a>) -> Reply<'a> {
        let [moves, proof] = [1, 2].map(|field| record.fields.extra(self.first + field));
        let [mut text, moves, proof] =
            [answer, moves, proof].map(|value| (!value.is_null()).then(|| value.prose()));
        // A null answer is a blank one, as pandas writes it.
        if (moves.is_some() || proof.is_some()) && answer.form != Form::Absent {
            text.get_or_insert_default();
        }
        Reply { answer: text, moves, proof }
    }
}

pub fn no_batch_output(record: &Record<'_>) -> String {
    format!(
        "{}: the record is no batch output, which has an id and a provider's response; \
         for other records, give --answer-field",
        record.at
    )
}

/// The items of a list or an object. Anything else has one empty item, so that its sample gets a row.
fn items_of(json: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut items = parts_of(json.trim_ascii_start()).map(|part| part.text);
    [items.next().unwrap_or(b"null")].into_iter().chain(items)
}

/// Adds the values at `path` inside `json`, until there are over `most`. Where the path leads
/// nowhere, the value is null, so that every sample keeps its number.
fn values_at<'a>(json: &'a [u8], path: &[String], most: usize, values: &mut Vec<Value<'a>>) {
    let Some((wanted, rest)) = path.split_first() else { return values.push(json_value(json)) };
    if wanted == "*" {
        for item in items_of(json).take((most + 1).saturating_sub(values.len())) {
            values_at(item, rest, most, values);
        }
        return;
    }
    let (mut parts, is_list) = (parts_of(json), json.starts_with(b"["));
    let part = match wanted.parse::<isize>() {
        Ok(index @ ..0) if is_list => parts.nth(parts.clone().count().wrapping_add_signed(index)),
        Ok(index) if is_list => parts.nth(index as usize),
        _ => parts.find(|part| same_name(&part.name(), wanted)),
    };
    values_at(part.map_or(b"null", |part| part.text), rest, most, values);
}
