//! From spelled cells to a valid board: its shape, its states and the rules.

use std::str::FromStr;

use fearless_simd::{Level, Simd, dispatch};

use super::error::BoardError;
use super::spelling;
use super::spelling::Spelled;
use super::value::Value;
use crate::puzzles::board::{Board, Kind};
use crate::puzzles::clock::board::{DEFAULT_STATES, check_states};
use crate::puzzles::common::grid::Grid;
use crate::read::options::ReadOptions;
use crate::words::{Flaw, counted};

/// What is known of a board from outside its spelling.
#[derive(Clone, Copy)]
pub struct Hints {
    /// The record's own size fields, which must agree with the board.
    pub rows: Option<usize>,
    pub cols: Option<usize>,
    /// `--size`, which only cuts flat boards.
    pub size: Option<(usize, usize)>,
    /// `None` if neither the record nor a flag gives them.
    pub states: Option<u8>,
}

impl Hints {
    pub fn new(options: &ReadOptions) -> Self {
        Self { rows: None, cols: None, size: options.size, states: options.states }
    }
}

/// Finishes a board whose grid has just been spelled.
#[inline(always)]
pub fn finish<S: Simd>(
    simd: S,
    board: &mut Board,
    spelled: Spelled,
    hints: &Hints,
) -> Result<(), Flaw> {
    if spelled.flat {
        cut_rows(&mut board.grid, spelled.kind, hints.rows.zip(hints.cols).or(hints.size))?;
    }
    let (rows, cols) = (board.rows(), board.cols());
    if hints.rows.unwrap_or(rows) != rows || hints.cols.unwrap_or(cols) != cols {
        let (said_rows, said_cols) = (hints.rows.unwrap_or(rows), hints.cols.unwrap_or(cols));
        return Err(format!(
            "the size fields say {said_rows}x{said_cols}, but the board is {rows}x{cols}"
        ));
    }
    board.check(simd, spelled.kind, hints.states)
}

fn cut_rows(grid: &mut Grid, kind: Kind, size: Option<(usize, usize)>) -> Result<(), Flaw> {
    const LOST_ZEROS: &str = "a spreadsheet may have dropped leading zeros";
    let (length, side) = (grid.len(), grid.len().isqrt());
    let (rows, cols) = match size {
        Some((rows, cols)) if rows.checked_mul(cols) == Some(length) => (rows, cols),
        Some((rows, cols)) => {
            let cells = counted(length, "cell", "cells");
            let cause = format!("the board has {cells}, which does not fit the size {rows}x{cols}");
            let is_short = kind.is_numeric() && length < rows.saturating_mul(cols);
            return Err(if is_short { format!("{cause}; {LOST_ZEROS}") } else { cause });
        }
        None if !kind.is_numeric() => (1, length),
        None if side > 1 && side * side == length => (side, side),
        None => {
            return Err(format!(
                "the board is {} with no row breaks, which is not a square of 4, 9, 16, …; \
                 {LOST_ZEROS} (save the column as text, or give --size)",
                counted(length, "digit", "digits")
            ));
        }
    };
    grid.reshape(rows, cols);
    Ok(())
}

/// [`finish`] for code that is not in a hurry.
pub fn finish_anywhere(
    board: &mut Board,
    spelled: Spelled,
    hints: &Hints,
) -> Result<(), BoardError> {
    dispatch!(Level::new(), simd => finish(simd, board, spelled, hints))
        .map_err(|cause| BoardError::new(Some(spelled.kind), cause))
}

impl Board {
    /// Reads a board in any spelling that the command line takes. `states` applies to a clock
    /// board; [`str::parse`] uses 4.
    ///
    /// ```
    /// let lights_out = puzzlekey::Board::parse("[[1, 1, 1], [1, 1, 1], [1, 1, 1]]", 2)?;
    /// assert_eq!(lights_out.solve().answer(), "5");
    /// # Ok::<(), puzzlekey::BoardError>(())
    /// ```
    pub fn parse(text: &str, states: u8) -> Result<Self, BoardError> {
        let mut board = Self::blank();
        let spelled = spelling::parse(Value::of_text(text), &mut board.grid)?;
        if spelled.kind.is_numeric() {
            check_states(states.into())
                .map_err(|cause| BoardError::new(Some(spelled.kind), cause))?;
        }
        finish_anywhere(
            &mut board,
            spelled,
            &Hints { rows: None, cols: None, size: None, states: Some(states) },
        )?;
        Ok(board)
    }
}

impl FromStr for Board {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        Self::parse(text, DEFAULT_STATES)
    }
}
