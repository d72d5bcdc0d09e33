//! The values of the columns that `--with` adds.

use fearless_simd::{Level, Simd};
use serde::{Deserialize, Serialize};

use super::options::Column;
use crate::notation::moves::Moves;
use crate::notation::value::{Form, Value};
use crate::puzzles::board::Board;
use crate::puzzles::common::grid::GridView;
use crate::puzzles::common::solution::{Move, Solution, Status};
use crate::puzzles::common::stack::StackAnswers;
use crate::puzzles::solver::Solver;
use crate::puzzles::variant::Variant;
use crate::read::record::{Location, Series};
use crate::vector::dispatch::dispatch;
use crate::write::row::Row;

pub struct Optional<'a> {
    /// `None` for an invalid record, whose grid is empty.
    pub variant: Option<Variant>,
    pub grid: GridView<'a>,
    pub states: u8,
    pub moves: Moves<'a>,
    pub difficulty: u32,
    pub proof: &'a str,
    /// `None` for a board that comes from no input.
    pub at: Option<Location<'a>>,
    pub aids: &'a Aids,
    /// `None` for an invalid record, or one in a stack.
    pub board: Option<&'a Board>,
}

/// The values that take a search of their own, which no stack can give.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Aids {
    hints: Vec<Move>,
    win_rate: f64,
}

pub static NO_AIDS: Aids = Aids { hints: Vec::new(), win_rate: 0.0 };

impl Aids {
    pub fn are_among(columns: &[Column]) -> bool {
        columns
            .iter()
            .any(|column| matches!(column, Column::Prompt | Column::Hints | Column::WinRate))
    }

    /// Solves `board`, and finds those that `columns` ask for. The solver is left with the solution,
    /// which is undecided if one of them takes too much search.
    pub fn solve(columns: &[Column], board: &Board, solver: &mut Solver) -> Self {
        solver.solve(board);
        let mut aids = Self::default();
        if !Self::are_among(columns) || solver.solution.status() == Status::Undecided {
            return aids;
        }
        let mut best = std::mem::take(&mut solver.solution);
        let limit = board.variant().limit_under(solver.effort().search);
        if columns.contains(&Column::Hints) {
            match solver.hints_of(board, &best) {
                Some(hints) => aids.hints = hints,
                None => best.give_up("finding the hints takes more search than", limit),
            }
        }
        if columns.contains(&Column::WinRate) {
            match solver.win_rate_of(board, best.status()) {
                Some(rate) => aids.win_rate = rate,
                None => best.give_up("playing the games of the win rate takes more than", limit),
            }
        }
        solver.solution = best;
        aids
    }
}

impl<'a> Optional<'a> {
    #[inline(always)]
    pub fn of(
        board: Option<&'a Board>,
        (solution, aids): (&'a Solution, &'a Aids),
        at: Option<Location<'a>>,
    ) -> Self {
        Self {
            variant: board.map(Board::variant),
            grid: board.map_or_else(GridView::default, |board| board.grid().view()),
            states: board.map_or(0, Board::states),
            moves: Moves::List(solution.moves()),
            difficulty: solution.difficulty(),
            proof: solution.proof(),
            aids,
            board,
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
        let moves = stacked_moves(series, answers, board);
        let proof = if is_impossible { &answers.proofs[board] } else { "" };
        Self {
            variant: Some(series.model.variant()),
            grid: GridView { cells, cols, words: None },
            states: series.model.states(),
            moves,
            difficulty: if is_impossible { 0 } else { answers.numbers[board].into() },
            proof,
            at: Some(at),
            aids: &NO_AIDS,
            board: None,
        }
    }

    #[inline(always)]
    pub fn write<S: Simd>(&self, simd: S, columns: &[Column], row: &mut Row<'_>) {
        for &column in columns {
            if column == Column::Moves {
                row.moves(simd, self.moves)
            } else {
                self.write_other(column, row)
            }
        }
    }

    /// Any column but the moves, which alone are worth their place in the loop over a series.
    #[inline(never)]
    fn write_other(&self, column: Column, row: &mut Row<'_>) {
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
            Column::Source => row.text(&self.at.map(|at| at.to_string()).unwrap_or_default()),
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
            Column::Prompt => row.text(&self.board.map(Board::prompt).unwrap_or_default()),
            Column::Hints => {
                dispatch!(Level::new(), simd => row.moves(simd, Moves::List(&self.aids.hints)))
            }
            Column::WinRate => {
                // A point in every value keeps the column's type.
                let text = format!("{:?}", self.aids.win_rate);
                row.value(Value { bytes: text.as_bytes(), form: Form::Json }, false);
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
