//! Onet, as the rest of the program sees it.

use fearless_simd::Simd;

use super::board;
use super::board::ONET;
use super::draw::draw;
use super::generate::OnetGenerator;
use super::rules::Onet;
use super::ruleset::OnetRules;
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
    /// Those of its kind, and `--inside`.
    rules: OnetRules,
    is_inside_by_flag: bool,
}

impl Puzzle for OnetPuzzle {
    const DESCRIPTOR: Descriptor = ONET;

    type Ruleset = OnetRules;
    /// A search costs far more than its memory does.
    type Solver = ();

    #[inline(never)]
    fn check<S: Simd>(
        &mut self,
        _: S,
        grid: &Grid,
        rules: OnetRules,
        given: Parameters,
    ) -> Result<(), Flaw> {
        self.is_inside_by_flag = given.is_inside && !rules.is_inside;
        self.rules = OnetRules { is_inside: given.is_inside || rules.is_inside, ..rules };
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
        solve(grid, self.rules, effort, solution);
    }

    fn rules<'a>(&'a self, grid: &'a Grid) -> impl Rules + 'a {
        Onet { grid, rules: self.rules }
    }

    fn draw(&self, grid: &Grid, solution: &Solution) -> Drawing {
        draw(Onet { grid, rules: self.rules }, solution)
    }

    fn generator(
        order: &Order,
        rules: OnetRules,
        stop: Stop,
    ) -> Result<Box<dyn Generator + Send>, Flaw> {
        Ok(Box::new(OnetGenerator::new(order, rules, stop)?))
    }

    fn read_move(&self, numbers: &[i64], base: Base) -> Step {
        board::read_move(numbers, base)
    }

    fn is_inside(&self) -> bool {
        self.is_inside_by_flag
    }
}
