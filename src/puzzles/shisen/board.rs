//! A shisen board and its cells.

use super::pairs::Pairs;
use crate::puzzles::common::grid::Grid;

pub const MAX_SIDE: usize = 1000;
pub const LETTERS: usize = 26;
pub const EMPTY: u8 = b'.';
pub const WALL: u8 = b'*';

/// A valid board, and where its tiles are.
#[derive(Clone, Copy)]
pub struct Shisen<'a> {
    pub grid: &'a Grid,
    pub pairs: &'a Pairs,
}
