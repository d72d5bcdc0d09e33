//! The output columns that come from the inputs: the id, and the kept fields.
//!
//! A [`Survey`] of every input's head finds their names and types before the first row is written.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use fearless_simd::Simd;
use serde::{Deserialize, Serialize};

use super::batches::Batches;
use super::delivery::BatchOutput;
use crate::base::{Failure, listed};
use crate::notation::{ColumnType, Form, PlainType, Value};
use crate::read::{Dialect, Fields, ReadRequest, Record, Series, folded, same_name};
use crate::write::{Format, Row, TableColumn};

/// The kept fields that the start of no input has. Clones share what has been found since.
#[derive(Clone, Default)]
pub struct UnseenKeptFields {
    fields: Arc<[UnseenKeptField]>,
    /// The fields that the inputs do have, for a message.
    pub others: String,
}

struct UnseenKeptField {
    name: String,
    /// Among the kept fields.
    place: usize,
    is_found: AtomicBool,
}

impl UnseenKeptFields {
    /// The kept fields that no record has had so far.
    pub fn names(&self) -> Vec<String> {
        let unfound = self.fields.iter().filter(|field| !field.is_found.load(Ordering::Relaxed));
        unfound.map(|field| field.name.clone()).collect()
    }

    /// To be called when all the input has been read.
    pub fn check(&self, records: u64) -> Result<(), Failure> {
        match self.names().first() {
            Some(name) if records > 0 => Err(no_such_field(name, &self.others)),
            _ => Ok(()),
        }
    }

    #[inline(always)]
    pub fn look_in(&self, fields: Fields<'_>) {
        for UnseenKeptField { place, is_found, .. } in &*self.fields {
            if !is_found.load(Ordering::Relaxed) && fields.extra(*place).form != Form::Absent {
                is_found.store(true, Ordering::Relaxed);
            }
        }
    }
}

/// Settled before the first row, because every row must have the same fields and types.
pub struct InputColumns {
    pub first_format: Format,
    pub has_text_ids: bool,
    pub kept: Vec<Kept>,
    pub unseen: UnseenKeptFields,
    id_type: ColumnType,
}

impl InputColumns {
    /// Makes the kept fields the first extras of `request`.
    pub fn of(survey: &Survey, keep: &Keep, request: &mut ReadRequest) -> Result<Self, Failure> {
        let kept = survey.kept(keep)?;
        request.kept = kept.iter().map(|kept| kept.name.clone()).collect();
        request.keeps_all = keep.all && survey.may_have_more;
        let unseen = request.kept.iter().zip(0..).filter(|(name, _)| !survey.has(name));
        let unseen = UnseenKeptFields {
            fields: unseen
                .map(|(name, place)| UnseenKeptField {
                    name: name.clone(),
                    place,
                    is_found: false.into(),
                })
                .collect(),
            others: survey.field_list(),
        };
        Ok(Self {
            first_format: survey.first_format.unwrap_or(Format::Jsonl),
            has_text_ids: survey.has_text_ids,
            id_type: survey.id_type.clone(),
            kept,
            unseen,
        })
    }

    /// The id, then `own`, and then the kept fields, which get the prefix `input_` where a name is taken.
    pub fn around(&self, own: &[(&str, PlainType)]) -> Vec<TableColumn> {
        let id = TableColumn {
            name: "id".into(),
            column_type: self.id_type.clone(),
            stored_at: Some(0),
        };
        let mut columns = vec![id];
        columns.extend(own.iter().copied().map(TableColumn::from));
        for (Kept { name, column_type, .. }, place) in self.kept.iter().zip(1..) {
            let is_taken = |free: &str| {
                let kept = self.kept.iter().map(|kept| &kept.name);
                columns
                    .iter()
                    .map(|column| &column.name)
                    .chain(kept)
                    .any(|taken| same_name(taken, free))
            };
            let mut free = name.clone();
            if columns[..=own.len()].iter().any(|ours| same_name(&ours.name, name)) {
                while is_taken(&free) {
                    free = format!("input_{free}");
                }
            }
            columns.push(TableColumn {
                name: free,
                column_type: column_type.clone(),
                stored_at: Some(place),
            });
        }
        columns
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
        let is_written = match fields.id_window() {
            Some((id, window)) => row.try_short_value(simd, id, window, self.has_text_ids),
            None => false,
        };
        if !is_written {
            self.write_id(row, fields.id(), number);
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
        self.write_kept_with(row, |index| fields.extra(index));
    }

    #[inline(always)]
    pub fn write_kept_with<'a>(&self, row: &mut Row<'_>, value_of: impl Fn(usize) -> Value<'a>) {
        for (index, kept) in self.kept.iter().enumerate() {
            row.kept(value_of(index), kept.is_among_strings);
        }
    }

    #[inline(always)]
    pub fn has_surprising_ids(&self, series: &Series<'_>) -> bool {
        !self.has_text_ids
            && !series.has_ids_that(|form| form == Form::Digits)
            && series.fields().any(|fields| fields.id().is_string())
    }

