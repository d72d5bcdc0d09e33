//! The rules that an onet kind may carry.

use std::fmt;

use crate::base::Flaw;
use crate::puzzles::common::{LOWEST_USUAL_SEARCH, Ruleset, USUAL_SEARCH, set_once, unknown_rule};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct OnetRules {
    /// Paths stay on the board.
    pub is_inside: bool,
    pub fall: Option<Fall>,
}

/// The ways that the two halves of a board move after each removal. The first half is the top or the
/// left, with the middle line if there is one. If both go the same way, the board is not divided.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fall(pub [Way; 2]);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Way {
    Down,
    Up,
    Left,
    Right,
}

impl Way {
    const ALL: [Self; 4] = [Self::Down, Self::Up, Self::Left, Self::Right];

    pub fn name(self) -> &'static str {
        ["down", "up", "left", "right"][self as usize]
    }

    pub fn is_vertical(self) -> bool {
        matches!(self, Self::Down | Self::Up)
    }
}

impl Fall {
    /// `down`, or two opposite ways such as `up-down`.
    fn named(name: &str) -> Option<Self> {
        let way = |name| Way::ALL.into_iter().find(|way| way.name() == name);
        let Some((first, second)) = name.split_once('-') else {
            return Some(Self([way(name)?; 2]));
        };
        let (first, second) = (way(first)?, way(second)?);
        (first != second && first.is_vertical() == second.is_vertical())
            .then_some(Self([first, second]))
    }

    pub fn is_divided(self) -> bool {
        self.0[0] != self.0[1]
    }

    /// The way that a tile in this cell goes. No tile moves into a cell of another way.
    pub fn way_at(self, cell: usize, (rows, cols): (usize, usize)) -> Way {
        let (line, lines) =
            if self.0[0].is_vertical() { (cell / cols, rows) } else { (cell % cols, cols) };
        self.0[usize::from(line >= lines.div_ceil(2))]
    }
}

impl Ruleset for OnetRules {
    fn add(&mut self, rule: &str, value: Option<&str>) -> Result<(), Flaw> {
        match (rule, value) {
            ("inside", None) => self.is_inside = true,
            ("inside", Some(_)) => return Err("inside takes no value".into()),
            ("fall", way) => {
                let ways =
                    "fall is down, up, left, right, up-down, down-up, left-right or right-left";
                set_once(&mut self.fall, Fall::named(way.unwrap_or("down")).ok_or(ways)?, rule)?;
            }
            _ => return Err(unknown_rule(rule, "it has inside and fall")),
        }
        Ok(())
    }

    fn usual_search(self) -> u64 {
        if self.fall.is_some() { LOWEST_USUAL_SEARCH } else { USUAL_SEARCH }
    }

    /// Image 0 is the board itself, 1 has its rows flipped, 2 its columns, and 3 both.
    fn symmetries(self, (rows, cols): (usize, usize)) -> u8 {
        let Some(fall) = self.fall else { return u8::MAX };
        let (across, length) = if fall.0[0].is_vertical() { (2, rows) } else { (1, cols) };
        // Halves of one size can change places.
        if fall.is_divided() && length.is_multiple_of(2) { 0b1111 } else { 1 | 1 << across }
    }
}

impl fmt::Display for OnetRules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_inside { "+inside" } else { "" })?;
        match self.fall {
            None => Ok(()),
            Some(Fall([Way::Down, Way::Down])) => f.write_str("+fall"),
            Some(Fall([way, other])) if way == other => write!(f, "+fall={}", way.name()),
            Some(Fall([first, second])) => write!(f, "+fall={}-{}", first.name(), second.name()),
        }
    }
}
