//! Up to 64 places on a grid, and which of them lie on the paths between two.

use crate::puzzles::common::grid::Point;

pub const MOST_PIECES: usize = 64;

/// Each mask has a bit for each piece.
#[derive(Default)]
pub struct Pieces {
    pub places: Vec<Point>,
    /// By piece: those in its row, and those in its column.
    lines: Vec<[Line; 2]>,
}

/// The pieces before a row or a column, and those up to and with it.
#[derive(Clone, Copy, Default)]
struct Line {
    before: u64,
    through: u64,
}

impl Line {
    fn own(self) -> u64 {
        self.through ^ self.before
    }

    /// The pieces from the one line to the other, with both.
    fn span(self, other: Self) -> u64 {
        (self.through | other.through) & !(self.before & other.before)
    }
}

impl Pieces {
    pub fn set(&mut self, (rows, cols): (usize, usize), places: impl Iterator<Item = Point>) {
        self.places.clear();
        self.places.extend(places);
        let mut lines = [vec![Line::default(); rows], vec![Line::default(); cols]];
        for (piece, &(row, col)) in self.places.iter().enumerate() {
            lines[0][row].through |= 1 << piece;
            lines[1][col].through |= 1 << piece;
        }
        for lines in &mut lines {
            let mut before = 0;
            for line in lines {
                *line = Line { before, through: before | line.through };
                before = line.through;
            }
        }
        self.lines.clear();
        self.lines.extend(self.places.iter().map(|&(row, col)| [lines[0][row], lines[1][col]]));
    }

    /// What lies between two pieces on each of their paths.
    ///
    /// ```text
    /// a 0 0 0      path 0 runs along a's row and b's column,
    /// 1     0      and path 1 along a's column and b's row
    /// 1 1 1 b
    /// ```
    #[inline(always)]
    pub fn between(&self, a: usize, b: usize) -> [u64; 2] {
        let [row_a, col_a] = self.lines[a];
        let [row_b, col_b] = self.lines[b];
        let rectangle = row_a.span(row_b) & col_a.span(col_b) & !(1 << a | 1 << b);
        [rectangle & (row_a.own() | col_b.own()), rectangle & (col_a.own() | row_b.own())]
    }
}
