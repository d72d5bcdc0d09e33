//! Works out, once per file and from its first records, how the file is to be read.
//!
//! 1. What is named beats what is inferred: a flag, then a name in the file, then the cells' look.
//! 2. A line that could be a record is never passed over: it gets a row, or the file is refused.
//! 3. Whatever was inferred or passed over goes into the dialect's notes.

mod header;
mod look;
mod objects;
mod table;

use super::cut::{Cutter, Framing, Lost, PADDING, Span};
use super::dialect::{Dialect, Syntax};
use super::schema::BOARD_NAMES;
use super::{ReadOptions, listed};
use crate::puzzles::Flaw;

pub use objects::is_one_array;

/// With fewer whole records than this in sight, more of the file is asked for.
const FEWEST_RECORDS: usize = 4;

/// What a file must hold.
#[derive(Clone, Debug)]
pub enum Target {
    Boards,
    /// One of these fields, and no board.
    Fields(Vec<String>),
}

/// Why there is no dialect.
pub enum Refusal {
    /// The head holds too few whole records to tell.
    NeedsMore,
    Because(Flaw),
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

    fn nothing_found(&self, fields: &str) -> Refusal {
        let cause = match self.may_infer() {
            true => "no field holds boards; name it with --board-field".into(),
            false => format!("no field is named {}", self.wanted_names().join(" or ")),
        };
        Refusal::Because(format!("{cause} (the fields are: {fields})"))
    }

    fn dialect(&self, framing: Framing, syntax: Syntax) -> Dialect {
        let board_names = match self.target {
            Target::Boards => self.wanted_names(),
            Target::Fields(_) => Vec::new(),
        };
        Dialect::new(framing, syntax, board_names, self.options.id_name())
    }
}

/// `head` is the start of a file in UTF-8, or all of it if `is_whole`. It comes back unchanged.
pub fn detect(
    head: &mut Vec<u8>,
    is_whole: bool,
    can_grow: bool,
    options: &ReadOptions,
    target: &Target,
) -> Result<Dialect, Refusal> {
    let len = head.len();
    head.resize(len + PADDING, 0);
    let sample = Sample { padded: head, len, is_whole, can_grow, options, target };
    let detected = objects::framing(&sample).and_then(|framing| match framing {
        Some(framing) => objects::detect(&sample, framing),
        None => table::detect(&sample),
    });
    head.truncate(len);
    let dialect = detected?;
    let lacks_id = !dialect.fields.is_empty() && dialect.field(&dialect.id_name).is_none();
    if options.id_field.is_some() && lacks_id {
        let (name, fields) = (&dialect.id_name, listed(dialect.field_names()));
        return Err(Refusal::Because(format!(
            "no field is named {name} (the fields are: {fields})"
        )));
    }
    Ok(dialect)
}
