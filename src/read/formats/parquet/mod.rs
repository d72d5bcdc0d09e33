//! Parquet inputs. Workers decode the columns that the job needs, as typed records.

mod decode;
mod footer;
mod places;
mod range_index;
mod row_groups;

use std::collections::BTreeSet;
use std::io;
use std::sync::Arc;

use arrow_array::Array;
use rayon::ThreadPool;

use self::decode::Decoder;
use self::places::{Place, places_of};
use self::row_groups::{RowGroups, Wanted};
use crate::io::shared_file::SharedFile;
use crate::notation::column_type::PlainType;
use crate::notation::value::Value;
use crate::read::cut::span::{Framing, Lost};
use crate::read::dialect::{Dialect, Syntax};
use crate::read::input::{Input, RecordChunks};
use crate::read::request::Request;
use crate::read::schema::{ABSENT, Schema, slot};
use crate::read::sniff::look::{Looks, infer_board};

/// Rows looked at for the boards, when no column has their name.
const SAMPLED_ROWS: usize = 64;

/// The footer is read first, so a stream must wait in a file.
fn decoder_of(input: &mut Input) -> Result<Decoder, Lost> {
    let file = input.file.take().map_or_else(|| SharedFile::spool(&mut input.stream), Ok)?;
    Decoder::new(input.file.insert(file).clone())
}

pub fn dialect(input: &mut Input, request: &Request) -> Result<Dialect, Lost> {
    let decoder = decoder_of(input)?;
    let mut dialect = request.dialect(Framing::Lines, Syntax::Typed);
    let places = places_of(&decoder.fields, &request.paths());
    for place in &places {
        dialect.add_field(place.field.clone());
    }
    dialect.fields_are_complete = true;
    dialect.has_text_ids = dialect.field(&dialect.id_name).is_some_and(|id| {
        !matches!(id.column_type.plain, PlainType::Integer | PlainType::Float | PlainType::Unknown)
    });
    dialect.check_named_fields(&request.options)?;
    if !request.is_met_by(&dialect)
        && let Some(rows) = decoder.first_rows(SAMPLED_ROWS)?
    {
        let mut looks = vec![Looks::default(); dialect.fields.len()];
        for place in &places {
            let known = dialect.place_of(&place.field.name).zip(place.speller(&rows).ok());
            let Some((field, spell)) = known else { continue };
            for row in 0..rows.len() {
                let mut bytes = Vec::new();
                let form = spell(row, &mut bytes);
                looks[field].add(Value { bytes: &bytes, form }, &request.options);
            }
        }
        infer_board(&mut dialect, &looks, request)?;
    }
    Ok(dialect)
}

/// The records hold just the fields that fill a slot, and `schema` is told where.
pub fn chunks(
    mut input: Input,
    schema: &mut Schema,
    request: &Request,
    pool: Arc<ThreadPool>,
) -> Result<RecordChunks, Lost> {
    if request.needs_digest {
        io::copy(&mut input.stream, &mut io::BufWriter::with_capacity(1 << 18, io::sink()))?;
    }
    let mut decoder = decoder_of(&mut input)?;
    let places = places_of(&decoder.fields, &schema.paths);
    let names = places.iter().map(|Place { field, .. }| (&*field.name, !field.is_top_level));
    let mut slots = schema.slots.clone();
    schema.resolve(names, &mut slots)?;

    let stored_slots = [slot::ID].into_iter().chain(slot::EXTRA..slot::EXTRA + request.kept.len());
    let stored = stored_slots.map(|slot| places.get(slots.fields[slot]).cloned()).collect();
    let used = Vec::from_iter(BTreeSet::from_iter(
        slots.fields.iter().copied().filter(|&field| field != ABSENT),
    ));
    for field in &mut slots.fields {
        *field = used.binary_search(field).unwrap_or(ABSENT);
    }
    schema.slots = slots;
    let fields: Vec<_> = used.iter().map(|&field| places[field].clone()).collect();
    decoder.keep_columns(&fields.iter().map(Place::keys).collect());
    Ok(Box::new(RowGroups::new(decoder, Wanted { fields, stored }, pool)?))
}
