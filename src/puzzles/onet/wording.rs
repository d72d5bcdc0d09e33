//! Onet's rules in plain English.

use super::ruleset::OnetRules;
use crate::puzzles::common::grid::Grid;
use crate::puzzles::common::prompt::{PAIRS, prompt};

/// The rules as a puzzle sheet states them.
pub fn rules_in_words(rules: OnetRules) -> String {
    let bounds =
        if rules.is_inside { "must stay on the board" } else { "may run around the outside" };
    format!(
        "Remove two equal tiles when a line with at most two bends joins them over empty squares; it \
         {bounds}.{} Clear the board, or find that it is impossible.",
        falling(rules)
    )
}

pub fn prompt_of(grid: &Grid, rules: OnetRules) -> String {
    let bounds = match rules.is_inside {
        true => "The path must stay on the board.",
        false => "The path may also use the ring of cells just outside the board, which are empty.",
    };
    let places = if rules.fall.is_some() {
        " A move's places are those of the board at that time."
    } else {
        ""
    };
    let text = format!(
        "On this board a . is an empty cell, a * is a wall, and anything else is the name of a tile. Two tiles \
         of one name can be removed when a path of horizontal and vertical steps, with at most two bends, joins \
         them over empty cells. {bounds} Their cells are then empty.{}{places} Remove all the tiles.",
        falling(rules)
    );
    prompt(&text, grid.view(), PAIRS)
}

fn falling(rules: OnetRules) -> String {
    let Some(fall) = rules.fall else { return String::new() };
    format!(
        " After each removal, every tile moves {} until it rests on the edge, a wall or another tile.",
        fall.name()
    )
}
