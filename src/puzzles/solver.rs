//! Solves and grades boards of any puzzle.

use std::fmt;

use fearless_simd::{Level, Simd};

use super::board::Board;
use super::common::descriptor::Puzzle;
use super::common::effort::Effort;
use super::common::grade::{Claim, Grade};
use super::common::solution::{Detail, Move, Search, Solution};
use super::common::stack::{Stack, StackAnswers};
use super::list::{Solvers, with_puzzle};
use crate::vector::dispatch::dispatch;
use crate::work::stop::Stop;

/// Solves and grades board after board, reusing its memory. A long search is spread over the
/// current rayon pool.
///
/// ```
/// use puzzlekey::{Board, Solver};
///
/// let mut solver = Solver::default();
/// for (text, answer) in [("0330/3223/0320/0333", "3"), ("NRYN/ARYA", "RYAN")] {
///     let board: Board = text.parse()?;
///     assert_eq!(solver.solve(&board).answer(), answer);
/// }
/// # Ok::<(), puzzlekey::BoardError>(())
/// ```
pub struct Solver {
    pub(super) effort: Effort,
    pub(super) solvers: Solvers,
    /// The solution of the latest board.
    pub(crate) solution: Solution,
    answers: Box<StackAnswers>,
}

impl Solver {
    /// A solver that searches as `search` says.
    pub fn new(search: Search) -> Self {
        Self::with_effort(Effort::new(search, Detail::ALL, Stop::default()))
    }

    /// Once the effort is stopped, solutions mean nothing and must be thrown away.
    pub(crate) fn with_effort(effort: Effort) -> Self {
        Self {
            effort,
            solvers: Solvers::default(),
            solution: Solution::default(),
            answers: Box::default(),
        }
    }

    /// Solves the board exactly.
    pub fn solve(&mut self, board: &Board) -> &Solution {
        let Self { effort, solvers, solution, .. } = self;
        with_puzzle!(board.kind(), board.facts(), solvers, |puzzle, solver| {
            dispatch!(Level::new(), simd => puzzle.solve(simd, board.grid(), solver, effort, solution))
        });
        solution
    }

    /// Grades moves as `verify` does.
    ///
    /// ```
    /// use puzzlekey::{Board, Move, Solver, Verdict};
    ///
    /// let board: Board = "33/30".parse()?;
    /// let mut solver = Solver::default();
    /// let press = |times| [Move::Press { at: (0, 0), times }];
    /// assert_eq!(solver.grade_moves(&board, &press(1)).verdict, Verdict::Correct);
    /// assert_eq!(solver.grade_moves(&board, &press(2)).verdict, Verdict::Wrong);
    /// # Ok::<(), puzzlekey::BoardError>(())
    /// ```
    pub fn grade_moves(&mut self, board: &Board, moves: &[Move]) -> Grade {
        let steps = moves.iter().copied().map(Ok).collect();
        let claim = Claim { moves: Some(Ok(steps)), ..Claim::default() };
        board.grade(self.solve(board), Ok(claim))
    }

    /// Whether boards like `model` can be solved side by side.
    #[inline(always)]
    pub(crate) fn takes_stack(&mut self, model: &Board, is_mixed: bool) -> bool {
        let solvers = &mut self.solvers;
        with_puzzle!(model.kind(), model.facts(), solvers, |puzzle, solver| {
            puzzle.takes_stack(model.grid(), is_mixed, solver, &self.effort)
        })
    }

    /// Solves a stack that [`Solver::takes_stack`] allows, up to its first invalid board.
    #[inline(always)]
    pub(crate) fn solve_stack<S: Simd>(
        &mut self,
        simd: S,
        model: &Board,
        stack: &Stack,
    ) -> &StackAnswers {
        let solvers = &mut self.solvers;
        with_puzzle!(model.kind(), model.facts(), solvers, |puzzle, solver| {
            puzzle.solve_stack(simd, stack, solver, &mut self.effort, &mut self.answers)
        });
        &self.answers
    }

    #[inline(always)]
    pub(crate) fn effort(&mut self) -> &mut Effort {
        &mut self.effort
    }
}

impl Default for Solver {
    fn default() -> Self {
        Self::new(Search::default())
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").field("search", &self.effort.search).finish_non_exhaustive()
    }
}

impl Board {
    /// Solves the board exactly, within the default [`Search`].
    pub fn solve(&self) -> Solution {
        self.solve_with(Search::default())
    }

    /// Solves the board exactly. A long search is spread over the current rayon pool.
    ///
    /// ```
    /// use puzzlekey::{Board, Method, Search};
    ///
    /// let mut search = Search::default();
    /// search.method = Method::Exhaustive;
    /// let board: Board = "0330/3223/0320/0333".parse()?;
    /// assert_eq!(board.solve_with(search).answer(), "3");
    /// # Ok::<(), puzzlekey::BoardError>(())
    /// ```
    pub fn solve_with(&self, search: Search) -> Solution {
        Solver::new(search).solve(self).clone()
    }
}
