//! A rectangle of cells. Each is held as the ASCII character that spells it, or as a word, such as
//! a tile's name.

use std::borrow::Cow;
use std::fmt;

use super::solution::IMPOSSIBLE;
use crate::base::{Flaw, excerpt, printable, whole_number};

/// Bytes kept past the last cell, so that a whole vector can be loaded or stored at any cell.
pub const SLACK: usize = 128;

/// A cell's place as `(row, column)`, counted from 0.
pub type Point = (usize, usize);

/// Cells in reading order. One grid is reused for many boards, so it never shrinks.
#[derive(Clone, Default)]
pub struct Grid {
    rows: usize,
    cols: usize,
    bytes: Vec<u8>,
    /// Only if the cells are words. The bytes then only tell names from the rest.
    words: Option<Box<Words>>,
}

impl Grid {
    pub fn new(rows: usize, cols: usize, cells: &[u8]) -> Self {
        let mut grid = Self::default();
        grid.set(rows, cols, cells);
        grid
    }

    pub fn set(&mut self, rows: usize, cols: usize, cells: &[u8]) {
        self.reshape(rows, cols)[..rows * cols].copy_from_slice(cells);
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.set(other.rows, other.cols, other.cells());
        self.words.clone_from(&other.words);
    }

    pub fn of_words<'a>(cols: usize, cells: impl Iterator<Item = &'a str>) -> Self {
        let mut words = Words::default();
        let bytes: Vec<u8> = cells.map(|word| words.push(word)).collect();
        let mut grid = Self::new(bytes.len() / cols, cols, &bytes);
        grid.set_words(words);
        grid
    }

    /// Gives the cells that have just been set their words.
    pub fn set_words(&mut self, words: Words) {
        self.words = Some(Box::new(words));
    }

    /// Cuts the same cells into other rows.
    pub fn recut(&mut self, rows: usize, cols: usize) {
        debug_assert_eq!(rows * cols, self.len());
        self.rows = rows;
        self.cols = cols;
    }

    /// Changes the shape, for cells of one byte. Returns the cells with their slack.
    #[inline]
    pub fn reshape(&mut self, rows: usize, cols: usize) -> &mut [u8] {
        self.rows = rows;
        self.cols = cols;
        self.words = None;
        if self.bytes.len() < rows * cols + SLACK {
            self.bytes.resize(rows * cols + SLACK, 0);
        }
        &mut self.bytes
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn cols(&self) -> usize {
        self.cols
    }

    /// `(rows, columns)`.
    pub fn size(&self) -> (usize, usize) {
        (self.rows, self.cols)
    }

    pub fn len(&self) -> usize {
        self.rows * self.cols
    }

    #[inline(always)]
    pub fn cells(&self) -> &[u8] {
        &self.bytes[..self.len()]
    }

    #[inline(always)]
    pub fn view(&self) -> GridView<'_> {
        GridView { cells: self.cells(), cols: self.cols, words: self.words.as_deref() }
    }

    #[inline(always)]
    pub fn cells_mut(&mut self) -> &mut [u8] {
        &mut self.bytes[..self.rows * self.cols]
    }

    /// The cells, followed by at least [`SLACK`] bytes of no meaning.
    pub fn padded(&self) -> &[u8] {
        debug_assert!(self.bytes.len() >= self.len() + SLACK, "the grid was never given a shape");
        &self.bytes
    }

    pub fn at(&self, (row, col): Point) -> u8 {
        self.bytes[row * self.cols + col]
    }

    pub fn point(&self, index: usize) -> Point {
        (index / self.cols, index % self.cols)
    }
}

/// A board's cells, wherever they are held.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct GridView<'a> {
    pub cells: &'a [u8],
    pub cols: usize,
    pub words: Option<&'a Words>,
}

impl<'a> GridView<'a> {
    pub fn rows(self) -> usize {
        self.cells.len().checked_div(self.cols).unwrap_or(0)
    }

    /// The text of the cell at this index.
    pub fn word(self, cell: usize) -> &'a str {
        match self.words {
            Some(words) => words.get(cell),
            None => str::from_utf8(&self.cells[cell..=cell]).unwrap_or_default(),
        }
    }

    /// Appends the rows joined by `/`. A single row ends in `/`, which tells it from flat text.
    #[inline]
    pub fn spell(self, out: &mut Vec<u8>) {
        if let Some(words) = self.words {
            return words.spell(self.cols, out);
        }
        for row in self.cells.chunks(self.cols.max(1)) {
            out.extend_from_slice(row);
            out.push(b'/');
        }
        if self.cells.len() > self.cols {
            out.pop();
        }
    }
}

