//! Lights Out with 2 to 10 states.
//!
//! This file implements [`Puzzle`] with the folder's other files, and is the place to start.
//! `docs/algorithms.md` has the mathematics.

pub mod board;
pub mod draw;
pub mod generate;
pub mod grade;
pub mod ruleset;
pub mod solve;
#[cfg(test)]
pub mod tests;

use fearless_simd::Simd;

use self::board::{CLOCK, Clock};
use self::draw::{draw, wording_of};
use self::generate::ClockGenerator;
use self::ruleset::ClockRules;
use self::solve::batch::BatchSolver;
use self::solve::hints::hints;
use crate::base::Flaw;
use crate::puzzles::common::{
    DEFAULT_STATES, Descriptor, Drawing, Effort, Generator, Grid, Move, Puzzle, Rules, SetRequest,
    Solution, Stack, StackAnswers, Wording,
};

#[derive(Clone, Debug, Default)]
pub struct ClockPuzzle {
    states: u8,
    rules: ClockRules,
}

impl ClockPuzzle {
    #[inline(always)]
    fn on<'a>(&self, grid: &'a Grid) -> Clock<'a> {
        Clock { grid, states: self.states, rules: self.rules }
    }
}

impl Puzzle for ClockPuzzle {
    const DESCRIPTOR: Descriptor = CLOCK;

    type Ruleset = ClockRules;
    type Solver = BatchSolver;

    #[inline(always)]
    fn check(&mut self, grid: &Grid, rules: ClockRules, states: Option<u8>) -> Result<(), Flaw> {
        self.states = states.unwrap_or(DEFAULT_STATES);
        self.rules = rules;
        board::check(self.on(grid))
    }

    #[inline(always)]
    fn solve<S: Simd>(
        &self,
        _: S,
        grid: &Grid,
        solver: &mut BatchSolver,
        effort: &mut Effort,
        solution: &mut Solution,
    ) {
        solver.single.solve(self.on(grid), effort, solution);
    }

    fn rules<'a>(&'a self, grid: &'a Grid) -> impl Rules + 'a {
        self.on(grid)
    }

    fn wording(&self) -> Wording {
        wording_of(self.states, self.rules)
    }

    fn hints(
        &self,
        grid: &Grid,
        best: &Solution,
        solver: &mut BatchSolver,
        effort: &mut Effort,
    ) -> Option<Vec<Move>> {
        hints(self.on(grid), best, &mut solver.single, effort)
    }

    fn draw(&self, grid: &Grid, solution: &Solution) -> Drawing {
        draw(self.on(grid), solution)
    }

    fn generator(request: &SetRequest, rules: ClockRules) -> Result<Box<dyn Generator>, Flaw> {
        Ok(Box::new(ClockGenerator::new(request, rules)?))
    }

    #[inline(always)]
    fn states(&self) -> u8 {
        self.states
    }

    #[inline(always)]
    fn takes_stack(
        &self,
        grid: &Grid,
        is_mixed: bool,
        solver: &mut BatchSolver,
        effort: &Effort,
    ) -> bool {
        self.rules.is_plain() && solver.takes(self.on(grid).shape(), is_mixed, effort)
    }

    #[inline(always)]
    fn solve_stack<S: Simd>(
        &self,
        simd: S,
        stack: &Stack,
        solver: &mut BatchSolver,
        effort: &mut Effort,
        answers: &mut StackAnswers,
    ) {
        solver.solve(simd, stack, self.states, effort, answers);
    }
}
