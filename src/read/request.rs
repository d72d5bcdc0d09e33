//! What a job asks of each of its inputs.

use std::fmt;

use super::cut::chunk::Framing;
use super::dialect::{Dialect, Syntax};
use super::names::{BOARD_NAMES, Paths};
use super::options::ReadOptions;
use crate::io::Sink;

#[derive(Clone, Default)]
pub struct ReadRequest {
    pub options: ReadOptions,
    /// If there are any, the input must hold one of these fields, and needs no board.
    pub in_place_of_board: Vec<String>,
    /// The fields that become columns. They are a record's first extras.
    pub kept: Vec<String>,
    /// Whether those are meant to be all the top-level fields.
    pub keeps_all: bool,
    /// The extras after those.
    pub read: Vec<String>,
    /// The fields that may hold the id, best first, where those are only known once the inputs are
    /// open.
    pub id_names: Vec<String>,
    /// Which flags a message about this input is to name.
    pub flags: Flags,
    /// Whether the meter's digest will be stored.
    pub needs_digest: bool,
    /// What the input's `name=value` folders say.
    pub(super) folder_fields: Vec<(String, String)>,
    /// Whether to hand on what has come when a pipe pauses.
    pub(super) is_awaited: bool,
}

/// Whose flags say how an input is read.
#[derive(Clone, Copy, Default)]
pub enum Flags {
    #[default]
    Boards,
    Answers,
    /// `generate` has none for the inputs of `--exclude`.
    Excluded,
}

/// What the name of a flag for reading files starts with, as in `{flags}encoding`.
impl fmt::Display for Flags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if matches!(self, Self::Answers) { "--answers-" } else { "--" })
    }
}

impl Flags {
    /// A message is a fact, and then advice after each semicolon. `generate` could follow no advice
    /// that names a flag, so it gets another way out.
    pub fn advise(self, message: String) -> String {
        if !matches!(self, Self::Excluded) || !message.contains("--") {
            return message;
        }
        let facts = message.split("; ").filter(|clause| !clause.contains("--"));
        let way_out =
            "puzzlekey solve can read such a file, so key it --with board and exclude the key";
        Vec::from_iter(facts.chain([way_out])).join("; ")
    }
}

impl ReadRequest {
    pub fn new(options: &ReadOptions) -> Self {
        Self { options: options.clone(), ..Self::default() }
    }

    /// For records whose rows go to `sink`, where someone may be waiting for each.
    pub fn answered_on(self, sink: &Sink) -> Self {
        Self { is_awaited: sink.is_stream(), ..self }
    }

    /// The input must hold one of these, unless its boards may be inferred.
    pub fn names(&self) -> Vec<String> {
        match &self.options.board_field {
            _ if !self.in_place_of_board.is_empty() => self.in_place_of_board.clone(),
            Some(name) => vec![name.clone()],
            None => BOARD_NAMES.map(String::from).into(),
        }
    }

    pub fn is_met_by(&self, dialect: &Dialect) -> bool {
        // A batch output may start with any number of failed requests, which hold no reply.
        self.names().iter().any(|name| dialect.field(name).is_some())
            || !self.in_place_of_board.is_empty() && dialect.is_batch_output()
    }

    /// Whether a field may be taken for the board by its content alone.
    pub fn may_infer(&self) -> bool {
        self.in_place_of_board.is_empty() && self.options.board_field.is_none()
    }

    /// What to open in a sample: every object, and the items of lists that some flag names.
    pub fn paths(&self) -> Paths {
        let mut paths = Paths::default();
        paths.opens_every_object = true;
        let flags = self.options.id_field.iter().chain(&self.options.states_field);
        for name in self.names().iter().chain(&self.kept).chain(flags) {
            paths.add(name);
        }
        paths
    }

    /// A dialect with no fields yet.
    pub fn dialect(&self, framing: Framing, syntax: Syntax) -> Dialect {
        let board_names = if self.in_place_of_board.is_empty() { self.names() } else { Vec::new() };
        let mut dialect = Dialect::new(framing, syntax, board_names, self.options.id_name());
        dialect.folder_fields.clone_from(&self.folder_fields);
        dialect
    }
}
