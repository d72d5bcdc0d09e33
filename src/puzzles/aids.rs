//! What helps to hand a board out, beside its solution: hints, odds and partial credit.

use fearless_simd::Level;

use super::board::Board;
use super::common::descriptor::Puzzle;
use super::common::grade::{Played, Step};
use super::common::solution::{Move, Solution, Status};
use super::list::with_puzzle;
use super::solver::Solver;
use crate::vector::dispatch::dispatch;

/// How far some moves get. [`Solver::score`] has an example.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Score {
    /// The presses or pairs that were played, up to the first illegal one.
    pub steps: u64,
    /// The fewest presses still needed, or the pairs still on the board. `None` if there were no
    /// moves, or if that is not known.
    pub left: Option<u32>,
    /// The board after those steps.
    pub board_after: Board,
}

impl Board {
    /// The rules, the board and how to write the moves, in plain English. The wording may change.
    pub fn prompt(&self) -> String {
        with_puzzle!(self.kind(), self.facts(), |puzzle| puzzle.prompt(self.grid()))
    }
}

impl Solver {
    /// Every first move that leaves a best solution open: a press that lowers the fewest presses by
    /// one, or a pair after which the board can still be cleared. `None` if that takes more search than
    /// is allowed.
    ///
    /// ```
    /// let board: puzzlekey::Board = "33/30".parse()?;
    /// let corner = puzzlekey::Move::Press { at: (0, 0), times: 1 };
    /// assert_eq!(puzzlekey::Solver::default().hints(&board), Some(vec![corner]));
    /// # Ok::<(), puzzlekey::BoardError>(())
    /// ```
    pub fn hints(&mut self, board: &Board) -> Option<Vec<Move>> {
        let best = self.solve(board).clone();
        self.hints_of(board, &best)
    }

    /// `best` has its moves.
    pub(crate) fn hints_of(&mut self, board: &Board, best: &Solution) -> Option<Vec<Move>> {
        let Self { effort, solvers, .. } = self;
        match best.status() {
            Status::Undecided => None,
            Status::Impossible => Some(Vec::new()),
            Status::Solved => {
                with_puzzle!(board.kind(), board.facts(), solvers, |puzzle, solver| {
                    puzzle.hints(board.grid(), best, solver, effort)
                })
            }
        }
    }

    /// For onet, the share of 200 games that clear the board, when each move is drawn evenly from the
    /// free pairs. For the others, 1. It is 0 unless the board is solved, and `None` if the games
    /// take more search than is allowed.
    pub fn win_rate(&mut self, board: &Board) -> Option<f64> {
        let status = self.solve(board).status();
        self.win_rate_of(board, status)
    }

    pub(crate) fn win_rate_of(&mut self, board: &Board, status: Status) -> Option<f64> {
        if status != Status::Solved {
            return Some(0.0);
        }
        with_puzzle!(board.kind(), board.facts(), |puzzle| puzzle
            .win_rate(board.grid(), self.effort()))
    }

    /// Plays `moves` as far as they are legal.
    ///
    /// ```
    /// let board: puzzlekey::Board = "22/20".parse()?;
    /// let corner = puzzlekey::Move::Press { at: (0, 0), times: 1 };
    /// let score = puzzlekey::Solver::default().score(&board, &[corner]);
    /// assert_eq!((score.steps, score.left), (1, Some(1)));
    /// assert_eq!(score.board_after.to_string(), "33/30");
    /// # Ok::<(), puzzlekey::BoardError>(())
    /// ```
    pub fn score(&mut self, board: &Board, moves: &[Move]) -> Score {
        self.score_steps(board, &Vec::from_iter(moves.iter().copied().map(Ok)))
    }

    pub(crate) fn score_steps(&mut self, board: &Board, steps: &[Step]) -> Score {
        let mut board_after = board.clone();
        if steps.is_empty() {
            return Score { steps: 0, left: None, board_after };
        }
        let Played { steps, after, left } = board.with_rules(|rules| rules.play(steps));
        *board_after.grid_mut() = after;
        let checked = dispatch!(Level::new(), simd => board_after.check(simd, board.variant(), Some(board.states())));
        debug_assert!(checked.is_ok(), "legal moves leave a valid board");
        let left = left.or_else(|| self.solve(&board_after).answer().parse().ok());
        Score { steps, left, board_after }
    }
}
