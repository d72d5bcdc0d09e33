//! The number of states that a hand can have.

use std::ops::RangeInclusive;

use crate::report::words::Flaw;

pub const STATES: RangeInclusive<u8> = 2..=10;
pub const DEFAULT_STATES: u8 = 4;

#[inline(always)]
pub fn check_states(states: usize) -> Result<u8, Flaw> {
    let valid = u8::try_from(states).ok().filter(|states| STATES.contains(states));
    valid.ok_or_else(|| format!("states is {states}, but a clock has 2 to 10 states"))
}