/// Every cell of a path through `corners`, in order; a corner comes twice. Each corner must share
/// a row or a column with the next.
pub fn cells_along(corners: &[Point]) -> impl Iterator<Item = Point> {
    let toward =
        |from: usize, to: usize| if from < to { from + 1 } else { from - usize::from(from > to) };
    corners.array_windows().flat_map(move |&[from, to]| {
        std::iter::successors(Some(from), move |&at| {
            (at != to).then(|| (toward(at.0, to.0), toward(at.1, to.1)))
        })
    })
}

impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        self.view() == other.view()
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        self.view().spell(&mut text);
        f.write_str(&String::from_utf8_lossy(&text))
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

pub const EMPTY: u8 = b'.';
pub const WALL: u8 = b'*';
/// The byte of a cell whose name is a word.
pub const NAMED: u8 = b'#';
const LONGEST_NAME: usize = 64;

/// Words that mean "no value" or a truth value, though their letters could be tiles.
pub const NOT_CELLS: [&str; 12] = [
    "null",
    "NULL",
    "None",
    "nan",
    "NaN",
    "inf",
    "Infinity",
    "true",
    "True",
    "false",
    "False",
    "undefined",
];

/// Each cell's word, in reading order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Words {
    text: String,
    ends: Vec<u32>,
}

impl Words {
    /// Returns the cell's byte.
    pub fn push(&mut self, word: &str) -> u8 {
        self.text += word;
        self.ends.push(self.text.len() as u32);
        match word.as_bytes() {
            &[cell @ (EMPTY | WALL)] => cell,
            _ => NAMED,
        }
    }

    pub fn get(&self, cell: usize) -> &str {
        let start = cell.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start as usize..self.ends[cell] as usize]
    }

    /// Appends them with spaces between, and rows joined by `/`.
    pub fn spell(&self, cols: usize, out: &mut Vec<u8>) {
        let words = (0..self.ends.len()).map(|cell| self.get(cell));
        // A row with no spaces would be read as a cell for each character.
        if cols == 1 && words.clone().any(|word| word.chars().count() > 1) {
            let rows = Vec::from_iter(words).join("] [");
            return out.extend_from_slice(format!("[[{rows}]]").as_bytes());
        }
        for (word, count) in words.zip(1usize..) {
            out.extend_from_slice(word.as_bytes());
            out.push(if count.is_multiple_of(cols) { b'/' } else { b' ' });
        }
        if self.ends.len() > cols {
            out.pop();
        }
    }
}

/// The cell that `word` spells. A name needs no quotes or guard in any output.
pub fn read_word(word: &str, has_zero_as_name: bool) -> Result<Cow<'_, str>, Flaw> {
    // pandas writes numbers so once a column has a gap.
    let number =
        if word.contains('.') { whole_number(word).filter(|&number| number >= 0) } else { None };
    let word = number.map_or(Cow::Borrowed(word), |number| number.to_string().into());
    let is_name_part = |c: char| {
        !c.is_ascii_punctuation() && !c.is_whitespace() && c != '\u{FFFD}' || c == '_' || c == '-'
    };
    let cause = match &*word {
        "." | "*" => return Ok(word),
        "" => "a cell is missing".into(),
        "0" if !has_zero_as_name => return Ok(".".into()),
        name if name.len() > LONGEST_NAME => {
            format!("a name is longer than the limit of {LONGEST_NAME} bytes")
        }
        name if NOT_CELLS.contains(&name) || name.eq_ignore_ascii_case(IMPOSSIBLE) => {
            format!("the board holds {name} in place of a cell")
        }
        name if name.chars().all(is_name_part) && !name.starts_with('-') && is_printable(name) => {
            return Ok(word);
        }
        other => format!(
            "'{}' is not a cell; a cell is a number or a word, '.' or '*'",
            excerpt(other.as_bytes())
        ),
    };
    Err(cause)
}

fn is_printable(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_graphic()) || printable(name) == name
}
