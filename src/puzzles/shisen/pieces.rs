//! Up to 64 places on a grid, and which of them lie on the paths between two.

use crate::puzzles::common::grid::Point;

pub const MOST_PIECES: usize = 64;

/// Each mask has a bit for each piece.
#[derive(Default)]
pub struct Pieces {
    pub places: Vec<Point>,
    /// By two pieces: what lies between them on each of their paths.
    between: Vec<[u64; 2]>,
}

/// The pieces before a row or a column, and those up to and with it.
#[derive(Clone, Copy, Default)]
struct LineMasks {
    before: u64,
    through: u64,
}

impl LineMasks {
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
        let mut lines = [vec![LineMasks::default(); rows], vec![LineMasks::default(); cols]];
        for (piece, &(row, col)) in self.places.iter().enumerate() {
            lines[0][row].through |= 1 << piece;
            lines[1][col].through |= 1 << piece;
        }
        for lines in &mut lines {
            let mut before = 0;
            for line in lines {
                *line = LineMasks { before, through: before | line.through };
                before = line.through;
            }
        }
        let lines_of = |&(row, col): &Point| [lines[0][row], lines[1][col]];
        let lines: Vec<_> = self.places.iter().map(lines_of).collect();
        self.between.clear();
        for (a, &of_a) in lines.iter().enumerate() {
            let to_each = lines.iter().enumerate();
            self.between.extend(to_each.map(|(b, &of_b)| paths(of_a, of_b, 1 << a | 1 << b)));
        }
    }

    /// By each other piece, what lies on the two paths to it.
    #[inline(always)]
    pub fn paths_from(&self, piece: usize) -> &[[u64; 2]] {
        let count = self.places.len();
        &self.between[piece * count..][..count]
    }
}

/// What lies between two pieces, which are given as their rows and columns.
///
/// ```text
/// a 0 0 0      path 0 runs along a's row and b's column,
/// 1     0      and path 1 along a's column and b's row
/// 1 1 1 b
/// ```
#[inline(always)]
fn paths([row_a, col_a]: [LineMasks; 2], [row_b, col_b]: [LineMasks; 2], ends: u64) -> [u64; 2] {
    let rectangle = row_a.span(row_b) & col_a.span(col_b) & !ends;
    [rectangle & (row_a.own() | col_b.own()), rectangle & (col_a.own() | row_b.own())]
}
