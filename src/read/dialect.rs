//! How one file is to be read.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::cut::chunk::Framing;
use super::formats::csv::Quotes;
use super::formats::json::Member;
use super::names::{MAX_FIELDS, folded, same_name};
use super::options::ReadOptions;
use crate::base::{Flaw, listed};
use crate::notation::{ColumnType, PlainType, Value};
use crate::replies::provider::{OUTCOME_FIELDS, REQUEST_ID_FIELDS};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Syntax {
    Csv(CsvLayout),
    /// With `bare`, a record that is no object is a board itself.
    Json {
        bare: bool,
    },
    /// The input stores typed values, which need no parsing.
    #[default]
    Typed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CsvLayout {
    pub quotes: Quotes,
    pub names: Vec<String>,
    /// The header has spaces beside its delimiters, so those around an id are not part of it.
    pub is_spaced: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    /// Some record has it as a key of its own, and not only inside another.
    pub is_top_level: bool,
    /// The header has its name more than once, in some letter case.
    pub is_repeated: bool,
    /// Whether any value in the sample was a string, and whether any was something else.
    pub has_strings: bool,
    pub has_others: bool,
    #[serde(skip)]
    pub column_type: ColumnType,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Dialect {
    pub framing: Framing,
    /// The line on which the last title or header starts, or 0. The records come after it.
    pub last_heading_line: u64,
    pub syntax: Syntax,
    /// The fewest cells that a row of the head has, other than an unended last one.
    pub fewest_cells: usize,
    pub fields: Vec<Field>,
    /// Indices into `fields`, by exact name.
    places: HashMap<String, usize>,
    /// Whether `fields` is sure to hold every field of the file.
    pub fields_are_complete: bool,
    /// The values of the fields that a record lacks.
    pub folder_fields: Vec<(String, String)>,
    pub board_names: Vec<String>,
    pub id_name: String,
    /// Whether the sample has ids that are not JSON numbers.
    pub has_text_ids: bool,
    /// Whether the file is CSV, as opposed to JSON or a plain list of boards.
    pub is_table: bool,
    /// Whether the records so far settle the dialect, whatever follows them.
    pub is_settled: bool,
    /// The dialect was taken from a pipe that had paused before its head was whole.
    pub is_early: bool,
    /// What was inferred that a user should know of.
    #[serde(skip)]
    pub notes: Vec<String>,
}

impl Dialect {
    pub fn new(
        framing: Framing,
        syntax: Syntax,
        board_names: Vec<String>,
        id_name: String,
    ) -> Self {
        Self { framing, syntax, board_names, id_name, ..Self::default() }
    }

    /// Makes the fields those of a table. `header` is its cells, which may repeat.
    pub fn set_columns(&mut self, names: &[String], header: &[String]) {
        let mut uses = HashMap::<_, usize>::new();
        for cell in header {
            *uses.entry(folded(cell)).or_default() += 1;
        }
        let field = |name: &String| Field {
            name: name.clone(),
            is_top_level: true,
            is_repeated: uses.get(&folded(name)).is_some_and(|&uses| uses > 1),
            has_strings: true,
            has_others: false,
            column_type: PlainType::Text.into(),
        };
        self.fields = names.iter().map(field).collect();
        self.places = names.iter().cloned().zip(0..).collect();
        self.fields_are_complete = !names.is_empty();
        self.has_text_ids = self.field(&self.id_name).is_some();
    }

    /// Takes the ids from the first of `names` that is a field, if any is.
    pub fn rename_id(&mut self, names: &[String]) {
        if let Some(id) = names.iter().find_map(|name| self.field(name)) {
            (self.id_name, self.has_text_ids) = (id.name.clone(), id.has_strings);
        }
    }

    /// Whether the records are a provider's batch output: each has the id of a request, and an
    /// object with its outcome.
    pub fn is_batch_output(&self) -> bool {
        let has_answers = self.field("answer").or(self.field("moves")).is_some();
        // Beside answers, a plain value of such a name is likelier to be the user's own.
        let is_outcome = |name: &str| match name.split_once('.') {
            Some((outer, _)) => OUTCOME_FIELDS.contains(&outer),
            None => OUTCOME_FIELDS.contains(&name) && !has_answers,
        };
        !self.is_csv()
            && REQUEST_ID_FIELDS.iter().any(|name| self.field(name).is_some())
            && self.field_names().any(is_outcome)
    }

    /// Adds a field of text that the records have, though not as a key of their own.
    pub fn add_implied_field(&mut self, name: String) {
        let column_type = PlainType::Text.into();
        self.add_field(Field { name, has_strings: true, column_type, ..Field::default() });
    }

    /// Adds a field, unless one is spelled exactly so.
    pub fn add_field(&mut self, field: Field) {
        if !self.places.contains_key(&field.name) && self.fields.len() < MAX_FIELDS {
            self.places.insert(field.name.clone(), self.fields.len());
            self.fields.push(field);
        }
    }

    /// Adds what only the folders give. Those are not top-level, so `--keep-all` leaves them out.
    pub fn add_folder_fields(&mut self) {
        for (name, _) in self.folder_fields.clone() {
            let is_board = self.board_names.iter().any(|board| same_name(board, &name));
            if self.field(&name).is_none() && !is_board {
                self.has_text_ids |= same_name(&name, &self.id_name);
                self.add_implied_field(name);
            }
        }
    }

    /// Takes note of one key of a sampled JSON record.
    pub fn add_member(&mut self, member: &Member, value: Value<'_>) {
        self.add_field(Field { name: member.name.clone(), ..Field::default() });
        let Some(place) = self.place_of(&member.name) else { return };
        let field = &mut self.fields[place];
        field.is_top_level |= !member.is_nested;
        field.column_type.widen(&value.plain_type().into());
        if !value.is_null() {
            field.has_strings |= value.is_string();
            field.has_others |= !value.is_string();
            self.has_text_ids |= !value.is_number() && same_name(&member.name, &self.id_name);
        }
    }

    /// The index of the field that is spelled exactly so.
    pub fn place_of(&self, name: &str) -> Option<usize> {
        self.places.get(name).copied()
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| same_name(&field.name, name))
    }

    /// Fails if a flag names a field that the file lacks.
    pub fn check_named_fields(&self, options: &ReadOptions) -> Result<(), Flaw> {
        let mut named = options.id_field.iter().chain(&options.states_field);
        let is_given = |name| self.folder_fields.iter().any(|(given, _)| same_name(given, name));
        match named.find(|name| self.field(name).is_none() && !is_given(name)) {
            Some(name) if !self.fields.is_empty() => Err(no_field(name, self.field_names())),
            _ => Ok(()),
        }
    }

    /// The cells of a CSV row, up to the number of columns. 0 in any other format.
    pub fn cells_in(&self, record: &[u8]) -> usize {
        let Syntax::Csv(table) = &self.syntax else { return 0 };
        table.quotes.raw_cells(record).take(table.names.len()).count()
    }

    pub fn is_csv(&self) -> bool {
        matches!(self.syntax, Syntax::Csv(_))
    }

    pub fn field_names(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(|field| &*field.name)
    }
}

pub fn no_field<'a>(name: &str, fields: impl Iterator<Item = &'a str>) -> Flaw {
    format!("no field is named {name} (the fields are: {})", listed(fields))
}
