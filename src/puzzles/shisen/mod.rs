//! Shisen-Sho with one bend. `docs/algorithms.md` explains the method.

mod blockers;
mod draw;
mod generate;
mod knot;
mod pairs;
mod rules;
mod solve;

pub use draw::draw;
pub use generate::ShisenMaker;
pub use pairs::Pairs;
pub use solve::Solver;

use super::grid::{Grid, cells_along};

pub const MAX_SIDE: usize = 1000;
const LETTERS: usize = 26;
const EMPTY: u8 = b'.';
const WALL: u8 = b'*';

/// A valid board, and where its tiles are.
#[derive(Clone, Copy)]
pub struct Shisen<'a> {
    pub grid: &'a Grid,
    pub pairs: &'a Pairs,
}
