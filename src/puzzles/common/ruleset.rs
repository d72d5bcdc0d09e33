//! The rules that a kind carries after its puzzle's name, as in `clock+wrap`, and the states that a
//! hand can have.

use std::fmt::{self, Debug, Display};
use std::hash::Hash;
use std::ops::RangeInclusive;

use super::solution::USUAL_SEARCH;
use crate::base::{Flaw, excerpt};

/// One puzzle's rules. The default is the plain puzzle, and it prints each rule after a `+`.
pub trait Ruleset: Copy + Debug + Default + Display + Eq + Hash {
    /// `rule` is in lower case, and `value` is what follows its `=`.
    fn add(&mut self, rule: &str, value: Option<&str>) -> Result<(), Flaw>;

    /// A bit for each of a board's eight [images](super::fingerprint) that has the same rules.
    fn symmetries(self, _size: (usize, usize)) -> u8 {
        u8::MAX
    }

    /// The `--max-search` that gives up on a board of these rules within about a minute.
    fn usual_search(self) -> u64 {
        USUAL_SEARCH
    }

    /// Whether they let `*` stand for a missing cell.
    fn has_holes(self) -> bool {
        false
    }
}

/// For a puzzle that has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct NoRules;

impl Ruleset for NoRules {
    fn add(&mut self, rule: &str, _: Option<&str>) -> Result<(), Flaw> {
        Err(unknown_rule(rule, "it has none"))
    }
}

impl Display for NoRules {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}

pub fn unknown_rule(rule: &str, known: &str) -> Flaw {
    format!("'{}' is no rule of this puzzle; {known}", excerpt(rule.as_bytes()))
}

/// Gives a rule its value, unless it has another already.
pub fn set_once<T: PartialEq>(place: &mut Option<T>, value: T, rule: &str) -> Result<(), Flaw> {
    if place.as_ref().is_some_and(|earlier| *earlier != value) {
        return Err(format!("{rule} is given twice"));
    }
    *place = Some(value);
    Ok(())
}

pub const STATES: RangeInclusive<u8> = 2..=10;
pub const DEFAULT_STATES: u8 = 4;

#[inline(always)]
pub fn check_states(states: usize) -> Result<u8, Flaw> {
    let valid = u8::try_from(states).ok().filter(|states| STATES.contains(states));
    valid.ok_or_else(|| format!("states is {states}, but a clock has 2 to 10 states"))
}
