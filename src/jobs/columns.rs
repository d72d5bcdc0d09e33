//! The output columns that come from the input: the id, and the kept fields.

use std::collections::HashMap;

use fearless_simd::Simd;
use serde::Serialize;

use super::feed::Feed;
use super::output::Rows;
use super::scan::Location;
use crate::Error;
use crate::formats::writer::Row;
use crate::formats::{Dialect, Fields, Record, Value, listed, same_name};

/// The input fields to copy to the output, after its own columns.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Keep {
    /// These fields. Dots reach into nested JSON.
    pub fields: Vec<String>,
    /// Every top-level field that the start of some input has, before those.
    pub all: bool,
}

#[derive(Clone, Serialize)]
struct Kept {
    name: String,
    /// Whether its values are written as strings in JSONL, whatever they were.
    as_text: bool,
}

/// One input field, as all inputs together show it.
#[derive(Default)]
struct Seen {
    name: String,
    is_top_level: bool,
    in_csv: bool,
    has_strings: bool,
    has_others: bool,
}

#[derive(Default)]
struct Survey {
    first_is_csv: Option<bool>,
    has_text_ids: bool,
    fields: Vec<Seen>,
    /// Indices into `fields`, by name in lower case.
    places: HashMap<String, usize>,
    may_have_more: bool,
}

impl Survey {
    fn add(&mut self, dialect: &Dialect) {
        self.first_is_csv.get_or_insert(dialect.is_table);
        self.has_text_ids |= dialect.has_text_ids;
        self.may_have_more |= !dialect.fields_are_complete;
        let mut in_this_file = std::collections::HashSet::new();
        for field in &dialect.fields {
            // Names that differ in case are one field, unless one file has both.
            let mut key = field.name.trim().to_lowercase();
            if !in_this_file.insert(key.clone()) {
                key = format!("\0{}", field.name);
            }
            let place = *self.places.entry(key).or_insert(self.fields.len());
            if place == self.fields.len() {
                self.fields.push(Seen { name: field.name.clone(), ..Seen::default() });
            }
            let seen = &mut self.fields[place];
            seen.is_top_level |= !field.is_nested;
            seen.in_csv |= !dialect.is_json();
            seen.has_strings |= field.has_strings;
            seen.has_others |= field.has_others;
        }
    }

    fn kept(&self, keep: &Keep) -> Result<Vec<Kept>, Error> {
        let kept_of = |seen: &Seen| Kept {
            name: seen.name.clone(),
            as_text: seen.in_csv || seen.has_strings && !seen.has_others,
        };
        let mut kept: Vec<_> =
            self.fields.iter().filter(|seen| keep.all && seen.is_top_level).map(kept_of).collect();
        for name in &keep.fields {
            let exact = self.fields.iter().find(|seen| seen.name == *name);
            let column = match exact
                .or_else(|| self.fields.iter().find(|seen| same_name(&seen.name, name)))
            {
                Some(seen) => kept_of(seen),
                None if self.may_have_more || self.fields.is_empty() => {
                    Kept { name: name.clone(), as_text: false }
                }
                None => {
                    let fields = listed(self.fields.iter().map(|seen| &seen.name));
                    return Err(Error::Options(format!(
                        "cannot keep {name}: no input has that field (the fields are: {fields})"
                    )));
                }
            };
            if kept.iter().all(|known| known.name != column.name) {
                kept.push(column);
            }
        }
        Ok(kept)
    }
}

/// Settled before the first row, because every row must have the same fields and types.
#[derive(Serialize)]
pub struct InputColumns {
    pub first_is_csv: bool,
    has_text_ids: bool,
    kept: Vec<Kept>,
}

impl InputColumns {
    /// Surveys the feed's sources, and makes the kept fields its first extras.
    pub fn plan(feed: Feed, keep: &Keep) -> Result<(Feed, Self), Error> {
        let (mut feed, survey) = feed.survey(Survey::default(), Survey::add)?;
        let kept = survey.kept(keep)?;
        feed.extras = kept.iter().map(|kept| kept.name.clone()).collect();
        feed.watches_fields = keep.all && survey.may_have_more;
        let first_is_csv = survey.first_is_csv.unwrap_or(false);
        Ok((feed, Self { first_is_csv, has_text_ids: survey.has_text_ids, kept }))
    }

    /// `own` followed by the kept fields, which get the prefix `input_` where a name is taken.
    pub fn names(&self, own: &[&str]) -> Vec<String> {
        let mut names: Vec<String> = own.iter().map(|&name| name.into()).collect();
        for Kept { name, .. } in &self.kept {
            let mut free = name.clone();
            if own.iter().any(|own| same_name(own, name)) {
                while names
                    .iter()
                    .chain(self.kept.iter().map(|kept| &kept.name))
                    .any(|taken| same_name(taken, &free))
                {
                    free = format!("input_{free}");
                }
            }
            names.push(free);
        }
        names
    }

    /// [`InputColumns::write_id`], with a short cut for the usual id.
    #[inline(always)]
    pub fn write_id_inline<S: Simd>(
        &self,
        simd: S,
        row: &mut Row<'_>,
        fields: Fields<'_>,
        number: u64,
    ) {
        let id = fields.id();
        if !fields
            .id_window()
            .is_some_and(|window| row.try_short_value(simd, id, window, self.has_text_ids))
        {
            self.write_id(row, id, number);
        }
    }

    /// A record with no id goes by its `number`.
    #[inline(never)]
    pub fn write_id(&self, row: &mut Row<'_>, id: Value<'_>, number: u64) {
        match (id.is_null(), self.has_text_ids) {
            (true, true) => row.text(itoa::Buffer::new().format(number)),
            (true, false) => row.number(number),
            (false, as_text) => row.value(id, as_text),
        }
    }

    #[inline(always)]
    pub fn write_kept(&self, row: &mut Row<'_>, fields: Fields<'_>) {
        for (extra, kept) in self.kept.iter().enumerate() {
            row.value(fields.extra(extra), kept.as_text);
        }
    }

    #[inline(always)]
    pub fn has_surprising_id(&self, fields: Fields<'_>) -> bool {
        !self.has_text_ids && fields.id().is_string()
    }

    /// Warns of what the start of the input did not foretell.
    #[inline(always)]
    pub fn note_surprises(&self, record: &Record<'_>, at: Location<'_>, rows: &mut Rows) {
        if let Some(name) = record.new_field {
            rows.note(name, || {
                format!("{at}: the field {name} first appears too late for --keep-all; add --keep {name} to keep it")
            });
        }
        if self.has_surprising_id(record.fields) {
            rows.note("\0id", || {
                format!(
                    "{at}: this id is text, though the first ids were numbers; the output has both"
                )
            });
        }
    }
}
