//! The columns that `--with` adds. Each one's name, help and value stand together in [`DEFINITIONS`].

use std::str::FromStr;

use fearless_simd::Level;
use serde::{Deserialize, Serialize};

use crate::base::{dispatch, listed};
use crate::notation::value::PlainType::{self, Float, Integer, Text};
use crate::puzzles::{
    Board, Detail, GridView, Move, Solution, Solver, StackAnswers, Status, Variant,
};
use crate::read::{Location, Series};
use crate::write::{Moves, Row};

/// An optional column of a key or a set. They are written in the order listed here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Column {
    /// The board in our spelling, and its `states`.
    Board,
    /// A set's `status` and `answer`. A key has those anyway.
    Answer,
    /// The presses or the paths.
    Moves,
    /// See [`Solution::difficulty`].
    Difficulty,
    /// See [`Solution::proof`].
    Proof,
    /// The board's `rows` and `cols`; 0 for an invalid record.
    Size,
    /// The record's `FILE:LINE`, or its row in a format that has no lines.
    Source,
    /// See [`Board::fingerprint`]. Empty for an invalid record.
    Fingerprint,
    /// See [`Board::prompt`]. Empty for an invalid record.
    Prompt,
    /// See [`Solver::hints`]. A row whose hints take too much search is undecided.
    Hints,
    /// `win_rate`; see [`Solver::win_rate`].
    WinRate,
}

struct Definition {
    /// The column, and its name in `--with`.
    choice: (Column, &'static str),
    help: &'static str,
    fields: &'static [(&'static str, PlainType)],
    /// Gives the row a value for each field.
    write: fn(&ColumnValues<'_>, &mut Row<'_>),
}

/// In the order of [`Column`].
static DEFINITIONS: [Definition; 11] = [
    Definition {
        choice: (Column::Board, "board"),
        help: "The board as puzzlekey spells it, and its states",
        fields: &[("board", Text), ("states", Integer)],
        write: |values, row| {
            row.board(values.grid);
            row.number(values.states.into());
        },
    },
    Definition {
        choice: (Column::Answer, "answer"),
        help: "For generate: the status and the answer",
        fields: &[("status", Text), ("answer", Text)],
        write: |values, row| {
            row.text(values.solution.map_or("", |solution| solution.status().name()));
            row.text(values.solution.map_or("", Solution::answer));
        },
    },
    Definition {
        choice: (Column::Moves, "moves"),
        help: "The presses, or the path of each pair",
        fields: &[("moves", PlainType::Moves)],
        write: |values, row| write_moves(values.moves, row),
    },
    Definition {
        choice: (Column::Difficulty, "difficulty"),
        help: "The fewest presses, or the rounds of removals",
        fields: &[("difficulty", Integer)],
        write: |values, row| row.number(values.difficulty.into()),
    },
    Definition {
        choice: (Column::Proof, "proof"),
        help: "Why an impossible board is impossible",
        fields: &[("proof", Text)],
        write: |values, row| row.text(values.proof),
    },
    Definition {
        choice: (Column::Size, "size"),
        help: "The board's rows and cols",
        fields: &[("rows", Integer), ("cols", Integer)],
        write: |values, row| {
            row.number(values.grid.rows() as u64);
            row.number(values.grid.cols as u64);
        },
    },
    Definition {
        choice: (Column::Source, "source"),
        help: "The record's FILE:LINE",
        fields: &[("source", Text)],
        write: |values, row| row.text(&values.at.map(|at| at.to_string()).unwrap_or_default()),
    },
    Definition {
        choice: (Column::Fingerprint, "fingerprint"),
        help: "A hash that turned, mirrored and renamed boards share",
        fields: &[("fingerprint", Text)],
        write: |&ColumnValues { variant, grid, states, .. }, row| match variant {
            Some(kind) => {
                row.plain_text(hexadecimal(kind.fingerprint(grid, states)).as_flattened())
            }
            None => row.text(""),
        },
    },
    Definition {
        choice: (Column::Prompt, "prompt"),
        help: "The rules and the board as a question in plain English",
        fields: &[("prompt", Text)],
        write: |values, row| row.text(&values.board.map(Board::prompt).unwrap_or_default()),
    },
    Definition {
        choice: (Column::Hints, "hints"),
        help: "Every first move that leaves a best solution open",
        fields: &[("hints", PlainType::Moves)],
        write: |values, row| write_moves(Moves::List(&values.solver_columns.hints), row),
    },
    Definition {
        choice: (Column::WinRate, "win-rate"),
        help: "The share of 200 random games that clear the board",
        fields: &[("win_rate", Float)],
        write: |values, row| row.float(values.solver_columns.win_rate),
    },
];

