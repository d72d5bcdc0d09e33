//! What a puzzle must give the rest of the program. Nothing else is known of it.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use fearless_simd::Simd;

use super::drawing::Drawing;
use super::effort::Effort;
use super::fingerprint::CellCodes;
use super::generator::{Generator, SetRequest};
use super::grade::{Base, Rules, Step, press_or_path};
use super::grid::{Grid, GridView};
use super::prompt::Wording;
use super::ruleset::Ruleset;
use super::solution::{Move, Solution};
use super::stack::{Stack, StackAnswers};
use crate::base::Flaw;

/// The facts about a puzzle that readers and messages need.
pub struct Descriptor {
    pub name: &'static str,
    pub max_side: usize,
    pub cells: Alphabet,
    /// The puzzle's cells are hands, and not tiles. Hands are digits below `--states`, moves press them, and a
    /// board of them with no row breaks is a square.
    pub has_hands: bool,
    /// What `generate` makes unless it is told otherwise.
    pub usual_size: (usize, usize),
    /// The most `--max-search` that a board can need, and yet be too quick to be remembered.
    pub quick_search: u64,
    /// The flags of `generate` that are its own.
    pub recipe_flags: &'static [&'static str],
    /// What its fingerprint is made of.
    pub cell_codes: fn(GridView<'_>) -> CellCodes,
}

/// The characters that are a puzzle's cells.
pub struct Alphabet {
    pub ranges: &'static [RangeInclusive<u8>],
    /// The ranges in words, for messages.
    pub words: &'static [&'static str],
    /// The cells are words instead. Nothing then tells the puzzle but its name.
    pub are_words: bool,
    /// The kind under whose rules `*` is a cell too.
    pub kind_with_holes: Option<&'static str>,
    /// Runs of cells that mean something else in some spelling, such as numpy's `...`.
    pub risky_runs: &'static [&'static [u8]],
}

/// A board that has passed a puzzle's check, and what the check has learned of it.
pub trait Puzzle: Clone + Debug + Default {
    const DESCRIPTOR: Descriptor;

    type Ruleset: Ruleset;

    /// The memory that solving reuses from board to board.
    type Solver: Default + Send;

    /// Holds `grid` to the rules, and makes `self` describe it. Every other method takes that grid.
    /// `states` is `None` if nobody gave them.
    fn check(&mut self, grid: &Grid, rules: Self::Ruleset, states: Option<u8>) -> Result<(), Flaw>;

    /// Charges its work to `effort`. Once that is stopped, it may leave any solution.
    fn solve<S: Simd>(
        &self,
        simd: S,
        grid: &Grid,
        solver: &mut Self::Solver,
        effort: &mut Effort,
        solution: &mut Solution,
    );

    fn rules<'a>(&'a self, grid: &'a Grid) -> impl Rules + 'a;

    /// The rules and how to write the moves, which depend on the kind and the states alone.
    fn wording(&self) -> Wording;

    /// Every first move that leaves a best solution open, or `None` if that takes too much search.
    /// `best` is solved, and has its moves.
    fn hints(
        &self,
        grid: &Grid,
        best: &Solution,
        solver: &mut Self::Solver,
        effort: &mut Effort,
    ) -> Option<Vec<Move>>;

    /// The share of random games that clear a board that can be cleared, or `None` if they would take
    /// too long.
    fn win_rate(&self, _grid: &Grid, _effort: &mut Effort) -> Option<f64> {
        Some(1.0)
    }

    /// `solution` has every detail.
    fn draw(&self, grid: &Grid, solution: &Solution) -> Drawing;

    /// The error says why no board fits the request.
    fn generator(request: &SetRequest, rules: Self::Ruleset) -> Result<Box<dyn Generator>, Flaw>;

    /// Reads one move from its numbers.
    #[inline(always)]
    fn read_move(&self, numbers: &[i64], base: Base) -> Step {
        press_or_path(numbers, base)
    }

    /// 0 for a puzzle without states.
    fn states(&self) -> u8 {
        0
    }

    /// Whether a batch kernel takes boards like this one, and if `is_mixed`, of any small shape.
    fn takes_stack(
        &self,
        _grid: &Grid,
        _is_mixed: bool,
        _solver: &mut Self::Solver,
        _effort: &Effort,
    ) -> bool {
        false
    }

    /// The batch kernel. It checks and solves boards like this one, up to the first that it cannot.
    fn solve_stack<S: Simd>(
        &self,
        _simd: S,
        _stack: &Stack,
        _solver: &mut Self::Solver,
        _effort: &mut Effort,
        answers: &mut StackAnswers,
    ) {
        answers.start(false, 0);
    }
}

impl Descriptor {
    pub fn check_size(&self, (rows, cols): (usize, usize)) -> Result<(), Flaw> {
        if rows.max(cols) > self.max_side {
            return Err(self.too_large(&format!("is {rows}x{cols}")));
        }
        if rows.min(cols) == 0 {
            return Err("the board has no cells".into());
        }
        Ok(())
    }

    pub fn too_large(&self, how: &str) -> Flaw {
        let Self { name, max_side, .. } = self;
        format!("the board {how}; the limit for {name} is {max_side}x{max_side}")
    }
}

impl Alphabet {
    /// The narrowest range that holds every cell.
    pub fn span(&self) -> RangeInclusive<u8> {
        let lowest = self.ranges.iter().map(|range| *range.start()).min();
        let highest = self.ranges.iter().map(|range| *range.end()).max();
        lowest.unwrap_or(0)..=highest.unwrap_or(0)
    }
}
