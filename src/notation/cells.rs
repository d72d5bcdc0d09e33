//! Collects cells into rows of one length and one puzzle, or says why they make no board.

use std::fmt;

use unicode_segmentation::UnicodeSegmentation;

use super::marks::{EMOJI_SELECTOR, Marks, Symbols};
use crate::base::{Flaw, counted, excerpt, joined, whole_number};
use crate::puzzles::{Grid, Kind, Variant, WALL, Words, read_word};

pub const ELIDED: &str = "numpy left cells out (...); write the board with .tolist()";

/// Far past every limit; reading on would only cost memory.
const MOST_CELLS: usize = 2 << 20;

/// What must be known of a board before its cells can be read.
#[derive(Clone, Copy, Debug, Default)]
pub struct Notation {
    /// Without one, the cells tell the puzzle.
    pub kind: Option<Kind>,
    pub symbols: Option<Symbols>,
    pub marks: Option<Marks>,
    /// Whether the rules let `*` stand among hands.
    pub has_holes: bool,
}

impl Notation {
    /// Symbols stand for hands, so they imply a puzzle that has those.
    pub fn new(kind: Option<Kind>, symbols: Option<Symbols>) -> Self {
        let implied = symbols.and(Kind::of_cell(b'0'));
        Self { kind: kind.or(implied), symbols, marks: None, has_holes: false }
    }

    pub fn has_words(self) -> bool {
        self.kind.is_some_and(|kind| kind.descriptor().cells.are_words)
    }

    /// The notation of a record, whose own `kind` wins.
    pub fn of_record(self, stated: Option<Variant>) -> Self {
        let kind = stated.map(Variant::kind).or(self.kind);
        let has_holes = stated.map_or(self.has_holes, Variant::has_holes);
        let has_hands = kind.is_some_and(|kind| kind.descriptor().has_hands);
        Self {
            kind,
            symbols: self.symbols.filter(|_| has_hands),
            marks: self.marks.filter(|_| !has_hands || has_holes),
            has_holes,
        }
    }
}

#[derive(Default)]
pub struct Cells {
    /// Only for a puzzle whose cells are words.
    words: Option<Words>,
    symbols: Option<Symbols>,
    marks: Option<Marks>,
    /// The puzzle, if its rules give it holes.
    holed: Option<Kind>,
    /// How many cells were `true` or `false`, and how many a `0` that was taken for empty.
    pub booleans: usize,
    pub zeros: usize,
    /// The puzzle that the cells so far belong to.
    pub kind: Option<Kind>,
    cells: Vec<u8>,
    pub rows: usize,
    pub cols: usize,
}

impl Cells {
    pub fn new(notation: Notation) -> Self {
        let Notation { kind, symbols, marks, has_holes } = notation.of_record(None);
        if notation.has_words() {
            return Self {
                words: Some(Words::default()),
                kind: notation.kind,
                marks,
                ..Self::default()
            };
        }
        Self { symbols, marks, holed: kind.filter(|_| has_holes), ..Self::default() }
    }

    /// Adds a run of cells (`0330`), or cells set apart by spaces or commas (`0 3 3 0`).
    pub fn push_text(&mut self, text: &[u8]) -> Result<(), Flaw> {
        let text = text.trim_ascii();
        let is_gap = |byte: &u8| matches!(byte, b' ' | b'\t' | b',');
        if !text.iter().any(is_gap) {
            self.cells.reserve(text.len().min(MOST_CELLS));
            return self.push_run(text);
        }
        for between_commas in text.split(|&byte| byte == b',').map(<[u8]>::trim_ascii) {
            if between_commas.is_empty() && self.mark(b"").is_some() {
                self.push_word(b"")?;
            } else if between_commas.is_empty() {
                return Err("a cell is missing beside a comma".into());
            }
            let mut words = between_commas.split(is_gap).filter(|word| !word.is_empty());
            words.try_for_each(|word| self.push_word(word))?;
        }
        Ok(())
    }

