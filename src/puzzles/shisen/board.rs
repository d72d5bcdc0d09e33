//! The cells and limits of a shisen board.

use crate::puzzles::common::descriptor::{Alphabet, Descriptor};
use crate::puzzles::common::steps::press_or_path;

pub const MAX_SIDE: usize = 1000;
pub const LETTERS: usize = 26;
pub const EMPTY: u8 = b'.';
pub const WALL: u8 = b'*';

pub const SHISEN: Descriptor = Descriptor {
    name: "shisen",
    max_side: MAX_SIDE,
    cells: Alphabet {
        ranges: &[b'A'..=b'Z', EMPTY..=EMPTY, WALL..=WALL],
        words: &["letters", "'.'", "'*'"],
        are_digits: false,
        risky_runs: &[b".", b"NULL"],
    },
    is_square_when_flat: false,
    has_states: false,
    recipe_flags: &["--pairs", "--walls"],
    read_move: press_or_path,
    has_press_grid: false,
};
