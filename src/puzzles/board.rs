//! One interface over both puzzles: the only place that matches on the kind of puzzle.

use std::fmt;

use fearless_simd::{Level, Simd, dispatch};

use super::clock::board::{Clock, DEFAULT_STATES};
use super::clock::generate::ClockGenerator;
use super::clock::solve::{ClockSolver, StackAnswers};
use super::common::drawing::Drawing;
use super::common::generator::{Generator, Recipe};
use super::common::grade::{Claim, ReplayError, Rules, Verdict, grade};
use super::common::grid::Grid;
use super::common::solution::{Detail, Move, Search, Solution, Status};
use super::common::stack::Stack;
use super::common::states::StatesEvidence;
use super::shisen::board::Shisen;
use super::shisen::generate::ShisenGenerator;
use super::shisen::pairs::Pairs;
use super::shisen::solve::ShisenSolver;
use super::{clock, shisen};
use crate::stop::Stop;
use crate::words::Flaw;

/// Which puzzle a board belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// Lights Out with 2 to 10 states: find the fewest presses.
    Clock,
    /// Shisen-Sho with one bend: find the alphabetically first removal order.
    Shisen,
}

impl Kind {
    pub(crate) const ALL: [Self; 2] = [Self::Clock, Self::Shisen];

    /// The puzzle that has such a cell, if any.
    pub(crate) fn of_cell(cell: u8) -> Option<Self> {
        match cell {
            b'0'..=b'9' => Some(Self::Clock),
            b'A'..=b'Z' | b'.' | b'*' => Some(Self::Shisen),
            _ => None,
        }
    }

    pub(crate) fn max_side(self) -> usize {
        match self {
            Self::Clock => clock::board::MAX_SIDE,
            Self::Shisen => shisen::board::MAX_SIDE,
        }
    }

    pub(crate) fn too_large(self, how: &str) -> Flaw {
        format!("the board {how}; the limit for {self} is {0}x{0}", self.max_side())
    }

    /// Whether its cells are digits, which other tools mistake for numbers.
    pub(crate) fn is_numeric(self) -> bool {
        self == Self::Clock
    }

    /// `clock` or `shisen`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Clock => "clock",
            Self::Shisen => "shisen",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A valid board of either puzzle. It prints as its rows joined by `/`.
///
/// ```
/// use puzzlekey::{Board, Kind};
///
/// let board: Board = r#"["NRYN", "ARYA"]"#.parse()?;
/// assert_eq!((board.kind(), board.rows(), board.cols()), (Kind::Shisen, 2, 4));
/// assert_eq!(board.to_string(), "NRYN/ARYA");
/// assert_eq!(board.solve().answer(), "RYAN");
/// # Ok::<(), puzzlekey::BoardError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Board {
    /// Readers fill this in place, and must then pass [`Board::check`] before any other use.
    pub(crate) grid: Grid,
    kind: Kind,
    states: u8,
    /// Clock only, and only if nobody gave its states.
    hands: Option<StatesEvidence>,
    /// Shisen only.
    pairs: Pairs,
}

impl Board {
    /// Storage for a reader to fill.
    pub(crate) fn blank() -> Self {
        let (grid, pairs) = Default::default();
        Self { grid, kind: Kind::Clock, states: 0, hands: None, pairs }
    }

    /// Holds the grid to the rules of `kind`, and notes what the solver needs to know of it.
    #[inline(always)]
    pub(crate) fn check<S: Simd>(
        &mut self,
        simd: S,
        kind: Kind,
        given_states: Option<u8>,
    ) -> Result<(), Flaw> {
        self.kind = kind;
        let states = given_states.unwrap_or(DEFAULT_STATES);
        (self.states, self.hands) = match kind {
            Kind::Clock => {
                let hands = clock::board::check(simd, &self.grid, states)?;
                (states, given_states.is_none().then_some(hands))
            }
            Kind::Shisen => self.pairs.find(simd, &self.grid).map(|()| (0, None))?,
        };
        Ok(())
    }

