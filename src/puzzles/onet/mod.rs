//! Shisen-Sho by the classic rules, with two bends.
//!
//! This file implements [`Puzzle`] with the folder's other files, and is the place to start.
//! `docs/algorithms.md` explains the method.

pub mod board;
pub mod draw;
pub mod generate;
pub mod grade;
pub mod ruleset;
pub mod solve;

use fearless_simd::Simd;

use self::board::{Coded, ONET};
use self::draw::{draw, wording_of};
use self::generate::OnetGenerator;
use self::grade::Onet;
use self::ruleset::OnetRules;
use self::solve::budget::NANOSECONDS_A_STEP;
use self::solve::deal::Deal;
use self::solve::win_rate::RandomPlay;
use self::solve::{hints, solve};
use crate::base::Flaw;
use crate::puzzles::common::{
    Base, Descriptor, Drawing, Effort, Generator, Grid, Move, Puzzle, Rules, SetRequest, Solution,
    Step, USUAL_SEARCH, Wording,
};

#[derive(Clone, Debug, Default)]
pub struct OnetPuzzle {
    rules: OnetRules,
}

impl Puzzle for OnetPuzzle {
    const DESCRIPTOR: Descriptor = ONET;

    type Ruleset = OnetRules;
    /// A search costs far more than its memory does.
    type Solver = ();

    #[inline(never)]
    fn check(&mut self, grid: &Grid, rules: OnetRules, _: Option<u8>) -> Result<(), Flaw> {
        self.rules = rules;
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

    fn wording(&self) -> Wording {
        wording_of(self.rules)
    }

    fn hints(
        &self,
        grid: &Grid,
        _: &Solution,
        _: &mut (),
        effort: &mut Effort,
    ) -> Option<Vec<Move>> {
        hints(grid, self.rules, effort)
    }

    fn win_rate(&self, grid: &Grid, effort: &mut Effort) -> Option<f64> {
        let cells = Coded::of(grid.view()).cells;
        let deal = Deal::new(&cells, self.rules.is_inside);
        let mut play = RandomPlay::new(&cells, &deal, self.rules.fall);
        // A low limit does not bind the games, which only boards with hundreds of copies make slow.
        if play.most_work() / NANOSECONDS_A_STEP > effort.search.limit().max(USUAL_SEARCH) {
            return None;
        }
        let rate = play.rate_near(&(0.0..=1.0), &effort.stop);
        effort.charge(play.work);
        rate
    }

    fn draw(&self, grid: &Grid, solution: &Solution) -> Drawing {
        draw(Onet { grid, rules: self.rules }, solution)
    }

    fn generator(request: &SetRequest, rules: OnetRules) -> Result<Box<dyn Generator>, Flaw> {
        Ok(Box::new(OnetGenerator::new(request, rules)?))
    }

    fn read_move(&self, numbers: &[i64], base: Base) -> Step {
        board::read_move(numbers, base)
    }
}
