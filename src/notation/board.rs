//! From spelled cells to a valid board: its shape, its states and the rules.

use std::str::FromStr;

use super::cells::{BoardError, Cells, Notation};
use super::marks::Symbols;
use super::spelling;
use super::spelling::Spelled;
use super::value::Value;
use crate::base::{Flaw, counted};
use crate::puzzles::{Board, Grid, Kind, Variant, check_states};

/// What is known of a board from outside its spelling.
#[derive(Clone, Copy, Default)]
pub struct BoardContext {
    /// The record's own size fields, or the size of grids, which must agree with the board.
    pub rows: Option<usize>,
    pub cols: Option<usize>,
    /// The record's fields of those names. They may be pixels, so they only cut a board that they fit.
    pub height_and_width: Option<(usize, usize)>,
    /// `--size`, which only cuts flat boards.
    pub size: Option<(usize, usize)>,
    pub states: Option<u8>,
    /// `--inside`, which adds its rule to each record's own kind.
    pub is_inside: bool,
    /// The record's own kind, or that of records that name none. The cells have been held to it.
    pub variant: Option<Variant>,
    /// The states are the number of `--cells`, so no record can have others.
    pub has_symbols: bool,
}

/// Finishes a board whose grid has just been spelled.
#[inline(always)]
pub fn finish(
    board: &mut Board,
    spelled: Spelled,
    context: &BoardContext,
) -> Result<(), BoardError> {
    let error = |cause: Flaw| BoardError::new(Some(spelled.kind), cause);
    if spelled.flat {
        let fits =
            |&(rows, cols): &(usize, usize)| rows.checked_mul(cols) == Some(board.grid().len());
        let size = context
            .rows
            .zip(context.cols)
            .or(context.height_and_width.filter(fits))
            .or(context.size);
        cut_rows(board.grid_mut(), spelled.kind, size).map_err(error)?;
    }
    let (rows, cols) = (board.rows(), board.cols());
    if context.rows.unwrap_or(rows) != rows || context.cols.unwrap_or(cols) != cols {
        let said_rows = context.rows.unwrap_or(rows);
        let said_cols = context.cols.unwrap_or(cols);
        let is_flag = context.size == Some((said_rows, said_cols));
        let source = if is_flag { "the size is given as" } else { "the size fields say" };
        let cause = format!("{source} {said_rows}x{said_cols}, but the board is {rows}x{cols}");
        return Err(error(cause));
    }
    let states = context.states.or(spelled.is_boolean.then_some(2));
    let variant = context.variant.filter(|variant| variant.kind() == spelled.kind);
    board.check(variant.unwrap_or(spelled.kind.into()), states).map_err(error)
}

fn cut_rows(grid: &mut Grid, kind: Kind, size: Option<(usize, usize)>) -> Result<(), Flaw> {
    const LOST_ZEROS: &str = "a spreadsheet may have dropped leading zeros";
    let length = grid.len();
    let side = grid.len().isqrt();
    let (rows, cols) = match size {
        Some((rows, cols)) if rows.checked_mul(cols) == Some(length) => (rows, cols),
        Some((rows, cols)) => {
            let cause = does_not_fit(length, (rows, cols));
            let is_short = kind.descriptor().has_hands && length < rows.saturating_mul(cols);
            return Err(if is_short { format!("{cause}; {LOST_ZEROS}") } else { cause });
        }
        None if !kind.descriptor().has_hands && side > 2 && side * side == length => {
            return Err(format!(
                "the board is {length} cells with no row breaks, which could be a square or one \
                 row; give --size {side} for a square, or end the row with /"
            ));
        }
        None if !kind.descriptor().has_hands => (1, length),
        None if side > 1 && side * side == length => (side, side),
        None => {
            return Err(format!(
                "the board is {} with no row breaks, which is not a square of 4, 9, 16, …; \
                 {LOST_ZEROS} (save the column as text, or give --size)",
                counted(length, "digit", "digits")
            ));
        }
    };
    grid.recut(rows, cols);
    Ok(())
}

fn does_not_fit(length: usize, (rows, cols): (usize, usize)) -> Flaw {
    let cells = counted(length, "cell", "cells");
    format!("the board has {cells}, which does not fit the size {rows}x{cols}")
}

