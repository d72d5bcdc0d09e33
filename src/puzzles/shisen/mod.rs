//! Shisen-Sho with one bend.
//!
//! This file implements [`Puzzle`] with the folder's other files, and is the place to start.
//! `docs/algorithms.md` explains the method.

pub mod board;
pub mod draw;
pub mod generate;
pub mod grade;
pub mod solve;

use fearless_simd::{Level, Simd};

use self::board::{Pairs, SHISEN, Shisen};
use self::draw::{draw, wording_of};
use self::generate::ShisenGenerator;
use self::grade::Position;
use self::solve::ShisenSolver;
use self::solve::side_by_side::{MOST_STACKED_CELLS, solve_side_by_side};
use crate::base::{Flaw, dispatch};
use crate::puzzles::common::{
    Base, Descriptor, Detail, Drawing, Effort, Generator, Grid, Move, NoRules, Puzzle, Rules,
    SetRequest, Solution, Stack, StackAnswers, Wording,
};

#[derive(Clone, Debug, Default)]
pub struct ShisenPuzzle(Pairs);

impl ShisenPuzzle {
    #[inline(always)]
    fn on<'a>(&'a self, grid: &'a Grid) -> Shisen<'a> {
        Shisen { grid, pairs: &self.0 }
    }
}

impl Puzzle for ShisenPuzzle {
    const DESCRIPTOR: Descriptor = SHISEN;

    type Ruleset = NoRules;
    type Solver = ShisenSolver;

    #[inline(always)]
    fn check(&mut self, grid: &Grid, _: NoRules, _: Option<u8>) -> Result<(), Flaw> {
        dispatch!(Level::new(), simd => self.0.find(simd, grid))
    }

    /// No board takes long enough to need stopping.
    #[inline(always)]
    fn solve<S: Simd>(
        &self,
        simd: S,
        grid: &Grid,
        solver: &mut ShisenSolver,
        effort: &mut Effort,
        solution: &mut Solution,
    ) {
        effort.charge(grid.len() as u64);
        solver.solve(simd, self.on(grid), effort.detail, solution);
    }

    fn rules<'a>(&'a self, grid: &'a Grid) -> impl Rules + 'a {
        self.on(grid)
    }

    fn wording(&self) -> Wording {
        wording_of()
    }

    /// No removal can spoil a board, so every free pair is one.
    fn hints(
        &self,
        grid: &Grid,
        _: &Solution,
        _: &mut ShisenSolver,
        _: &mut Effort,
    ) -> Option<Vec<Move>> {
        let game = Position::new(grid, Base::default());
        Some(game.letters().bytes().filter_map(|letter| game.move_of(letter)).collect())
    }

    fn draw(&self, grid: &Grid, solution: &Solution) -> Drawing {
        draw(self.on(grid), solution)
    }

    fn generator(request: &SetRequest, _: NoRules) -> Result<Box<dyn Generator>, Flaw> {
        Ok(Box::new(ShisenGenerator::new(request)?))
    }

    #[inline(always)]
    fn takes_stack(
        &self,
        grid: &Grid,
        is_mixed: bool,
        _: &mut ShisenSolver,
        effort: &Effort,
    ) -> bool {
        // The kernel finds only the answers.
        grid.len() <= MOST_STACKED_CELLS && !is_mixed && effort.detail == Detail::default()
    }

    #[inline(always)]
    fn solve_stack<S: Simd>(
        &self,
        simd: S,
        stack: &Stack,
        _: &mut ShisenSolver,
        effort: &mut Effort,
        answers: &mut StackAnswers,
    ) {
        effort.charge((MOST_STACKED_CELLS * stack.len) as u64);
        solve_side_by_side(simd, stack, answers);
    }
}
