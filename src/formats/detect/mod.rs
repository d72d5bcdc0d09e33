//! Works out, once per file and from its first records, how the file is to be read.

mod evidence;
mod objects;
mod table;

use super::cut::{Cutter, Framing, Lost, PADDING, Span};
use super::schema::{BOARD_NAMES, same_name};
use super::{InputFormat, ReadOptions, Value, listed};
use crate::puzzles::Flaw;
use evidence::{Evidence, evidence};

/// With fewer whole records than this in sight, more of the file is asked for.
const FEWEST_RECORDS: usize = 4;

/// What a file must hold.
#[derive(Clone, Debug)]
pub enum Target {
    Boards,
    /// One of these fields, and no board.
    Fields(Vec<String>),
}

#[derive(Clone, Debug)]
pub enum Syntax {
    Csv {
        delimiter: u8,
        names: Vec<String>,
        /// The header has spaces beside its delimiters, so those around an id are not part of it.
        is_spaced: bool,
    },
    /// With `bare`, a record that is no object is a board itself.
    Json { bare: bool },
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub is_nested: bool,
    /// Whether any value in the sample was a string, and whether any was something else.
    pub has_strings: bool,
    pub has_others: bool,
}

#[derive(Clone, Debug)]
pub struct Dialect {
    pub framing: Framing,
    /// How many rows of titles and header come before the records.
    pub preamble: usize,
    pub syntax: Syntax,
    pub fields: Vec<Field>,
    /// Whether `fields` is sure to hold every field of the file.
    pub fields_are_complete: bool,
    pub board_names: Vec<String>,
    pub id_name: String,
    /// Whether the sample has ids that are not JSON numbers.
    pub has_text_ids: bool,
    /// Whether the file is CSV, as opposed to JSON or a plain list of boards.
    pub is_table: bool,
    /// What was inferred that a user should know of.
    pub notes: Vec<String>,
}

impl Dialect {
    fn new(framing: Framing, syntax: Syntax, sample: &Sample<'_>) -> Self {
        let board_names = match sample.target {
            Target::Boards => sample.wanted_names(),
            Target::Fields(_) => Vec::new(),
        };
        Self {
            framing,
            preamble: 0,
            syntax,
            fields: Vec::new(),
            fields_are_complete: false,
            board_names,
            id_name: sample.options.id_field.clone().unwrap_or_else(|| "id".into()),
            has_text_ids: false,
            is_table: false,
            notes: Vec::new(),
        }
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| same_name(&field.name, name))
    }

    pub fn is_json(&self) -> bool {
        matches!(self.syntax, Syntax::Json { .. })
    }

    fn field_list(&self) -> String {
        listed(self.fields.iter().map(|field| &field.name))
    }
}

pub enum Detected {
    Dialect(Box<Dialect>),
    /// The head holds too few whole records to tell.
    NeedsMore,
    Refused(Flaw),
    Lost(Lost),
}

/// The start of a file, and what is looked for in it.
struct Sample<'a> {
    padded: &'a [u8],
    len: usize,
    is_whole: bool,
    can_grow: bool,
    options: &'a ReadOptions,
    target: &'a Target,
}

impl Sample<'_> {
    fn text(&self) -> &[u8] {
        &self.padded[..self.len]
    }

    /// The records that can be told apart, and what stopped the cut, if anything did.
    fn cut(&self, framing: Framing) -> (Vec<Span>, Option<Lost>) {
        let mut spans = Vec::new();
        let lost =
            Cutter::new(framing, 1).cut(self.padded, self.len, self.is_whole, &mut spans).err();
        (spans, lost)
    }

    fn is_too_short(&self, spans: &[Span]) -> bool {
        spans.len() < FEWEST_RECORDS && !self.is_whole && self.can_grow
    }

    fn wanted_names(&self) -> Vec<String> {
        match (self.target, &self.options.board_field) {
            (Target::Fields(names), _) => names.clone(),
            (Target::Boards, Some(name)) => vec![name.clone()],
            (Target::Boards, None) => BOARD_NAMES.map(String::from).into(),
        }
    }

    /// Whether a field may be taken for the board by its content alone.
    fn may_infer(&self) -> bool {
        matches!(self.target, Target::Boards) && self.options.board_field.is_none()
    }

    fn nothing_found(&self, fields: &str) -> Flaw {
        match self.may_infer() {
            true => format!(
                "no field holds boards (the fields are: {fields}); name it with --board-field"
            ),
            false => format!(
                "no field is named {} (the fields are: {fields})",
                self.wanted_names().join(" or ")
            ),
        }
    }
}

