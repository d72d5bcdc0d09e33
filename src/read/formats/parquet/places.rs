//! Where each field lies: in a column, inside a struct, or in some item of a list.

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, StructArray, make_array};
use arrow_buffer::NullBuffer;
use arrow_schema::{DataType, Field as ArrowField, Fields};

use super::arrow::{PathStep, item_of, plain_type, speller_at};
use super::scalars::Speller;
use crate::base::Flaw;
use crate::notation::{ColumnType, PlainType};
use crate::read::dialect::Field;
use crate::read::names::Paths;

#[derive(Clone)]
pub struct FieldPlace {
    pub field: Field,
    path: Vec<PathStep>,
    stored: ArrowField,
}

/// Every column and every field of a struct, and the items of lists as far as `reach` goes.
pub fn places_of(columns: &Fields, reach: &Paths) -> Vec<FieldPlace> {
    let mut places = Vec::new();
    for column in columns {
        let path = vec![PathStep::Key(column.name().clone())];
        add(column.name().clone(), path, column, reach, &mut places);
    }
    places
}

fn add(
    name: String,
    path: Vec<PathStep>,
    stored: &ArrowField,
    reach: &Paths,
    places: &mut Vec<FieldPlace>,
) {
    let stored = stored.clone().with_name("").with_nullable(true);
    let data_type = stored.data_type();
    let plain = plain_type(data_type);
    let is_in_list = path.iter().any(|step| matches!(step, PathStep::Item(_)));
    let has_strings = plain == PlainType::Text && !data_type.is_nested();
    let field = Field {
        name: name.clone(),
        is_top_level: path.len() == 1,
        is_repeated: false,
        has_strings,
        has_others: !has_strings,
        column_type: ColumnType { plain, stored: (!is_in_list).then(|| stored.clone()) },
    };
    places.push(FieldPlace { field, path: path.clone(), stored: stored.clone() });
    let mut add_inside = |part: &str, step, inside: &ArrowField| {
        add(format!("{name}.{part}"), [&path[..], &[step]].concat(), inside, reach, places);
    };
    match data_type {
        DataType::Struct(fields) => {
            for field in fields {
                add_inside(field.name(), PathStep::Key(field.name().clone()), field);
            }
        }
        _ if let Some(item) = item_of(data_type) => {
            for &index in reach.indexes_of(&name) {
                add_inside(&index.to_string(), PathStep::Item(index), item);
            }
        }
        _ => {}
    }
}

impl FieldPlace {
    /// The names that lead to it, or to the list that it is in.
    pub fn keys(&self) -> Vec<String> {
        self.path.iter().map_while(PathStep::key).map(String::from).collect()
    }

    pub fn speller<'a>(&self, rows: &'a StructArray) -> Result<Speller<'a>, Flaw> {
        speller_at(rows, &self.path, &self.stored)
            .map_err(|cause| format!("the column {} cannot be read ({cause})", self.field.name))
    }

    /// The field's values as they are stored, which are null wherever a struct around them is.
    pub fn column(&self, rows: &StructArray) -> Option<ArrayRef> {
        let mut column = rows.column_by_name(self.path[0].key()?)?.clone();
        for step in &self.path[1..] {
            let field = column.as_struct_opt()?.column_by_name(step.key()?)?;
            let nulls = NullBuffer::union(column.nulls(), field.nulls());
            column = make_array(field.to_data().into_builder().nulls(nulls).build().ok()?);
        }
        Some(column).filter(|column| !column.data_type().is_null())
    }
}
