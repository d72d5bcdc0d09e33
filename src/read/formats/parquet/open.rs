//! The fields of a Parquet file, and the columns that a job needs of it.

use std::collections::BTreeSet;
use std::io;

use arrow_array::Array;
use parquet::arrow::ProjectionMask;

use super::decode::ColumnDecoder;
use super::group::ParquetRows;
use super::input::ParquetInput;
use super::places::{Place, places_of};
use crate::io::shared_file::SharedFile;
use crate::notation::column_type::PlainType;
use crate::notation::value::Value;
use crate::read::cut::span::Framing;
use crate::read::dialect::{Dialect, Syntax};
use crate::read::input::{Begin, Input};
use crate::read::parser::Parser;
use crate::read::request::Request;
use crate::read::schema::{ABSENT, Schema, slot};
use crate::read::sniff::look::{Looks, infer_board};
use crate::report::words::Flaw;

/// Rows looked at for the boards, when no column has their name.
const SAMPLED_ROWS: usize = 64;

pub fn open(mut input: Input, request: &Request) -> Result<(Dialect, Begin), Flaw> {
    // Its footer is read first, so a stream must wait in a file.
    let file = input.file.map_or_else(|| SharedFile::spool(&mut input.stream), Ok);
    let mut decoder = ColumnDecoder::new(file.map_err(|cause| cause.to_string())?)?;
    let dialect = dialect_of(&decoder, request)?;
    let begin: Begin = Box::new(move |name, schema, request, pool, _| {
        if request.needs_digest {
            let mut drain = io::BufWriter::with_capacity(input.chunk_bytes, io::sink());
            io::copy(&mut input.stream, &mut drain).map_err(|cause| cause.to_string())?;
        }
        let rows = rows_of(&decoder, name, schema, request.kept.len())?;
        decoder.columns = projection(&decoder, &rows.wanted);
        Ok(Box::new(ParquetInput::new(decoder, rows, pool.clone())?))
    });
    Ok((dialect, begin))
}

fn dialect_of(decoder: &ColumnDecoder, request: &Request) -> Result<Dialect, Flaw> {
    let mut dialect = request.dialect(Framing::Lines, Syntax::Typed);
    let places = places_of(decoder.metadata.schema().fields(), &request.paths());
    for place in &places {
        dialect.add_field(place.field.clone());
    }
    dialect.fields_are_complete = true;
    dialect.has_text_ids = dialect
        .field(&dialect.id_name)
        .is_some_and(|id| !matches!(id.column_type.plain, PlainType::Integer | PlainType::Float));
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

/// Gives the records just the fields that fill a slot.
fn rows_of(
    decoder: &ColumnDecoder,
    name: String,
    mut schema: Schema,
    kept: usize,
) -> Result<ParquetRows, Flaw> {
    let places = places_of(decoder.metadata.schema().fields(), &schema.paths);
    let names = places.iter().map(|Place { field, .. }| (&*field.name, !field.is_top_level));
    let mut slots = schema.slots.clone();
    schema.resolve(names, &mut slots)?;

    let stored_slots = [slot::ID].into_iter().chain(slot::EXTRA..slot::EXTRA + kept);
    let stored = stored_slots.map(|slot| places.get(slots.fields[slot]).cloned()).collect();
    let used = BTreeSet::from_iter(slots.fields.iter().copied().filter(|&field| field != ABSENT));
    let used = Vec::from_iter(used);
    for field in &mut slots.fields {
        *field = used.binary_search(field).unwrap_or(ABSENT);
    }
    schema.slots = slots;
    let wanted = used.iter().map(|&field| places[field].clone()).collect();
    Ok(ParquetRows { parser: Parser::new(name, schema), wanted, stored })
}

fn projection(decoder: &ColumnDecoder, wanted: &[Place]) -> ProjectionMask {
    let wanted: BTreeSet<_> = wanted.iter().map(Place::keys).collect();
    let leaves = decoder.metadata.parquet_schema();
    let is_wanted = |leaf: &usize| {
        let column = leaves.column(*leaf);
        let keys = column.path().parts();
        (1..=keys.len()).any(|length| wanted.contains(&keys[..length]))
    };
    ProjectionMask::leaves(leaves, (0..leaves.num_columns()).filter(is_wanted))
}
