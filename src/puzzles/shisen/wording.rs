//! Shisen's rules in plain English.

use crate::puzzles::common::grid::Grid;
use crate::puzzles::common::prompt::{PAIRS, prompt};

pub const RULES: &str = "Remove a pair of equal tiles when a line with at most one bend joins them over \
    empty squares. Clear the board, always taking the earliest letter that can go, or find that it is impossible.";

pub fn prompt_of(grid: &Grid) -> String {
    let rules = "Each letter on this board is a tile, and is there twice. A . is an empty cell, and a * is a \
        wall. Two tiles of one letter can be removed when a path of horizontal and vertical steps, with at most \
        one bend, joins them over empty cells of the board. Their cells are then empty. Remove all the tiles, \
        always taking the alphabetically first letter that can be removed.";
    prompt(rules, grid.view(), PAIRS)
}
