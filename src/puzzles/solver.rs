//! Solves and grades boards of any puzzle, and finds their hints, win rates and partial credit.

use std::cell::RefCell;
use std::fmt;
use std::time::Duration;

use fearless_simd::{Level, Simd};

use super::board::Board;
use super::list::{Solvers, with_puzzle};
use super::variant::Variant;
use crate::base::{Stop, dispatch};
use crate::puzzles::common::{
    Base, Claim, Detail, Effort, Grade, Move, Played, Puzzle, Search, Solution, Stack,
    StackAnswers, Status, Step, Wording,
};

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

    /// Gives `work` a solver that stops once `limit` has passed. The result is `None` if it has.
    ///
    /// ```
    /// use std::time::Duration;
    /// use puzzlekey::{Board, Search, Solver};
    ///
    /// let board: Board = "33/30".parse()?;
    /// let solve = |solver: &mut Solver| solver.solve(&board).difficulty();
    /// assert_eq!(Solver::within(Duration::MAX, Search::default(), solve), Some(1));
    /// assert_eq!(Solver::within(Duration::ZERO, Search::default(), solve), None);
    /// # Ok::<(), puzzlekey::BoardError>(())
    /// ```
    pub fn within<T>(
        limit: Duration,
        search: Search,
        work: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        let mut stop = Stop::default();
        stop.set_deadline(Some(limit));
        let result = work(&mut Self::with_effort(Effort::new(search, Detail::ALL, stop.clone())));
        (!stop.is_set()).then_some(result)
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
        thread_local! {
            /// Boards mostly come in runs of one kind, so the latest wording is kept.
            static LATEST: RefCell<(Option<(Variant, u8)>, Wording)> = RefCell::default();
        }
        let kind = Some((self.variant(), self.states()));
        LATEST.with_borrow_mut(|(known, wording)| {
            if std::mem::replace(known, kind) != kind {
                *wording = with_puzzle!(self.kind(), self.facts(), |puzzle| puzzle.wording());
            }
            wording.around(self.grid().view())
        })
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
        self.score_steps(board, &Vec::from_iter(moves.iter().copied().map(Ok))).0
    }

    /// Also returns whether every step was legal.
    pub(crate) fn score_steps(&mut self, board: &Board, steps: &[Step]) -> (Score, bool) {
        let mut board_after = board.clone();
        if steps.is_empty() {
            return (Score { steps: 0, left: None, board_after }, true);
        }
        let Played { steps, after, left, illegal, .. } =
            board.with_rules(|rules| rules.play(steps, Base::default()));
        *board_after.grid_mut() = after;
        let checked = board_after.check(board.variant(), Some(board.states()));
        debug_assert!(checked.is_ok(), "legal moves leave a valid board");
        let left = left.or_else(|| self.solve(&board_after).answer().parse().ok());
        (Score { steps, left, board_after }, illegal.is_none())
    }
}
