//! The start of a file, and what is looked for in it.

use crate::read::cut::cutter::Cutter;
use crate::read::cut::span::{Framing, Lost, Span};
use crate::read::dialect::{Dialect, Syntax};
use crate::read::names::BOARD_NAMES;
use crate::read::options::ReadOptions;
use crate::read::paths::Paths;
use crate::report::words::Flaw;

/// With fewer whole records than this in sight, more of the file is asked for.
const FEWEST_RECORDS: usize = 4;

/// What a job looks for in a file.
#[derive(Clone, Debug, Default)]
pub struct Wanted {
    /// If there are any, the file must hold one of these fields, and needs no board.
    pub in_place_of_board: Vec<String>,
    /// The fields that become columns, whose types are taken from the first records.
    pub kept: Vec<String>,
    pub keeps_all: bool,
}

impl Wanted {
    /// The file must hold one of these, unless its boards may be inferred.
    pub fn names(&self, options: &ReadOptions) -> Vec<String> {
        match &options.board_field {
            _ if !self.in_place_of_board.is_empty() => self.in_place_of_board.clone(),
            Some(name) => vec![name.clone()],
            None => BOARD_NAMES.map(String::from).into(),
        }
    }

    /// Whether a field may be taken for the board by its content alone.
    pub fn may_infer(&self, options: &ReadOptions) -> bool {
        self.in_place_of_board.is_empty() && options.board_field.is_none()
    }

    /// What to open in a sample: every object, and the items of lists that some flag names.
    pub fn paths(&self, options: &ReadOptions) -> Paths {
        let mut paths = Paths::default();
        paths.opens_every_object = true;
        let flags = options.id_field.iter().chain(&options.states_field);
        for name in self.names(options).iter().chain(&self.kept).chain(flags) {
            paths.add(name);
        }
        paths
    }

    /// A dialect with no fields yet.
    pub fn dialect(&self, framing: Framing, syntax: Syntax, options: &ReadOptions) -> Dialect {
        let has_board = self.in_place_of_board.is_empty();
        let board_names = if has_board { self.names(options) } else { Vec::new() };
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

    pub fn may_infer(&self) -> bool {
        self.wanted.may_infer(self.options)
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