    #[inline(always)]
    fn has_surprising_id(&self, fields: Fields<'_>) -> bool {
        !self.has_text_ids && fields.id().is_string()
    }

    /// Warns of what the start of the input did not foretell.
    #[inline(always)]
    pub fn note_surprises(&self, record: &Record<'_>, output: &mut BatchOutput) {
        let at = record.at;
        self.unseen.look_in(record.fields);
        if self.has_surprising_id(record.fields) {
            output.note("text id", || {
                format!(
                    "{at}: this id is text, though the first ids were numbers; the output has both"
                )
            });
        }
    }
}

/// The input fields to copy to the output, after its own columns.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Keep {
    /// The fields to copy, by name. Dots reach into nested JSON.
    pub fields: Vec<String>,
    /// Every top-level field that the start of some input has, before those.
    pub all: bool,
}

#[derive(Clone)]
pub struct Kept {
    pub name: String,
    /// Whether its first values are all strings.
    pub is_among_strings: bool,
    pub column_type: ColumnType,
}

/// One input field, as all inputs together show it.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Seen {
    name: String,
    is_top_level: bool,
    in_csv: bool,
    has_strings: bool,
    has_others: bool,
    #[serde(skip)]
    column_type: ColumnType,
}

/// The fields and id types of all inputs. It is serialised for Spark, without the types that only
/// Parquet needs.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Survey {
    #[serde(skip)]
    pub first_format: Option<Format>,
    pub has_text_ids: bool,
    #[serde(skip)]
    pub id_type: ColumnType,
    fields: Vec<Seen>,
    /// Indices into `fields`, by exact name, and by folded name for the first of each.
    exact: HashMap<String, usize>,
    folded: HashMap<String, usize>,
    pub may_have_more: bool,
}

impl Survey {
    pub fn of(mut batches: Batches, keep: &Keep) -> Result<(Batches, Self), Failure> {
        batches.request.kept.clone_from(&keep.fields);
        batches.request.keeps_all = keep.all;
        batches.survey(Self::default(), Self::add)
    }

    pub fn add(&mut self, dialect: &Dialect) {
        self.first_format.get_or_insert(Format::like(dialect));
        // A record with no id goes by its number.
        let id = dialect.field(&dialect.id_name).map(|id| &id.column_type);
        self.id_type.widen(
            id.filter(|id| id.plain != PlainType::Unknown).unwrap_or(&PlainType::Integer.into()),
        );
        self.has_text_ids |= dialect.has_text_ids;
        self.add_fields(dialect);
    }

    /// Adds an input that is joined to the others. It gives fields, but no rows, ids or stored columns.
    pub fn add_joined(&mut self, dialect: &Dialect) {
        let mut dialect = dialect.clone();
        for field in &mut dialect.fields {
            field.column_type.stored = None;
        }
        self.add_fields(&dialect);
    }

    fn add_fields(&mut self, dialect: &Dialect) {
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
            seen.in_csv |= dialect.is_csv();
            seen.has_strings |= field.has_strings;
            seen.has_others |= field.has_others;
            seen.column_type.widen(&field.column_type);
        }
    }

    pub fn kept(&self, keep: &Keep) -> Result<Vec<Kept>, Failure> {
        let kept_of = |seen: &Seen| Kept {
            name: seen.name.clone(),
            is_among_strings: seen.in_csv || seen.has_strings && !seen.has_others,
            column_type: seen.column_type.clone(),
        };
        let mut kept: Vec<_> =
            self.fields.iter().filter(|seen| keep.all && seen.is_top_level).map(kept_of).collect();
        let mut names: HashSet<_> = kept.iter().map(|kept| kept.name.clone()).collect();
        for name in &keep.fields {
            // Beside --keep-all, a name in another letter case is a key that comes late.
            let is_late = keep.all && self.may_have_more;
            let alike = if is_late { None } else { self.folded.get(&folded(name)) };
            let column = match self.exact.get(name).or(alike) {
                Some(&place) => kept_of(&self.fields[place]),
                None if self.may_have_more || self.fields.is_empty() => Kept {
                    name: name.clone(),
                    is_among_strings: false,
                    column_type: ColumnType::default(),
                },
                None => return Err(no_such_field(name, &self.field_list())),
            };
            if names.insert(column.name.clone()) {
                kept.push(column);
            }
        }
        Ok(kept)
    }

    /// Whether some input has a field that is spelled exactly so.
    pub fn has(&self, name: &str) -> bool {
        self.exact.contains_key(name)
    }

    pub fn field_list(&self) -> String {
        listed(self.fields.iter().map(|seen| &seen.name))
    }
}

pub fn no_such_field(name: &str, fields: &str) -> Failure {
    Failure::Options(format!(
        "cannot keep {name}, or group by it: no input has that field (the fields are: {fields})"
    ))
}