    /// Adds a word that stands for one cell: a character, or a whole number such as `3.0`.
    pub fn push_word(&mut self, word: &[u8]) -> Result<(), Flaw> {
        if let Some(cell) = self.mark(word) {
            return if self.has_words() {
                self.push_name(&char::from(cell).to_string())
            } else {
                self.push(&[cell])
            };
        }
        if let Some(hand) = self.boolean(word) {
            self.booleans += 1;
            return self.push(&[hand]);
        }
        match word {
            b"..." => Err(ELIDED.into()),
            _ if self.has_words() => match String::from_utf8_lossy(word) {
                name if name.is_ascii() => self.push_name(&name),
                name => self.push_name(&name.replace(EMOJI_SELECTOR, "")),
            },
            [_] => self.push_run(word),
            _ if self.is_one_symbol(word) => self.push_run(word),
            _ => match str::from_utf8(word).ok().and_then(whole_number) {
                Some(hand @ 0..=9) if !word.iter().all(u8::is_ascii_digit) => {
                    self.push_run(&[b'0' + hand as u8])
                }
                _ => Err(format!(
                    "'{}' stands where one cell should; a cell is one digit, letter, '.' or '*', \
                     and rows are joined by /{}",
                    excerpt(word),
                    advice_on_names()
                )),
            },
        }
    }

    /// Adds a cell for each character.
    fn push_run(&mut self, text: &[u8]) -> Result<(), Flaw> {
        if self.has_words() || self.marks.is_some() && text.len() > 1 {
            // A flag or a toned hand is one character, of several code points.
            let text = String::from_utf8_lossy(text).replace(EMOJI_SELECTOR, "");
            return text.graphemes(true).try_for_each(|name| match name.as_bytes() {
                cell if self.has_words() || self.mark(cell).is_some() => self.push_word(cell),
                cell if self.symbols.is_some() => self.push_symbols(cell),
                cell => self.push(cell),
            });
        }
        self.push_symbols(text)
    }

    fn push_symbols(&mut self, text: &[u8]) -> Result<(), Flaw> {
        let Some(symbols) = self.symbols else {
            return (0..text.len()).try_for_each(|at| self.push(&text[at..]));
        };
        for symbol in String::from_utf8_lossy(text).chars().filter(|&c| c != EMOJI_SELECTOR) {
            let is_hole = symbol == char::from(WALL);
            let hole = (is_hole && self.holed.is_some()).then_some(WALL);
            let Some(digit) = symbols.digit_of(symbol).or(hole) else {
                let advice = if is_hole { advice_on_holes() } else { String::new() };
                return Err(format!(
                    "{symbol:?} in row {} is not among --cells {symbols}{advice}",
                    self.rows
                ));
            };
            self.push(&[digit])?;
        }
        Ok(())
    }

    fn push_name(&mut self, word: &str) -> Result<(), Flaw> {
        let Some((words, kind)) = self.words.as_mut().zip(self.kind) else { return Ok(()) };
        if self.cells.len() == MOST_CELLS {
            return Err(kind.descriptor().too_large("has millions of cells"));
        }
        let cell = read_word(word, self.marks.is_some_and(|marks| marks.has_zero_as_name))?;
        self.zeros += usize::from(cell == "." && word != ".");
        self.cells.push(words.push(&cell));
        Ok(())
    }

    /// The cell that `--empty` or `--wall` makes of `word`.
    fn mark(&self, word: &[u8]) -> Option<u8> {
        let cell = self.marks.as_ref()?.cell_of(str::from_utf8(word).ok()?, !self.has_words())?;
        (self.holed.is_none() || cell == WALL).then_some(cell)
    }

    /// The hand that a truth value stands for.
    fn boolean(&self, word: &[u8]) -> Option<u8> {
        match word {
            _ if self.has_words() || self.symbols.is_some() => None,
            b"false" | b"False" => Some(b'0'),
            b"true" | b"True" => Some(b'1'),
            _ => None,
        }
    }

    /// Whether `word` is one cell, though it may look like a row or like no value.
    pub fn is_spelled_cell(&self, word: &[u8]) -> bool {
        word.len() > 1 && self.mark(word).is_some() || self.boolean(word).is_some()
    }

