//! The start of a file, and what is looked for in it.

use crate::read::cut::cutter::Cutter;
use crate::read::cut::span::{Framing, Lost, Span};
use crate::read::dialect::{Dialect, Syntax};
use crate::read::names::BOARD_NAMES;
use crate::read::options::ReadOptions;
use crate::words::Flaw;

/// With fewer whole records than this in sight, more of the file is asked for.
const FEWEST_RECORDS: usize = 4;

/// What a file must hold.
#[derive(Clone, Debug)]
pub enum Wanted {
    Boards,
    /// One of these fields, and no board.
    Fields(Vec<String>),
}

impl Wanted {
    pub fn names(&self, options: &ReadOptions) -> Vec<String> {
        match (self, &options.board_field) {
            (Self::Fields(names), _) => names.clone(),
            (Self::Boards, Some(name)) => vec![name.clone()],
            (Self::Boards, None) => BOARD_NAMES.map(String::from).into(),
        }
    }

    /// A dialect with no fields yet.
    pub fn dialect(&self, framing: Framing, syntax: Syntax, options: &ReadOptions) -> Dialect {
        let board_names = match self {
            Self::Boards => self.names(options),
            Self::Fields(_) => Vec::new(),
        };
        Dialect::new(framing, syntax, board_names, options.id_name())
    }
}

/// Why there is no dialect.
pub enum Refusal {
    /// The head holds too few whole records to tell.
    NeedsMore,
    Because(Flaw),
    Lost(Lost),
}

/// The start of a file, and what is looked for in it.
pub struct Sample<'a> {
    pub padded: &'a [u8],
    pub len: usize,
    pub is_whole: bool,
    pub can_grow: bool,
    pub options: &'a ReadOptions,
    pub wanted: &'a Wanted,
}

impl Sample<'_> {
    pub fn text(&self) -> &[u8] {
        &self.padded[..self.len]
    }

    /// The records that can be told apart, and what stopped the cut, if anything did.
    pub fn cut(&self, framing: Framing) -> (Vec<Span>, Option<Lost>) {
        let mut spans = Vec::new();
        let lost =
            Cutter::new(framing, 1).cut(self.padded, self.len, self.is_whole, &mut spans).err();
        (spans, lost)
    }

    pub fn is_too_short(&self, spans: &[Span]) -> bool {
        spans.len() < FEWEST_RECORDS && !self.is_whole && self.can_grow
    }

    pub fn wanted_names(&self) -> Vec<String> {
        self.wanted.names(self.options)
    }

    /// Whether a field may be taken for the board by its content alone.
    pub fn may_infer(&self) -> bool {
        matches!(self.wanted, Wanted::Boards) && self.options.board_field.is_none()
    }

    pub fn nothing_found(&self, fields: &str) -> Refusal {
        let cause = if self.may_infer() {
            "no field holds boards; name it with --board-field, or their symbols with --cells"
                .into()
        } else {
            format!("no field is named {}", self.wanted_names().join(" or "))
        };
        Refusal::Because(format!("{cause} (the fields are: {fields})"))
    }

    pub fn dialect(&self, framing: Framing, syntax: Syntax) -> Dialect {
        self.wanted.dialect(framing, syntax, self.options)
    }
}
