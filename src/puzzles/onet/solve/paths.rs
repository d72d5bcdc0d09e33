//! Which cells are taken, as bits; whether a path joins two of them; and which path a key gives.

use crate::base::bits;
use crate::puzzles::common::{Move, Point};

pub const MAX_SIDE: usize = 32;

/// A cell, counted from 1. Lines 0 and side + 1 are just outside the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    pub row: u8,
    pub col: u8,
}

/// For each line, a bit for each place on it that no path may cross.
#[derive(Clone, Debug)]
pub struct Lines(pub [u64; MAX_SIDE + 2]);

#[derive(Clone, Debug)]
pub struct Occupancy {
    pub by_row: Lines,
    pub by_col: Lines,
}

/// How far a path can run straight from a cell, as a bit for each column and for each row.
#[derive(Clone, Copy, Default)]
pub struct Sight {
    pub spot: Spot,
    pub along_row: u64,
    pub along_col: u64,
}

impl Spot {
    /// The cell of this index in reading order.
    pub fn of(cell: usize, cols: usize) -> Self {
        Self { row: (cell / cols + 1) as u8, col: (cell % cols + 1) as u8 }
    }

    /// Counted from 0, as everywhere else.
    pub fn point(self) -> Point {
        (usize::from(self.row - 1), usize::from(self.col - 1))
    }

    #[inline]
    pub fn touches(self, other: Self) -> bool {
        self.row.abs_diff(other.row) + self.col.abs_diff(other.col) == 1
    }
}

impl Occupancy {
    /// An empty board.
    pub fn new((rows, cols): (usize, usize), is_inside: bool) -> Self {
        let fence = |side: usize| if is_inside { 1 | 1 << (side + 1) } else { 1 << (side + 2) };
        Self { by_row: Lines([fence(cols); _]), by_col: Lines([fence(rows); _]) }
    }

    #[inline]
    pub fn is_taken(&self, spot: Spot) -> bool {
        self.by_row.0[usize::from(spot.row)] >> spot.col & 1 == 1
    }

    #[inline]
    pub fn put(&mut self, Spot { row, col }: Spot) {
        self.by_row.0[usize::from(row)] |= 1 << col;
        self.by_col.0[usize::from(col)] |= 1 << row;
    }

    #[inline]
    pub fn clear(&mut self, pair: [Spot; 2]) {
        for Spot { row, col } in pair {
            self.by_row.0[usize::from(row)] &= !(1 << col);
            self.by_col.0[usize::from(col)] &= !(1 << row);
        }
    }

    /// Whether a path of up to three segments joins them. Either may be taken or not.
    #[inline]
    pub fn joins(&self, a: Spot, b: Spot) -> bool {
        self.links(&self.sight(a), &self.sight(b))
    }

    #[inline(always)]
    pub fn sight(&self, spot: Spot) -> Sight {
        let along_row = reach(self.by_row.0[usize::from(spot.row)], spot.col);
        let along_col = reach(self.by_col.0[usize::from(spot.col)], spot.row);
        Sight { spot, along_row, along_col }
    }

    /// [`Occupancy::joins`], for cells whose sights are known. A path's middle segment must lie on
    /// a line that both cells see, and be free between them.
    ///
    /// ```text
    /// # . a . . #     a sees       0 1 1 1 1 0
    /// . # # . . .     free between 1 0 0 1 1 1
    /// . . . b # .     b sees       1 1 1 1 0 0
    ///                 all three    0 0 0 1 0 0
    /// ```
    #[inline(always)]
    pub fn links(&self, a: &Sight, b: &Sight) -> bool {
        let cols = a.along_row & b.along_row;
        let rows = a.along_col & b.along_col;
        cols | rows != 0
            && (self.by_col.free(cols, between(a.spot.row, b.spot.row)).next().is_some()
                || self.by_row.free(rows, between(a.spot.col, b.spot.col)).next().is_some())
    }
}

impl Lines {
    /// The `lines` that are free at all of some `places`.
    #[inline(always)]
    pub fn free(&self, lines: u64, places: u64) -> impl Iterator<Item = usize> {
        bits(lines).filter(move |&line| self.0[line] & places == 0)
    }
}

/// The places strictly between two.
#[inline(always)]
pub fn between(a: u8, b: u8) -> u64 {
    let below = |place: u8| (1u64 << place) - 1;
    below(a.max(b)) & !below(a.min(b) + 1)
}

/// The run of free places around `at`, with `at` itself.
#[inline]
pub fn reach(line: u64, at: u8) -> u64 {
    let after = line & (u64::MAX << (at + 1));
    let before = line & !(u64::MAX << at);
    let below_next = !after & after.wrapping_sub(1);
    // The shift puts a bit in, so that a line with nothing before `at` needs no branch.
    let above_previous = u64::MAX << (before << 1 | 1).ilog2();
    below_next & above_previous
}

/// The move that joins two tiles on `field`, if any does.
pub fn best_move(field: &Occupancy, [from, to]: [Spot; 2]) -> Option<Move> {
    let mut field = field.clone();
    // Two tiles of one line then see each other's place.
    field.clear([from, to]);
    let [a, b] = [from, to].map(|end| field.sight(end));
    let cols = field.by_col.free(a.along_row & b.along_row, between(from.row, to.row));
    let rows = field.by_row.free(a.along_col & b.along_col, between(from.col, to.col));
    let along_rows = cols.map(|col| [from, to].map(|end| Spot { col: col as u8, ..end }));
    let along_cols = rows.map(|row| [from, to].map(|end| Spot { row: row as u8, ..end }));
    let path_of = |[first, second]: [Spot; 2]| {
        let mut path = vec![from, first, second, to];
        path.dedup();
        path
    };
    // Two tiles of one line "cross" anywhere on it. The straight path is among those, and beats them.
    let path = along_rows
        .chain(along_cols)
        .map(path_of)
        .min_by_key(|path| (path.len(), length(path), path.clone()))?;
    let bend = |index: usize| {
        let spot = path[1..path.len() - 1].get(index)?;
        Some((i32::from(spot.row) - 1, i32::from(spot.col) - 1))
    };
    Some(Move::Join { from: from.point(), bends: [bend(0), bend(1)], to: to.point() })
}

fn length(path: &[Spot]) -> usize {
    path.array_windows()
        .map(|[a, b]| usize::from(a.row.abs_diff(b.row) + a.col.abs_diff(b.col)))
        .sum()
}
