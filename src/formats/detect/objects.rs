//! The fields of a JSON file.

use std::collections::HashMap;

use super::evidence::{Tally, choose};
use super::{Detected, Dialect, Field, Sample, Syntax};
use crate::formats::cut::{Framing, Span};
use crate::formats::json::{self, Member};
use crate::formats::schema::{MAX_FIELDS, same_name};
use crate::formats::value::{Place, Value};
use crate::puzzles::Flaw;

/// Records read for their fields, unless the file is small enough to be read whole.
const SAMPLED_RECORDS: usize = 256;

pub fn detect(sample: &Sample<'_>, framing: Framing) -> Detected {
    let (spans, lost) = sample.cut(framing);
    if lost.is_none() && sample.is_too_short(&spans) {
        return Detected::NeedsMore;
    }
    let mut dialect = Dialect::new(framing, Syntax::Json { bare: false }, sample);
    let wanted = sample.wanted_names();
    let has_wanted = |dialect: &Dialect| wanted.iter().any(|name| dialect.field(name).is_some());
    let first = if sample.is_whole { spans.len() } else { spans.len().min(SAMPLED_RECORDS) };
    let mut sound_records = list_fields(sample, &spans[..first], &mut dialect);
    if !has_wanted(&dialect) {
        sound_records += list_fields(sample, &spans[first..], &mut dialect);
    }
    dialect.fields_are_complete = sample.is_whole;

    if dialect.fields.is_empty() {
        dialect.syntax = Syntax::Json { bare: sample.may_infer() };
    } else if !has_wanted(&dialect) && sound_records > 0 {
        match infer_board(sample, &spans[..first], &dialect.fields) {
            Ok(Some(name)) => {
                dialect.notes.push(format!("reading boards from the field {name}"));
                dialect.board_names.push(name);
            }
            Ok(None) => return Detected::Refused(sample.nothing_found(&dialect.field_list())),
            Err(cause) => return Detected::Refused(cause),
        }
    }
    Detected::Dialect(Box::new(dialect))
}

/// Calls `visit` with each member of each record, and returns how many records were sound.
fn each_member(
    sample: &Sample<'_>,
    spans: &[Span],
    mut visit: impl FnMut(&Member, Value<'_>),
) -> usize {
    let mut members = Vec::new();
    let is_sound = |span: &&Span| {
        let record = &sample.text()[span.range()];
        let split = json::split(record, &|_| true, &mut members);
        members.iter().for_each(|member| {
            visit(member, Place::of_json(record, member.range.clone()).value(record))
        });
        split.is_ok()
    };
    spans.iter().filter(is_sound).count()
}

fn list_fields(sample: &Sample<'_>, spans: &[Span], dialect: &mut Dialect) -> usize {
    let Dialect { fields, id_name, has_text_ids, .. } = dialect;
    let mut places: HashMap<String, usize> =
        fields.iter().map(|field| field.name.clone()).zip(0..).collect();
    each_member(sample, spans, |member, value| {
        if !places.contains_key(&member.name) && fields.len() < MAX_FIELDS {
            places.insert(member.name.clone(), fields.len());
            fields.push(Field {
                name: member.name.clone(),
                is_nested: member.is_nested,
                has_strings: false,
                has_others: false,
            });
        }
        if let Some(&place) = places.get(&member.name).filter(|_| !value.is_null()) {
            fields[place].has_strings |= value.is_string();
            fields[place].has_others |= !value.is_string();
            *has_text_ids |= !value.is_number() && same_name(&member.name, id_name);
        }
    })
}

fn infer_board(
    sample: &Sample<'_>,
    spans: &[Span],
    fields: &[Field],
) -> Result<Option<String>, Flaw> {
    if !sample.may_infer() {
        return Ok(None);
    }
    let mut tallies: Vec<_> = fields.iter().map(|field| (&*field.name, Tally::default())).collect();
    let places: HashMap<&str, usize> = fields.iter().map(|field| &*field.name).zip(0..).collect();
    each_member(sample, spans, |member, value| {
        if let Some(&place) = places.get(&*member.name) {
            tallies[place].1.add(value, sample.options);
        }
    });
    Ok(choose(&tallies, sample.options)?.map(|field| fields[field].name.clone()))
}