/// Reads a board that stands in no record.
pub fn parse_board(
    value: Value<'_>,
    notation: Notation,
    context: &BoardContext,
) -> Result<Board, BoardError> {
    let mut board = Board::blank();
    let spelled = spelling::parse(value, notation, board.grid_mut())?;
    if let Some(kind) = notation.kind.filter(|&kind| kind != spelled.kind) {
        let cause = format!("the cells are those of a {} board", spelled.kind);
        return Err(BoardError::new(Some(kind), cause));
    }
    finish(&mut board, spelled, context)?;
    Ok(board)
}

/// For a board that was refused: the flag that would make it one of two symbols, if any would.
pub fn suggest_symbols(
    value: Value<'_>,
    notation: Notation,
    context: &BoardContext,
) -> Option<String> {
    if notation.symbols.is_some() {
        return None;
    }
    let symbols = Symbols::two_in(&value.text())?;
    let board = parse_board(value, Notation::new(notation.kind, Some(symbols)), context).ok()?;
    // A few tiles of one letter are likelier to be just that.
    let is_tile = |cell| Kind::of_cell(cell).is_some_and(|kind| kind != board.kind());
    let are_tiles = symbols.to_string().bytes().all(is_tile);
    (board.rows() > 1 && (!are_tiles || board.cells().len() >= 9))
        .then(|| format!("for lights of two symbols, give --cells '{symbols}', with off first"))
}

impl Board {
    /// Reads a board in any spelling that the command line takes. `states` applies to a clock
    /// board; [`str::parse`] uses 4, or 2 for `true` and `false`.
    ///
    /// ```
    /// let lights_out = puzzlekey::Board::parse("[[1, 1, 1], [1, 1, 1], [1, 1, 1]]", 2)?;
    /// assert_eq!(lights_out.solve().answer(), "5");
    /// # Ok::<(), puzzlekey::BoardError>(())
    /// ```
    pub fn parse(text: &str, states: u8) -> Result<Self, BoardError> {
        let mut board = Self::blank();
        let spelled = spelling::parse(Value::of_text(text), Notation::default(), board.grid_mut())?;
        board.completed(spelled, states)
    }

    /// A board from its cells in reading order. Each is the ASCII character that spells it; a hand
    /// may also be its number. `states` applies to a clock board.
    ///
    /// ```
    /// use puzzlekey::{Board, Kind};
    ///
    /// let board = Board::from_cells(Kind::Clock, (2, 3), &[0, 1, 1, 0, 0, 1], 2)?;
    /// assert_eq!(board.cells(), b"011001");
    /// assert_eq!(board, Board::parse("011/001", 2)?);
    /// # Ok::<(), puzzlekey::BoardError>(())
    /// ```
    pub fn from_cells(
        kind: Kind,
        (rows, cols): (usize, usize),
        cells: &[u8],
        states: u8,
    ) -> Result<Self, BoardError> {
        let invalid = |cause| BoardError::new(Some(kind), cause);
        kind.descriptor().check_size((rows, cols)).map_err(invalid)?;
        if cells.len() != rows * cols {
            return Err(invalid(does_not_fit(cells.len(), (rows, cols))));
        }
        let spell = |&cell: &u8| if cell <= 9 { b'0' + cell } else { cell };
        let mut reader = Cells::new(Notation::new(Some(kind), None));
        for cell in cells.iter().map(spell) {
            if reader.push_word(&[cell]).is_err() || reader.kind != Some(kind) {
                return Err(invalid(format!(
                    "{:?} is not a cell of a {kind} board",
                    char::from(cell)
                )));
            }
        }
        let mut board = Self::blank();
        reader.store(true, board.grid_mut());
        board.grid_mut().recut(rows, cols);
        board.completed(Spelled { kind, flat: false, is_boolean: false, zeros: 0 }, states)
    }

    fn completed(mut self, spelled: Spelled, states: u8) -> Result<Self, BoardError> {
        if spelled.kind.descriptor().has_hands {
            check_states(states.into())
                .map_err(|cause| BoardError::new(Some(spelled.kind), cause))?;
        }
        let context = BoardContext { states: Some(states), ..BoardContext::default() };
        finish(&mut self, spelled, &context)?;
        Ok(self)
    }
}

impl FromStr for Board {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        parse_board(Value::of_text(text), Notation::default(), &BoardContext::default())
    }
}