/// `head` is the start of a file in UTF-8, or all of it if `is_whole`. It comes back unchanged.
pub fn detect(
    head: &mut Vec<u8>,
    is_whole: bool,
    can_grow: bool,
    options: &ReadOptions,
    target: &Target,
) -> Detected {
    let len = head.len();
    head.resize(len + PADDING, 0);
    let sample = Sample { padded: head, len, is_whole, can_grow, options, target };
    let detected = match json_framing(&sample) {
        Some(framing) => objects::detect(&sample, framing),
        None => table::detect(&sample),
    };
    head.truncate(len);
    match detected {
        Detected::Dialect(dialect) if options.id_field.is_some() && !dialect.fields.is_empty() => {
            match dialect.field(&dialect.id_name) {
                Some(_) => Detected::Dialect(dialect),
                None => Detected::Refused(format!(
                    "no field is named {} (the fields are: {})",
                    dialect.id_name,
                    dialect.field_list()
                )),
            }
        }
        other => other,
    }
}

/// Whether `head` starts an array of objects, or of boards, whose line can be of any length.
pub fn is_one_array(head: &[u8]) -> bool {
    let Some(inside) = head.trim_ascii_start().strip_prefix(b"[").map(<[u8]>::trim_ascii_start)
    else {
        return false;
    };
    if inside.starts_with(b"{") || inside.trim_ascii_end() == b"]" {
        return true;
    }
    // A list of rows is one board; a list whose first element has rows of its own is many.
    let first = serde_json::Deserializer::from_slice(inside)
        .into_iter::<&serde_json::value::RawValue>()
        .next();
    first.and_then(Result::ok).is_some_and(|first| {
        let value = Value { bytes: first.get().as_bytes(), form: super::Form::Json };
        evidence::has_rows(value)
    })
}

/// How the file is cut, if it is JSON.
fn json_framing(sample: &Sample<'_>) -> Option<Framing> {
    let text = sample.text().trim_ascii_start();
    let lines = || {
        text.split(|&byte| matches!(byte, b'\n' | b'\r'))
            .map(<[u8]>::trim_ascii)
            .filter(|l| !l.is_empty())
    };
    let starts_object = |line: &[u8]| {
        let inside = line.strip_prefix(b"{").map(<[u8]>::trim_ascii_start);
        inside.is_some_and(|inside| {
            matches!(inside, [b'"', ..] | [b'}', ..]) && !inside.starts_with(b"\"\"")
        })
    };
    let first_line = || lines().next().unwrap_or_default();
    match sample.options.format {
        Some(InputFormat::Jsonl) => Some(Framing::Lines),
        Some(InputFormat::Json) if text.starts_with(b"[") => Some(Framing::Elements),
        Some(InputFormat::Json) => Some(Framing::Values),
        Some(_) => None,
        None if is_one_array(text) => Some(Framing::Elements),
        None if text.starts_with(b"{")
            && first_line() == b"{"
            && !lines().take(2).any(starts_object) =>
        {
            Some(Framing::Values)
        }
        None if starts_object(text) => Some(Framing::Lines),
        None if text.starts_with(b"[")
            && sample.is_whole
            && lines().nth(1).is_some()
            && is_one_board(text, sample) =>
        {
            Some(Framing::Values)
        }
        None => {
            // The first lines may be the damaged ones.
            let (objects, all) = lines().take(100).fold((0, 0), |(objects, all), line| {
                (objects + usize::from(starts_object(line)), all + 1)
            });
            (objects > 0 && 2 * objects >= all).then_some(Framing::Lines)
        }
    }
}

fn is_one_board(text: &[u8], sample: &Sample<'_>) -> bool {
    let value = Value { bytes: text, form: super::Form::Text };
    super::json::check(text).is_ok() && evidence(value, sample.options) == Evidence::Strong
}
