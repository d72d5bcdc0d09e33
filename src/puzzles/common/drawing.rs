//! A board and its solution as a picture, in terms that any renderer can draw.

use super::grid::Point;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Empty,
    Wall,
    Tile(u8),
    /// A tile that the panel is about.
    Chosen(u8),
    /// A clock hand, `value` turns of `states` past twelve.
    Hand {
        value: u8,
        states: u8,
    },
    /// A count or a weight above 0.
    Number(u8),
}

/// A numbered path between two chosen tiles.
pub struct Route {
    pub number: usize,
    pub corners: Vec<Point>,
}

pub struct Panel {
    pub caption: String,
    pub rows: usize,
    pub cols: usize,
    /// In reading order.
    pub marks: Vec<Mark>,
    pub routes: Vec<Route>,
}

pub struct Drawing {
    /// The puzzle's rules, in two sentences.
    pub rules: String,
    pub puzzle: Panel,
    /// The answer in a few words.
    pub headline: String,
    pub panels: Vec<Panel>,
    /// Why the board is impossible or undecided.
    pub explanation: Vec<String>,
    /// The moves in words, one each.
    pub steps: Vec<String>,
}

impl Panel {
    pub fn new(caption: impl Into<String>, cols: usize, marks: Vec<Mark>) -> Self {
        Self { caption: caption.into(), rows: marks.len() / cols, cols, marks, routes: Vec::new() }
    }
}

impl Drawing {
    /// A puzzle with no answer drawn yet.
    pub fn new(rules: String, puzzle: Panel) -> Self {
        Self {
            rules,
            puzzle,
            headline: String::new(),
            panels: Vec::new(),
            explanation: Vec::new(),
            steps: Vec::new(),
        }
    }
}
