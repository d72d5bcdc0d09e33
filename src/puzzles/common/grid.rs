//! A rectangle of cells, each held as the ASCII character that spells it, or as a word.

use std::fmt;

use super::names::Words;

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
