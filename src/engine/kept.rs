//! The output columns that come from the input: the id, and the kept fields.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use fearless_simd::Simd;
use serde::Serialize;

use super::batches::Batches;
use super::output::Rows;
use super::records::Location;
use crate::error::Error;
use crate::notation::value::{Form, Value};
use crate::read::dialect::Dialect;
use crate::read::fields::Fields;
use crate::read::names::{folded, same_name};
use crate::read::reader::Record;
use crate::words::listed;
use crate::write::rows::Row;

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
    /// Whether its first values are all strings. Checkpoints hash it under the other name.
    #[serde(rename = "as_text")]
    is_among_strings: bool,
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
    /// Indices into `fields`, by exact name, and by folded name for the first of each.
    exact: HashMap<String, usize>,
    folded: HashMap<String, usize>,
    may_have_more: bool,
}

impl Survey {
    fn add(&mut self, dialect: &Dialect) {
        self.first_is_csv.get_or_insert(dialect.is_table);
        self.has_text_ids |= dialect.has_text_ids;
        self.may_have_more |= !dialect.fields_are_complete;
        let mut taken: HashSet<usize> =
            dialect.field_names().filter_map(|name| self.exact.get(name).copied()).collect();
        for field in &dialect.fields {
            // Names that differ in case are one field, unless one file has both.
            let alike = self.folded.get(&folded(&field.name));
            let place = match (self.exact.get(&field.name), alike) {
                (Some(&place), _) => place,
                (None, Some(&place)) if !taken.contains(&place) => place,
                _ => self.fields.len(),
            };
            taken.insert(place);
            if place == self.fields.len() {
                self.exact.insert(field.name.clone(), place);
                self.folded.entry(folded(&field.name)).or_insert(place);
                self.fields.push(Seen { name: field.name.clone(), ..Seen::default() });
            }
            let seen = &mut self.fields[place];
            seen.is_top_level |= field.is_top_level;
            seen.in_csv |= !dialect.is_json();
            seen.has_strings |= field.has_strings;
            seen.has_others |= field.has_others;
        }
    }

    fn kept(&self, keep: &Keep) -> Result<Vec<Kept>, Error> {
        let kept_of = |seen: &Seen| Kept {
            name: seen.name.clone(),
            is_among_strings: seen.in_csv || seen.has_strings && !seen.has_others,
        };
        let mut kept: Vec<_> =
            self.fields.iter().filter(|seen| keep.all && seen.is_top_level).map(kept_of).collect();
        let mut names: HashSet<_> = kept.iter().map(|kept| kept.name.clone()).collect();
        for name in &keep.fields {
            // Beside --keep-all, a name in another letter case is a key that comes late.
            let is_late = keep.all && self.may_have_more;
            let alike = self.folded.get(&folded(name)).filter(|_| !is_late);
            let column = match self.exact.get(name).or(alike) {
                Some(&place) => kept_of(&self.fields[place]),
                None if self.may_have_more || self.fields.is_empty() => {
                    Kept { name: name.clone(), is_among_strings: false }
                }
                None => return Err(no_such_field(name, &self.field_list())),
            };
            if names.insert(column.name.clone()) {
                kept.push(column);
            }
        }
        Ok(kept)
    }

    fn field_list(&self) -> String {
        listed(self.fields.iter().map(|seen| &seen.name))
    }
}

fn no_such_field(name: &str, fields: &str) -> Error {
    Error::Options(format!(
        "cannot keep {name}: no input has that field (the fields are: {fields})"
    ))
}

/// The kept fields that the start of no input has. Clones share what has been found since.
#[derive(Clone, Default)]
pub struct Awaited {
    /// Each one's name and place among the kept fields, and whether a record has had it.
    fields: Arc<[(String, usize, AtomicBool)]>,
    others: String,
}

impl Awaited {
    /// Those that no record has had so far.
    pub fn names(&self) -> Vec<String> {
        let unfound = self.fields.iter().filter(|(.., found)| !found.load(Ordering::Relaxed));
        unfound.map(|(name, ..)| name.clone()).collect()
    }

    /// Takes over from an earlier run, which had found all but `names`.
    pub fn resume(&self, names: &[String]) {
        for (name, _, found) in &*self.fields {
            found.store(!names.contains(name), Ordering::Relaxed);
        }
    }

    /// To be called when all the input has been read.
    pub fn check(&self, records: u64) -> Result<(), Error> {
        match self.names().first() {
            Some(name) if records > 0 => Err(no_such_field(name, &self.others)),
            _ => Ok(()),
        }
    }

    #[inline(always)]
    fn look_in(&self, fields: Fields<'_>) {
        for (_, place, found) in &*self.fields {
            if !found.load(Ordering::Relaxed) && fields.extra(*place).form != Form::Absent {
                found.store(true, Ordering::Relaxed);
            }
        }
    }
}

/// Settled before the first row, because every row must have the same fields and types.
#[derive(Serialize)]
pub struct InputColumns {
    pub first_is_csv: bool,
    has_text_ids: bool,
    kept: Vec<Kept>,
    #[serde(skip)]
    pub awaited: Awaited,
}

impl InputColumns {
    /// Surveys the sources, and makes the kept fields their first extras.
    pub fn plan(batches: Batches, keep: &Keep) -> Result<(Batches, Self), Error> {
        let (mut batches, survey) = batches.survey(Survey::default(), Survey::add)?;
        let kept = survey.kept(keep)?;
        batches.extras.kept = kept.iter().map(|kept| kept.name.clone()).collect();
        batches.extras.keeps_all = keep.all && survey.may_have_more;
        // One piece of a larger file cannot tell what the other pieces hold.
        let is_awaited = |name| !survey.exact.contains_key(name) && !batches.is_piece();
        let awaited = batches.extras.kept.iter().zip(0..).filter(|(name, _)| is_awaited(*name));
        let awaited = Awaited {
            fields: awaited.map(|(name, place)| (name.clone(), place, false.into())).collect(),
            others: survey.field_list(),
        };
        let first_is_csv = survey.first_is_csv.unwrap_or(false);
        Ok((batches, Self { first_is_csv, has_text_ids: survey.has_text_ids, kept, awaited }))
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
            row.kept(fields.extra(extra), kept.is_among_strings);
        }
    }

    #[inline(always)]
    pub fn has_surprising_id(&self, fields: Fields<'_>) -> bool {
        !self.has_text_ids && fields.id().is_string()
    }

    /// Warns of what the start of the input did not foretell.
    #[inline(always)]
    pub fn note_surprises(&self, record: &Record<'_>, at: Location<'_>, rows: &mut Rows) {
        self.awaited.look_in(record.fields);
        if record.is_header {
            rows.note("second header", || {
                format!("{at}: a second header; the rows below it are read by the first one")
            });
        }
        if let Some(name) = record.new_field {
            rows.note(&format!("late field {name}"), || {
                format!("{at}: the field {name} first appears too late for --keep-all; add --keep {name} to keep it")
            });
        }
        if self.has_surprising_id(record.fields) {
            rows.note("text id", || {
                format!(
                    "{at}: this id is text, though the first ids were numbers; the output has both"
                )
            });
        }
    }
}
