//! What an answer calls the first row and column.

use std::fmt::Display;

use super::grid::Point;
use crate::report::words::Flaw;

/// 0 or 1. Places are counted from 0 inside the program, and by this in a reason.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Base(pub u8);

impl Base {
    /// `(row, column)`, which may lie before the board.
    pub fn place<T: TryInto<i128>>(self, (row, col): (T, T)) -> impl Display {
        let shifted = |line: T| line.try_into().unwrap_or_default() + i128::from(self.0);
        format!("({}, {})", shifted(row), shifted(col))
    }

    /// Says that a place is not on a board of this size.
    pub fn outside(self, at: Point, (rows, cols): (usize, usize)) -> Flaw {
        format!("{} is outside the {rows}x{cols} board, counting from {}", self.place(at), self.0)
    }
}
