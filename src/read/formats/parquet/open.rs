//! The fields of a Parquet file, and the columns that a job needs of it.

use arrow_schema::DataType;
use parquet::arrow::ProjectionMask;

use super::decode::ColumnDecoder;
use super::input::ParquetInput;
use super::json::JsonRows;
use crate::io::shared_file::SharedFile;
use crate::notation::column_type::PlainType;
use crate::read::cut::chunk::Buffers;
use crate::read::cut::span::Framing;
use crate::read::dialect::{Dialect, Field, Syntax};
use crate::read::options::{InputFormat, ReadOptions};
use crate::read::parser::Parser;
use crate::read::paths::Paths;
use crate::read::reading::Reading;
use crate::read::record::RecordGroups;
use crate::read::schema::{Schema, Slots, slot};
use crate::read::sniff::sample::{Refusal, Wanted};
use crate::read::sniff::{check_named_fields, detect};
use crate::report::words::Flaw;

/// Rows looked at for the boards, when no column has their name.
const SAMPLED_ROWS: usize = 64;

pub struct OpenParquet {
    decoder: ColumnDecoder,
    /// For each column, and each field inside a struct, the names that lead to it.
    paths: Vec<Vec<String>>,
}

impl OpenParquet {
    pub fn open(
        file: SharedFile,
        options: &ReadOptions,
        wanted: &Wanted,
    ) -> Result<(Self, Dialect), Flaw> {
        let decoder = ColumnDecoder::new(file)?;
        let mut dialect = wanted.dialect(Framing::Lines, Syntax::Json { bare: false }, options);
        let mut paths = Vec::new();
        add_fields(decoder.metadata.schema().fields(), &[], &mut dialect, &mut paths);
        let reach = wanted.paths(options);
        for field in decoder.metadata.schema().fields() {
            add_items(field.name(), field.data_type(), false, &reach, &mut dialect);
        }
        dialect.is_parquet = true;
        dialect.fields_are_complete = true;
        dialect.has_text_ids = dialect.field(&dialect.id_name).is_some_and(|id| {
            !matches!(id.column_type.plain, PlainType::Integer | PlainType::Float)
        });
        check_named_fields(&dialect, options)?;
        if wanted.names(options).iter().all(|name| dialect.field(name).is_none()) {
            infer_board(&decoder, options, wanted, &mut dialect)?;
        }
        Ok((Self { decoder, paths }, dialect))
    }

    pub fn records(
        mut self,
        name: String,
        schema: Schema,
        reading: &Reading<'_>,
    ) -> Result<RecordGroups, Flaw> {
        let leaves = self.decoder.metadata.parquet_schema();
        let is_wanted = |leaf: &usize| {
            let column = leaves.column(*leaf);
            let parts = column.path().parts();
            (1..=parts.len()).any(|length| schema.wants(&parts[..length].join(".")))
        };
        self.decoder.columns =
            ProjectionMask::leaves(leaves, (0..leaves.num_columns()).filter(is_wanted));

        let names: Vec<_> =
            self.paths.iter().map(|path| (path.join("."), path.len() > 1)).collect();
        let mut slots = Slots::default();
        schema.resolve(names.iter().map(|(name, is_nested)| (&**name, *is_nested)), &mut slots)?;
        let kept = slot::EXTRA..slot::EXTRA + reading.extras.kept.len();
        let path_of = |slot: usize| self.paths.get(slots.fields[slot]).cloned();
        let stored_paths = [slot::ID].into_iter().chain(kept).map(path_of).collect();
        let input = ParquetInput::new(
            self.decoder,
            Parser::new(name, schema),
            stored_paths,
            reading.pool.clone(),
        )?;
        Ok(Box::new(input))
    }
}

fn add_fields(
    fields: &arrow_schema::Fields,
    parents: &[String],
    dialect: &mut Dialect,
    paths: &mut Vec<Vec<String>>,
) {
    for field in fields {
        let path = [parents, std::slice::from_ref(field.name())].concat();
        let mut known = field_of(path.join("."), field.data_type());
        known.is_top_level = parents.is_empty();
        known.column_type.stored = Some(field.data_type().clone());
        dialect.add_field(known);
        paths.push(path.clone());
        if let DataType::Struct(inside) = field.data_type() {
            add_fields(inside, &path, dialect, paths);
        }
    }
}

/// Adds the fields that lie in the items of lists, as far as flags reach into those.
fn add_items(
    name: &str,
    data_type: &DataType,
    is_in_list: bool,
    reach: &Paths,
    dialect: &mut Dialect,
) {
    if is_in_list {
        dialect.add_field(field_of(name.into(), data_type));
    }
    match data_type {
        DataType::Struct(fields) => {
            for field in fields {
                let name = format!("{name}.{}", field.name());
                add_items(&name, field.data_type(), is_in_list, reach, dialect);
            }
        }
        DataType::List(item) | DataType::LargeList(item) | DataType::FixedSizeList(item, _) => {
            for index in reach.indexes_of(name) {
                add_items(&format!("{name}.{index}"), item.data_type(), true, reach, dialect);
            }
        }
        _ => {}
    }
}

fn field_of(name: String, data_type: &DataType) -> Field {
    let plain = plain_type(data_type);
    let has_strings = plain == PlainType::Text && !data_type.is_nested();
    Field {
        name,
        has_strings,
        has_others: !has_strings,
        column_type: plain.into(),
        ..Field::default()
    }
}

fn plain_type(data_type: &DataType) -> PlainType {
    match data_type {
        DataType::Dictionary(_, values) => plain_type(values),
        DataType::Null => PlainType::Unknown,
        DataType::Boolean => PlainType::Boolean,
        _ if data_type.is_integer() => PlainType::Integer,
        _ if data_type.is_floating() => PlainType::Float,
        _ => PlainType::Text,
    }
}

/// Finds the boards by their look, as in a JSONL file of the first rows.
fn infer_board(
    decoder: &ColumnDecoder,
    options: &ReadOptions,
    wanted: &Wanted,
    dialect: &mut Dialect,
) -> Result<(), Flaw> {
    let Some(batch) = decoder.first_rows(SAMPLED_ROWS)? else { return Ok(()) };
    let mut sample = Buffers::default();
    JsonRows::new(&batch).spell(0..batch.num_rows(), &mut sample);
    let options = ReadOptions { format: Some(InputFormat::Jsonl), ..options.clone() };
    match detect(&mut sample.0, true, false, &options, wanted) {
        Ok(inferred) => {
            dialect.board_names = inferred.board_names;
            dialect.notes = inferred.notes;
            Ok(())
        }
        Err(Refusal::Because(cause)) => Err(cause),
        Err(_) => Err("no field holds boards; name it with --board-field".into()),
    }
}
