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

/// The way that tiles move after each removal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fall {
    Down,
    Up,
    Left,
    Right,
}

impl Fall {
    const ALL: [Self; 4] = [Self::Down, Self::Up, Self::Left, Self::Right];

    pub fn name(self) -> &'static str {
        ["down", "up", "left", "right"][self as usize]
    }
}

impl Ruleset for OnetRules {
    fn add(&mut self, rule: &str, value: Option<&str>) -> Result<(), Flaw> {
        match (rule, value) {
            ("inside", None) => self.is_inside = true,
            ("inside", Some(_)) => return Err("inside takes no value".into()),
            ("fall", way) => {
                let fall = Fall::ALL.into_iter().find(|fall| fall.name() == way.unwrap_or("down"));
                set_once(&mut self.fall, fall.ok_or("fall is down, up, left or right")?, rule)?;
            }
            _ => return Err(unknown_rule(rule, "it has inside and fall")),
        }
        Ok(())
    }

    fn usual_search(self) -> u64 {
        if self.fall.is_some() { LOWEST_USUAL_SEARCH } else { USUAL_SEARCH }
    }

    /// Image 0 is the board itself, 1 has its rows flipped, and 2 its columns.
    fn symmetries(self) -> u8 {
        match self.fall {
            None => u8::MAX,
            Some(Fall::Down | Fall::Up) => 1 | 1 << 2,
            Some(Fall::Left | Fall::Right) => 1 | 1 << 1,
        }
    }
}

impl fmt::Display for OnetRules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_inside { "+inside" } else { "" })?;
        match self.fall {
            None => Ok(()),
            Some(Fall::Down) => f.write_str("+fall"),
            Some(fall) => write!(f, "+fall={}", fall.name()),
        }
    }
}
