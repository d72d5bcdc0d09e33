//! Onet, as the rest of the program sees it.

use fearless_simd::Simd;

use super::board;
use super::board::ONET;
use super::draw::draw;
use super::generate::OnetGenerator;
use super::rules::Onet;
use super::solve::solve;
use crate::puzzles::common::base::Base;
use crate::puzzles::common::descriptor::{Descriptor, Parameters, Puzzle};
use crate::puzzles::common::drawing::Drawing;
use crate::puzzles::common::effort::Effort;
use crate::puzzles::common::generator::{Generator, Order};
use crate::puzzles::common::grade::{Rules, Step};
use crate::puzzles::common::grid::Grid;
use crate::puzzles::common::solution::Solution;
use crate::report::words::Flaw;
use crate::work::stop::Stop;

#[derive(Clone, Debug, Default)]
pub struct OnetPuzzle {
    is_inside: bool,
}

impl Puzzle for OnetPuzzle {
    const DESCRIPTOR: Descriptor = ONET;

    /// A search costs far more than its memory does.
    type Solver = ();

    #[inline(never)]
    fn check<S: Simd>(&mut self, _: S, grid: &Grid, given: Parameters) -> Result<(), Flaw> {
        self.is_inside = given.is_inside;
        board::check(grid)
    }

    #[inline(never)]
    fn solve<S: Simd>(
        &self,
        _: S,
        grid: &Grid,
        _: &mut (),
        effort: &mut Effort,
        solution: &mut Solution,
    ) {
        solve(grid, self.is_inside, effort, solution);
    }

    fn rules<'a>(&'a self, grid: &'a Grid) -> impl Rules + 'a {
        Onet { grid, is_inside: self.is_inside }
    }

    fn draw(&self, grid: &Grid, solution: &Solution) -> Drawing {
        draw(Onet { grid, is_inside: self.is_inside }, solution)
    }

    fn generator(order: &Order, stop: Stop) -> Result<Box<dyn Generator + Send>, Flaw> {
        Ok(Box::new(OnetGenerator::new(order, stop)?))
    }

    fn read_move(&self, numbers: &[i64], base: Base) -> Step {
        board::read_move(numbers, base)
    }

    fn is_inside(&self) -> bool {
        self.is_inside
    }
}