    /// Which puzzle this is.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.grid.rows()
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.grid.cols()
    }

    /// The states of a clock hand; 0 for shisen.
    pub fn states(&self) -> u8 {
        self.states
    }

    /// How high its hands go, if it is a clock board whose states nobody gave.
    #[inline(always)]
    pub(crate) fn hands(&self) -> Option<StatesEvidence> {
        self.hands
    }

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
        Solver::new(search, Detail::ALL, Stop::default()).solve(self).clone()
    }

    /// Plays `moves` by the rules, with code that shares nothing with the solvers. If they clear
    /// the board, returns the answer that they amount to, which need not be the best one.
    ///
    /// ```
    /// use puzzlekey::{Board, Move};
    ///
    /// let board: Board = "ABBA/".parse()?;
    /// assert_eq!(board.replay(board.solve().moves())?, "BA");
    ///
    /// let too_early = Move::Remove { from: (0, 0), bend: None, to: (0, 3) };
    /// let error = board.replay(&[too_early]).unwrap_err();
    /// assert_eq!(error.to_string(), "step 1: the path of A is blocked by B at (0, 1)");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn replay(&self, moves: &[Move]) -> Result<String, ReplayError> {
        let steps: Vec<_> = moves.iter().copied().map(Ok).collect();
        self.with_rules(|rules| rules.replay(&steps)).map_err(ReplayError)
    }

    /// `best` must be this board's solution, and not undecided.
    pub(crate) fn grade(&self, best: &Solution, claim: &Claim) -> (Verdict, String) {
        self.with_rules(|rules| grade(rules, best, claim))
    }

    /// `solution` must be this board's, with every detail.
    pub(crate) fn draw(&self, solution: &Solution) -> Drawing {
        let mut drawing = match self.kind {
            Kind::Clock => clock::draw::draw(self.as_clock(), solution),
            Kind::Shisen => shisen::draw::draw(self.as_shisen(), solution),
        };
        match solution.status() {
            Status::Solved => {}
            Status::Impossible => drawing.headline = solution.answer().into(),
            Status::Undecided => {
                drawing.headline = "undecided".into();
                drawing.explanation.push(format!("Not solved: {}.", solution.obstacle));
            }
        }
        drawing
    }

    fn with_rules<T>(&self, apply: impl FnOnce(&dyn Rules) -> T) -> T {
        match self.kind {
            Kind::Clock => apply(&self.as_clock()),
            Kind::Shisen => apply(&self.as_shisen()),
        }
    }

    fn as_clock(&self) -> Clock<'_> {
        Clock { grid: &self.grid, states: self.states }
    }

    fn as_shisen(&self) -> Shisen<'_> {
        Shisen { grid: &self.grid, pairs: &self.pairs }
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.grid.fmt(f)
    }
}

impl Recipe {
    /// The error says why no board fits the recipe.
    pub(crate) fn generator(&self, stop: Stop) -> Result<Box<dyn Generator + Send>, Flaw> {
        Ok(match self.kind {
            Kind::Clock => Box::new(ClockGenerator::new(self, stop)?),
            Kind::Shisen => Box::new(ShisenGenerator::new(self, stop)?),
        })
    }
}

/// Solves board after board, reusing its memory.
pub struct Solver {
    detail: Detail,
    clock: ClockSolver,
    shisen: ShisenSolver,
    solution: Solution,
}

impl Solver {
    /// Once `stop` is set, solutions mean nothing and must be thrown away.
    pub fn new(search: Search, detail: Detail, stop: Stop) -> Self {
        let (shisen, solution) = Default::default();
        Self { detail, clock: ClockSolver::new(search, stop), shisen, solution }
    }

    pub fn solve(&mut self, board: &Board) -> &Solution {
        dispatch!(Level::new(), simd => self.solve_inline(simd, board))
    }

    /// [`Solver::solve`] for a loop that has already chosen its instruction set.
    #[inline(always)]
    pub fn solve_inline<S: Simd>(&mut self, simd: S, board: &Board) -> &Solution {
        let (detail, solution) = (self.detail, &mut self.solution);
        match board.kind {
            Kind::Clock => self.clock.solve(board.as_clock(), detail, solution),
            Kind::Shisen => self.shisen.solve(simd, board.as_shisen(), detail, solution),
        }
        solution
    }

    /// Whether boards like `model` can be solved side by side, for their answers alone.
    #[inline(always)]
    pub fn takes_stack(&self, model: &Board) -> bool {
        model.kind == Kind::Clock && self.clock.takes_stack(model.as_clock())
    }

    /// Solves a stack that [`Solver::takes_stack`] allows, up to its first invalid board.
    #[inline(always)]
    pub fn solve_stack<S: Simd>(&mut self, simd: S, model: &Board, stack: &Stack) -> StackAnswers {
        self.clock.solve_stack(simd, model.as_clock(), stack)
    }

    /// The search done so far, in rough nanoseconds. It depends on the boards alone, never on a
    /// clock, so work that is divided by it is divided the same way in every run.
    pub fn work(&self) -> u64 {
        self.clock.work
    }
}

pub fn check_size((rows, cols): (usize, usize), kind: Kind) -> Result<(), Flaw> {
    if rows.max(cols) > kind.max_side() {
        return Err(kind.too_large(&format!("is {rows}x{cols}")));
    }
    if rows.min(cols) == 0 { Err("the board has no cells".into()) } else { Ok(()) }
}