    pub fn has_words(&self) -> bool {
        self.words.is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// Whether `--cells` is given, and `word` is one character.
    pub fn is_one_symbol(&self, word: &[u8]) -> bool {
        let is_single = |word: &str| word.trim_end_matches(EMOJI_SELECTOR).chars().count() == 1;
        self.symbols.is_some() && str::from_utf8(word).is_ok_and(is_single)
    }

    /// Whether a point in a run of digits could only be that of a number.
    pub fn could_be_number(&self) -> bool {
        self.symbols.is_none_or(|symbols| symbols.all().iter().all(char::is_ascii_digit))
    }

    /// Adds the first character of `text`.
    #[inline]
    fn push(&mut self, text: &[u8]) -> Result<(), Flaw> {
        let cell = text[0].to_ascii_uppercase();
        match self.holed.filter(|_| cell == WALL).or_else(|| Kind::of_cell(cell)) {
            None => return Err(self.not_a_cell(text)),
            Some(kind) if *self.kind.get_or_insert(kind) != kind => {
                return Err(self.mixed_with(kind, cell));
            }
            Some(kind) if self.cells.len() == MOST_CELLS => {
                return Err(kind.descriptor().too_large("has millions of cells"));
            }
            Some(_) => self.cells.push(cell),
        }
        Ok(())
    }

    /// Gives up the puzzle of the cells so far, since one of `other` has come.
    #[cold]
    fn mixed_with(&mut self, other: Kind, cell: u8) -> Flaw {
        let first = self.kind.take();
        let both = Kind::ALL.iter().filter(|&&kind| kind == other || Some(kind) == first);
        let describe =
            |kind: &Kind| format!("{} ({kind})", joined(kind.descriptor().cells.words, "or"));
        let is_about_holes = cell == WALL || self.cells.iter().all(|&earlier| earlier == WALL);
        let advice = if is_about_holes { advice_on_holes() } else { String::new() };
        format!("the board mixes {}{advice}", Vec::from_iter(both.map(describe)).join(" with "))
    }

    pub fn not_a_cell(&self, text: &[u8]) -> Flaw {
        let character = excerpt(text).chars().next().unwrap_or(' ');
        let describe =
            |kind: &Kind| format!("{kind} has {}", joined(kind.descriptor().cells.words, "and"));
        let told_by_cells = Kind::ALL.iter().filter(|kind| !kind.descriptor().cells.are_words);
        let alphabets = Vec::from_iter(told_by_cells.map(describe)).join(", and ");
        format!("{character:?} in row {} is not a cell; {alphabets}", self.rows)
    }

    /// Whether the cells so far are digits.
    pub fn are_digits(&self) -> bool {
        self.could_be_number() && self.kind.is_some_and(|kind| kind.descriptor().has_hands)
    }

    pub fn end_row(&mut self) -> Result<(), Flaw> {
        let length = self.cells.len() - self.rows * self.cols;
        if length == 0 {
            return Err(format!("row {} is empty", self.rows));
        }
        if self.rows > 0 && length != self.cols {
            let cells = counted(length, "cell", "cells");
            return Err(format!(
                "the rows differ in length: row {} has {cells}, but row 0 has {}",
                self.rows, self.cols
            ));
        }
        self.rows += 1;
        self.cols = length;
        Ok(())
    }

    pub fn store(self, flat: bool, grid: &mut Grid) {
        let (rows, cols) = if flat { (1, self.cells.len()) } else { (self.rows, self.cols) };
        grid.set(rows, cols, &self.cells);
        if let Some(words) = self.words {
            grid.set_words(words);
        }
    }
}

fn advice_on_holes() -> String {
    let holed = Kind::ALL.iter().find_map(|kind| kind.descriptor().cells.kind_with_holes);
    holed.map(|kind| format!("; if '*' is a missing cell, the kind is {kind}")).unwrap_or_default()
}

fn advice_on_names() -> String {
    let named = Kind::ALL.iter().find(|kind| kind.descriptor().cells.are_words);
    named.map(|kind| format!(" (for tiles with names, give --puzzle {kind})")).unwrap_or_default()
}

/// Why a text is not a valid board. It prints as the cause, in a user's words.
///
/// ```
/// let error = "AAA/...".parse::<puzzlekey::Board>().unwrap_err();
/// assert_eq!(error.to_string(), "tile A appears 3 times; each tile must appear exactly twice");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BoardError {
    pub(crate) variant: Option<Variant>,
    pub(crate) cause: String,
}

impl BoardError {
    pub(crate) fn new(kind: Option<Kind>, cause: impl Into<String>) -> Self {
        Self { variant: kind.map(Variant::from), cause: cause.into() }
    }
}

impl fmt::Display for BoardError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)
    }
}

impl std::error::Error for BoardError {}

impl std::str::FromStr for Variant {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        Self::parse(text).map_err(|cause| BoardError::new(None, cause))
    }
}
