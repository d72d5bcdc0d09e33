//! The output columns that come from the input: the id, and the kept fields.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use fearless_simd::Simd;

use super::batches::Batches;
use super::delivery::BatchOutput;
use super::survey::{Keep, Kept, Survey, no_such_field};
use crate::notation::column_type::{ColumnType, PlainType};
use crate::notation::value::{Form, Value};
use crate::read::fields::Fields;
use crate::read::names::same_name;
use crate::read::record::{Location, Record, Series};
use crate::read::request::ReadRequest;
use crate::report::failure::Failure;
use crate::write::column::TableColumn;
use crate::write::format::Format;
use crate::write::row::Row;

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
    /// Surveys the sources, and makes the kept fields their first extras.
    pub fn plan(batches: Batches, keep: &Keep) -> Result<(Batches, Self), Failure> {
        let (mut batches, survey) = Survey::of(batches, keep)?;
        let columns = Self::of(&survey, keep, &mut batches.request)?;
        Ok((batches, columns))
    }

    /// [`InputColumns::plan`] for a survey that is already made.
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
    pub fn note_surprises(&self, record: &Record<'_>, at: Location<'_>, output: &mut BatchOutput) {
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
