//! Parquet inputs. Workers decode the columns that the job needs, as typed records.
//!
//! The `footer` gives the fields, and `places` finds each among the columns. `row_groups` keeps the
//! rows in order while workers `decode` them, and `arrow` and `scalars` spell the values. Start
//! with this file.

pub mod arrow;
pub mod decode;
pub mod footer;
pub mod places;
pub mod row_groups;
pub mod scalars;

use std::collections::BTreeSet;
use std::io;
use std::sync::Arc;

use arrow_array::Array;
use rayon::ThreadPool;

use self::decode::Decoder;
use self::places::{FieldPlace, places_of};
use self::row_groups::{RowGroups, Wanted};
use crate::io::SharedFile;
use crate::notation::{PlainType, Value};
use crate::read::cut::chunk::{Framing, Lost};
use crate::read::dialect::{Dialect, Syntax};
use crate::read::input::{Input, RecordChunks};
use crate::read::records::InputChunk;
use crate::read::request::ReadRequest;
use crate::read::schema::{ABSENT, Schema, slot};
use crate::read::sniff::boards::HeadBoards;
use crate::read::sniff::look::{Looks, infer_board};

/// Rows looked at for the boards, when no column has their name.
const SAMPLED_ROWS: usize = 64;

/// The footer is read first, so a stream must wait in a file.
fn decoder_of(input: &mut Input) -> Result<Decoder, Lost> {
    let file = input.file.take().map_or_else(|| SharedFile::spool(&mut input.stream), Ok)?;
    Decoder::new(input.file.insert(file).clone())
}

pub fn dialect(input: &mut Input, request: &ReadRequest) -> Result<Dialect, Lost> {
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
    if !request.is_met_by(&dialect) && decoder.metadata.metadata().file_metadata().num_rows() > 0 {
        let mut looks = vec![Looks::default(); dialect.fields.len()];
        for place in &places {
            if let Some(field) = dialect.place_of(&place.field.name) {
                // A column that cannot be read holds no boards, and must not stop the run.
                looks[field] = looks_of(decoder.clone(), place, request).unwrap_or_default();
            }
        }
        infer_board(&mut dialect, &looks, request)?;
    }
    check_first_boards(decoder, &dialect, request)?;
    Ok(dialect)
}

fn looks_of(
    mut decoder: Decoder,
    place: &FieldPlace,
    request: &ReadRequest,
) -> Result<Looks, Lost> {
    decoder.keep_columns(&BTreeSet::from([place.keys()]))?;
    let mut looks = Looks::default();
    let mut left = SAMPLED_ROWS;
    decoder.first_rows(|rows| {
        let spell = place.speller(rows)?;
        for row in 0..rows.len().min(left) {
            let mut bytes = Vec::new();
            let form = spell(row, &mut bytes);
            looks.add(Value { bytes: &bytes, form }, &request.options);
        }
        left = left.saturating_sub(rows.len());
        Ok(left > 0)
    })?;
    Ok(looks)
}

fn check_first_boards(
    mut decoder: Decoder,
    dialect: &Dialect,
    request: &ReadRequest,
) -> Result<(), Lost> {
    let (mut boards, mut schema) = HeadBoards::new(dialect, request)?;
    let wanted = choose_columns(&mut decoder, &mut schema, 0)?;
    let schema = Arc::new(schema);
    decoder.first_rows(|rows| {
        boards.add(&InputChunk::alone(wanted.chunk(rows)?, "", schema.clone()));
        Ok(!boards.is_full())
    })?;
    Ok(boards.check()?)
}

pub fn chunks(
    mut input: Input,
    schema: &mut Schema,
    request: &ReadRequest,
    pool: Arc<ThreadPool>,
) -> Result<RecordChunks, Lost> {
    if request.needs_digest {
        io::copy(&mut input.stream, &mut io::BufWriter::with_capacity(1 << 18, io::sink()))?;
    }
    let mut decoder = decoder_of(&mut input)?;
    let wanted = choose_columns(&mut decoder, schema, request.kept.len())?;
    Ok(Box::new(RowGroups::new(decoder, wanted, pool)?))
}

/// The records will hold just the fields that fill a slot, and `schema` is told where. The first
/// `kept` of its extras are also passed on as they are stored.
fn choose_columns(decoder: &mut Decoder, schema: &mut Schema, kept: usize) -> Result<Wanted, Lost> {
    let places = places_of(&decoder.fields, &schema.paths);
    let names = places.iter().map(|FieldPlace { field, .. }| (&*field.name, !field.is_top_level));
    let mut slots = schema.slots.clone();
    schema.resolve(names, &mut slots)?;

    let stored_slots = [slot::ID].into_iter().chain(slot::EXTRA..slot::EXTRA + kept);
    let stored = stored_slots.map(|slot| places.get(slots.fields[slot]).cloned()).collect();
    let used = Vec::from_iter(BTreeSet::from_iter(
        slots.fields.iter().copied().filter(|&field| field != ABSENT),
    ));
    for field in &mut slots.fields {
        *field = used.binary_search(field).unwrap_or(ABSENT);
    }
    schema.slots = slots;
    let fields: Vec<_> = used.iter().map(|&field| places[field].clone()).collect();
    decoder.keep_columns(&fields.iter().map(FieldPlace::keys).collect())?;
    Ok(Wanted { fields, stored })
}
