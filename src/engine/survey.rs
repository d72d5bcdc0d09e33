//! Which fields the inputs have between them, and which of those are kept.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::batches::Batches;
use crate::notation::column_type::{ColumnType, PlainType};
use crate::read::dialect::Dialect;
use crate::read::names::folded;
use crate::report::failure::Failure;
use crate::report::words::listed;
use crate::write::format::Format;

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
        "cannot keep {name}: no input has that field (the fields are: {fields})"
    ))
}