/// Reads a name of `--with`, which may also be spelled as its column is.
impl FromStr for Column {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let column = Self::choices().find(|(_, known, _)| *known == name.replace('_', "-"));
        let names = || listed(Self::choices().map(|(_, name, _)| name));
        column.map(|(column, ..)| column).ok_or_else(|| format!("the columns are {}", names()))
    }
}

impl Column {
    /// Every column, with its name in `--with` and a line of help.
    pub fn choices() -> impl Iterator<Item = (Self, &'static str, &'static str)> {
        DEFINITIONS
            .iter()
            .map(|&Definition { choice: (column, name), help, .. }| (column, name, help))
    }

    /// Each once, in the order in which they are written, without the one that the output has anyway.
    pub(crate) fn in_order(columns: &[Self], own: Self) -> Vec<Self> {
        let all = Self::choices().map(|(column, ..)| column);
        all.filter(|&column| columns.contains(&column) && column != own).collect()
    }

    pub(crate) fn fields(self) -> &'static [(&'static str, PlainType)] {
        DEFINITIONS[self as usize].fields
    }

    /// What the solver must make for these columns.
    pub(crate) fn detail(columns: &[Self]) -> Detail {
        let has = |column| columns.contains(&column);
        Detail {
            moves: has(Self::Moves) || has(Self::Hints),
            difficulty: has(Self::Difficulty),
            proof: has(Self::Proof),
        }
    }

    /// Whether any of them comes from solving the board.
    pub(crate) fn need_solutions(columns: &[Self]) -> bool {
        Self::detail(columns) != Detail::default()
            || columns.iter().any(|column| matches!(column, Self::Answer | Self::WinRate))
    }

    /// Whether any of them needs more of a board than a stack keeps.
    pub(crate) fn are_one_by_one(columns: &[Self]) -> bool {
        columns.iter().any(|column| matches!(column, Self::Prompt | Self::Hints | Self::WinRate))
    }
}

/// What the columns of one row are made from.
pub struct ColumnValues<'a> {
    /// `None` for an invalid record, whose grid is empty.
    pub variant: Option<Variant>,
    pub grid: GridView<'a>,
    pub states: u8,
    pub moves: Moves<'a>,
    pub difficulty: u32,
    pub proof: &'a str,
    /// `None` for a board that comes from no input.
    pub at: Option<Location<'a>>,
    pub solver_columns: &'a SolverColumns,
    /// `None` for an invalid record, or one in a stack.
    pub board: Option<&'a Board>,
    /// `None` in a stack.
    pub solution: Option<&'a Solution>,
}

/// The values that take a search of their own, which no stack can give.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SolverColumns {
    hints: Vec<Move>,
    win_rate: f64,
}

pub static NO_SOLVER_COLUMNS: SolverColumns = SolverColumns { hints: Vec::new(), win_rate: 0.0 };

impl SolverColumns {
    /// Solves `board`, and finds those that `columns` ask for. The solver is left with the solution,
    /// which is undecided if one of them takes too much search.
    pub fn solve(columns: &[Column], board: &Board, solver: &mut Solver) -> Self {
        solver.solve(board);
        let mut solver_columns = Self::default();
        if !Column::are_one_by_one(columns) || solver.solution.status() == Status::Undecided {
            return solver_columns;
        }
        let mut best = std::mem::take(&mut solver.solution);
        let limit = board.variant().limit_under(solver.effort().search);
        if columns.contains(&Column::Hints) {
            match solver.hints_of(board, &best) {
                Some(hints) => solver_columns.hints = hints,
                None => best.give_up("finding the hints takes more search than", limit),
            }
        }
        if columns.contains(&Column::WinRate) {
            match solver.win_rate_of(board, best.status()) {
                Some(rate) => solver_columns.win_rate = rate,
                None => best.give_up("playing the games of the win rate takes more than", limit),
            }
        }
        solver.solution = best;
        solver_columns
    }
}

impl<'a> ColumnValues<'a> {
    #[inline(always)]
    pub fn of(
        board: Option<&'a Board>,
        (solution, solver_columns): (&'a Solution, &'a SolverColumns),
        at: Option<Location<'a>>,
    ) -> Self {
        Self {
            variant: board.map(Board::variant),
            grid: board.map_or_else(GridView::default, |board| board.grid().view()),
            states: board.map_or(0, Board::states),
            moves: Moves::List(solution.moves()),
            difficulty: solution.difficulty(),
            proof: solution.proof(),
            solver_columns,
            board,
            solution: Some(solution),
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
            solver_columns: &NO_SOLVER_COLUMNS,
            board: None,
            solution: None,
        }
    }

    #[inline(always)]
    pub fn write(&self, columns: &[Column], row: &mut Row<'_>) {
        for &column in columns {
            (DEFINITIONS[column as usize].write)(self, row);
        }
    }
}

fn write_moves(moves: Moves<'_>, row: &mut Row<'_>) {
    dispatch!(Level::new(), simd => row.moves(simd, moves));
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
