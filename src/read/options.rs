//! What a user can say about the inputs.

use super::sniff::charset::encoding_named;
use crate::base::Failure;
use crate::notation::{BoardContext, BoardError, Marks, Notation, Symbols, Value, parse_board};
use crate::puzzles::{Board, DEFAULT_STATES, Variant, check_states};

/// The syntax of an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputFormat {
    /// Delimited rows; the delimiter is detected unless given.
    Csv,
    /// Tab-delimited rows.
    Tsv,
    /// One JSON object a line.
    Jsonl,
    /// A top-level JSON array, or JSON objects that span lines.
    Json,
    /// One board a line.
    Text,
    /// A row on each line. A blank line ends a board, and with a `size`, so does its last row.
    Blocks,
}

/// Where a table's header is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Header {
    /// There is none: every row is a record.
    None,
    /// The header starts on this line, counted from 1. The lines above it are passed over.
    Line(u64),
}

/// How to read the inputs. Whatever is left out is detected from their content.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The syntax of every input.
    pub format: Option<InputFormat>,
    /// The ASCII character between the cells of a CSV row.
    pub delimiter: Option<u8>,
    /// The character encoding, by a name such as `utf-16le`, `cp949` or `windows-1252`.
    pub encoding: Option<String>,
    /// The column or key that holds the board. Dots reach into nested JSON.
    pub board_field: Option<String>,
    /// The column or key that holds the id.
    pub id_field: Option<String>,
    /// The `(rows, columns)` of boards that are written with no row breaks.
    pub size: Option<(usize, usize)>,
    /// The states of a clock, 2 to 10, for records that have no `states` field. The default is 4.
    pub states: Option<u8>,
    /// The header of CSV and plain text.
    pub header: Option<Header>,
    /// The puzzle of the records whose `kind` names none. Its rules also hold for the records that
    /// name the same puzzle without any.
    pub puzzle: Option<Variant>,
    /// The symbols of a clock's hands from 0 up, such as `.O`. Their number is the states.
    pub cells: Option<String>,
    /// The column or key that holds a record's states; `states` by default.
    pub states_field: Option<String>,
    /// The ASCII character before a quote inside a quoted CSV cell. `"` is the usual doubling.
    pub escape: Option<u8>,
    /// The key of a JSON document that holds its records. Dots reach in.
    pub records: Option<String>,
    /// Adds the rule `inside` to the kind of every onet board.
    pub inside: bool,
    /// The cells of tile boards that mean empty, beside `.`. With any, `0` is a tile unless it is listed.
    pub empty: Vec<String>,
    /// The cells that mean a wall or a hole, beside `*`.
    pub wall: Vec<String>,
}

impl ReadOptions {
    pub(crate) fn check(&self) -> Result<(), Failure> {
        check_states(self.states.unwrap_or(DEFAULT_STATES).into()).map_err(Failure::Options)?;
        let can_delimit = |byte: u8| {
            byte.is_ascii() && !byte.is_ascii_alphanumeric() && !b"\"\r\n.*/".contains(&byte)
        };
        if !self.delimiter.is_none_or(can_delimit) {
            let cause = "--delimiter must be an ASCII character that is no quote, line break or part of a board";
            return Err(Failure::Options(cause.into()));
        }
        let is_delimiter = |byte: u8| b",;|\t ".contains(&byte) || self.delimiter == Some(byte);
        let can_escape = |byte: u8| byte == b'"' || can_delimit(byte) && !is_delimiter(byte);
        if !self.escape.is_none_or(can_escape) {
            let cause = "--escape must be an ASCII character that is no delimiter, line break or part of a board";
            return Err(Failure::Options(cause.into()));
        }
        Marks::new(&self.empty, &self.wall).map_err(Failure::Options)?;
        let symbols =
            self.cells.as_deref().map(Symbols::new).transpose().map_err(Failure::Options)?;
        if let Some((symbols, states)) = symbols.zip(self.states)
            && symbols.states() != states
        {
            return Err(Failure::Options(format!(
                "--cells has {} symbols, but --states is {states}",
                symbols.states()
            )));
        }
        Ok(())
    }

    pub(crate) fn check_for_files(&self) -> Result<(), Failure> {
        self.check()?;
        self.encoding.as_deref().map(encoding_named).transpose().map(drop).map_err(Failure::Options)
    }

    /// The options that say how a board is written, without those that concern its file.
    pub(crate) fn of_cells_alone(&self) -> Self {
        let Self { size, states, puzzle, cells, inside, empty, wall, .. } = self.clone();
        Self { size, states, puzzle, cells, inside, empty, wall, ..Self::default() }
    }

    pub(crate) fn notation(&self) -> Notation {
        let symbols = self.cells.as_deref().and_then(|cells| Symbols::new(cells).ok());
        let marks = Marks::new(&self.empty, &self.wall).ok().flatten();
        let has_holes = self.puzzle.is_some_and(Variant::has_holes);
        Notation { marks, has_holes, ..Notation::new(self.puzzle.map(Variant::kind), symbols) }
    }

    /// What the options say of every board.
    pub(crate) fn context(&self) -> BoardContext {
        let Notation { kind, symbols, .. } = self.notation();
        let states = symbols.map(|symbols| symbols.states()).or(self.states);
        let variant = self.puzzle.or(kind.map(Variant::from));
        let grid_size = if self.format == Some(InputFormat::Blocks) { self.size } else { None };
        let (rows, cols) = grid_size.unzip();
        BoardContext {
            rows,
            cols,
            height_and_width: None,
            size: self.size,
            states,
            is_inside: self.inside,
            variant: variant.map(|variant| variant.under_inside_flag(self.inside)),
            has_symbols: symbols.is_some(),
        }
    }

    pub(crate) fn states_name(&self) -> &str {
        self.states_field.as_deref().unwrap_or("states")
    }

    pub(crate) fn id_name(&self) -> String {
        self.id_field.clone().unwrap_or_else(|| "id".into())
    }

    /// The cells of a board of the given size.
    pub(crate) fn flat_cells(&self) -> Option<usize> {
        self.size.and_then(|(rows, cols)| rows.checked_mul(cols))
    }
}

impl Board {
    /// Reads a board as a job with these options would. Those that concern files are ignored.
    ///
    /// ```
    /// use puzzlekey::{Board, ReadOptions};
    ///
    /// let mut options = ReadOptions::default();
    /// options.cells = Some(".O".into());
    /// assert_eq!(Board::parse_with(".O./OOO/.O.", &options)?.solve().answer(), "1");
    /// # Ok::<(), puzzlekey::BoardError>(())
    /// ```
    pub fn parse_with(text: &str, options: &ReadOptions) -> Result<Self, BoardError> {
        options.check().map_err(|cause| BoardError::new(None, cause.to_string()))?;
        parse_board(Value::of_text(text), options.notation(), &options.context())
    }
}
