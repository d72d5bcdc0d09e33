//! The values of the columns that `--with` adds.

use super::options::Column;
use crate::notation::moves::Moves;
use crate::puzzles::board::Board;
use crate::puzzles::common::grid::GridView;
use crate::puzzles::common::solution::Solution;
use crate::puzzles::common::stack::StackAnswers;
use crate::puzzles::variant::Variant;
use crate::read::record::{Location, Series};
use crate::write::row::Row;

pub struct Optional<'a> {
    /// `None` for an invalid record, whose grid is empty.
    pub variant: Option<Variant>,
    pub grid: GridView<'a>,
    pub states: u8,
    pub moves: Moves<'a>,
    pub difficulty: u32,
    pub proof: &'a str,
    pub at: Location<'a>,
}

impl<'a> Optional<'a> {
    #[inline(always)]
    pub fn of(board: Option<&'a Board>, solution: &'a Solution, at: Location<'a>) -> Self {
        Self {
            variant: board.map(Board::variant),
            grid: board.map_or_else(GridView::default, |board| board.grid().view()),
            states: board.map_or(0, Board::states),
            moves: Moves::List(solution.moves()),
            difficulty: solution.difficulty(),
            proof: solution.proof(),
            at,
        }
    }

    /// Only what the solver was asked for means anything.
    #[inline(always)]
    pub fn of_stacked(
        series: &Series<'a>,
        answers: &'a StackAnswers,
        board: usize,
        at: Location<'a>,
    ) -> Self {
        let cells = series.stack.cells(board);
        let (_, cols) = series.stack.sizes[board];
        let is_impossible = answers.numbers[board] == StackAnswers::IMPOSSIBLE;
        let presses = if is_impossible { 0 } else { answers.numbers[board] };
        let moves = stacked_moves(series, answers, board);
        let proof = if is_impossible { &answers.proofs[board] } else { "" };
        Self {
            variant: Some(series.model.variant()),
            grid: GridView { cells, cols, words: None },
            states: series.model.states(),
            moves,
            difficulty: presses.into(),
            proof,
            at,
        }
    }

    /// Any column but the moves, which alone are worth their place in the loop over a series.
    #[inline(never)]
    pub fn write_other(&self, column: Column, row: &mut Row<'_>) {
        match column {
            Column::Board => {
                row.board(self.grid);
                row.number(self.states.into());
            }
            Column::Difficulty => row.number(self.difficulty.into()),
            Column::Proof => row.text(self.proof),
            Column::Size => {
                row.number(self.grid.rows() as u64);
                row.number(self.grid.cols as u64);
            }
            Column::Source => row.text(&self.at.to_string()),
            Column::Fingerprint => {
                let fingerprint =
                    self.variant.map(|variant| variant.fingerprint(self.grid, self.states));
                row.plain_text(
                    fingerprint
                        .map(hexadecimal)
                        .as_ref()
                        .map_or(&[], |digits| digits.as_flattened()),
                );
            }
            Column::Moves => debug_assert!(false, "the caller writes the moves"),
        }
    }
}

fn hexadecimal(value: u128) -> [[u8; 2]; 16] {
    let digit = |half: u8| if half < 10 { b'0' + half } else { b'a' - 10 + half };
    value.to_be_bytes().map(|byte| [digit(byte >> 4), digit(byte & 15)])
}

#[inline(always)]
pub fn stacked_moves<'a>(
    series: &Series<'_>,
    answers: &'a StackAnswers,
    board: usize,
) -> Moves<'a> {
    let (rows, cols) = series.stack.sizes[board];
    let has_presses = !matches!(answers.numbers[board], 0 | StackAnswers::IMPOSSIBLE);
    match answers.bytes(board).get(..rows * cols) {
        Some(grid) if has_presses => Moves::Presses { grid, cols },
        _ => Moves::List(&[]),
    }
}
