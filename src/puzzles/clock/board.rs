//! A clock board, and its check.

use fearless_simd::prelude::*;

use super::ruleset::{ClockRules, MAX_RULED_SIDE};
use crate::base::Flaw;
use crate::puzzles::common::{Alphabet, CellCodes, Descriptor, Grid, WALL};

pub const MAX_SIDE: usize = 64;

pub const CLOCK: Descriptor = Descriptor {
    name: "clock",
    max_side: MAX_SIDE,
    cells: Alphabet {
        ranges: &[b'0'..=b'9'],
        words: &["digits"],
        are_words: false,
        kind_with_holes: Some("clock+holes"),
        risky_runs: &[b"0"],
    },
    has_hands: true,
    usual_size: (8, 8),
    quick_search: 1 << 18,
    recipe_flags: &["--states"],
    cell_codes: CellCodes::of_cells,
};

/// A grid of digits that has passed [`check`].
#[derive(Clone, Copy)]
pub struct Clock<'a> {
    pub grid: &'a Grid,
    pub states: u8,
    pub rules: ClockRules,
}

impl<'a> Clock<'a> {
    pub fn plain(grid: &'a Grid, states: u8) -> Self {
        Self { grid, states, rules: ClockRules::default() }
    }

    pub fn shape(self) -> Shape {
        Shape { rows: self.grid.rows(), cols: self.grid.cols(), states: self.states }
    }
}

/// All that the effect of a press depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub rows: usize,
    pub cols: usize,
    pub states: u8,
}

impl Shape {
    /// Whether the shorter side is a column, so that chases go from left to right.
    pub fn is_wide(self) -> bool {
        self.cols > self.rows
    }

    pub fn cells(self) -> usize {
        self.rows * self.cols
    }
}

impl std::fmt::Display for Shape {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}x{} clock board with {} states", self.rows, self.cols, self.states)
    }
}

/// The best solution found so far. The derived order is the key's: fewest presses first, then the
/// smallest press grid in reading order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Best {
    pub presses: u32,
    /// The start of the press grid. It holds the top row, which fixes the rest, so no more of the
    /// grid is needed to break a tie.
    pub head: GridStart,
}

pub type GridStart = [u8; MAX_SIDE];

impl Best {
    /// Worse than any solution.
    pub const NONE: Self = Self { presses: u32::MAX, head: [0; MAX_SIDE] };

    /// `grid` is in reading order.
    pub fn of(grid: &[u8]) -> Self {
        Self { presses: grid.iter().map(|&times| u32::from(times)).sum(), head: head_of(grid) }
    }
}

pub fn head_of(grid: &[u8]) -> GridStart {
    let mut head = [0; MAX_SIDE];
    let length = grid.len().min(MAX_SIDE);
    head[..length].copy_from_slice(&grid[..length]);
    head
}

/// Checks the size and the hands.
#[inline(always)]
pub fn check(board: Clock<'_>) -> Result<(), Flaw> {
    let Clock { grid, states, rules } = board;
    if !rules.is_plain() && grid.rows().max(grid.cols()) > MAX_RULED_SIDE {
        return Err(too_large_for_rules(board.shape()));
    }
    CLOCK.check_size(grid.size())?;
    let is_bad =
        |cell: &u8| (cell.wrapping_sub(b'0') >= states) & !(rules.has_holes & (*cell == WALL));
    // A fold has no early exit, so the compiler takes many cells at once.
    if !grid.cells().iter().fold(false, |any, cell| any | is_bad(cell)) {
        return Ok(());
    }
    let index = grid.cells().iter().position(is_bad).unwrap_or(0);
    Err(format!(
        "the hand at {:?} is {}, but with {states} states hands go from 0 to {} (see --states)",
        grid.point(index),
        char::from(grid.cells()[index]),
        states - 1
    ))
}

pub fn too_large_for_rules(Shape { rows, cols, .. }: Shape) -> Flaw {
    format!(
        "the board is {rows}x{cols}; the limit for a clock with rules is {MAX_RULED_SIDE}x{MAX_RULED_SIDE}"
    )
}

/// `value` modulo `states`, for values below `8 * states`, in a form that vectorises.
///
/// A subtraction that would go below zero wraps to a large number, so `min` keeps the old value.
#[inline(always)]
pub fn reduce(value: u8, states: u8) -> u8 {
    let value = value.min(value.wrapping_sub(states.wrapping_mul(4)));
    let value = value.min(value.wrapping_sub(states.wrapping_mul(2)));
    value.min(value.wrapping_sub(states))
}

/// [`reduce`] for a vector.
#[inline(always)]
pub fn reduce_lanes<S: Simd, V: SimdInt<S, Element = u8>>(value: V, states: u8) -> V {
    let value = value.min(value - 4 * states);
    let value = value.min(value - 2 * states);
    value.min(value - states)
}

/// `a + b` modulo `states`, for values below that.
#[inline(always)]
pub fn add_hands(a: u8, b: u8, states: u8) -> u8 {
    let sum = a.wrapping_add(b);
    sum.min(sum.wrapping_sub(states))
}

/// Cells that are worked on together, as arrays that the compiler turns into vectors.
pub const LANES: usize = 16;

#[inline(always)]
pub fn lanes(bytes: &[u8], at: usize) -> [u8; LANES] {
    let mut lanes = [0; LANES];
    lanes.copy_from_slice(&bytes[at..at + LANES]);
    lanes
}
