//! The states of a hand, and evidence that boards have fewer than they were read with.

use std::ops::{AddAssign, RangeInclusive};

use serde::{Deserialize, Serialize};

use crate::report::words::Flaw;

pub const STATES: RangeInclusive<u8> = 2..=10;
pub const DEFAULT_STATES: u8 = 4;
/// Fewer boards than this may lack the highest hand by chance.
const MANY: u64 = 10;

#[inline(always)]
pub fn check_states(states: usize) -> Result<u8, Flaw> {
    let valid = u8::try_from(states).ok().filter(|states| STATES.contains(states));
    valid.ok_or_else(|| format!("states is {states}, but a clock has 2 to 10 states"))
}

/// Whether these hands are so many that they would hardly be 0 and 1 by chance. A clear board has the
/// same answer with any states.
pub fn looks_like_lights(hands: &[u8]) -> bool {
    hands.len() >= 16 && hands.iter().max() == Some(&b'1')
}

/// A bit for each of some boards that has a hand above 1, and for each that has the default's highest.
#[derive(Clone, Copy, Default)]
pub struct HighHands {
    pub above_one: u64,
    pub highest: u64,
}

impl HighHands {
    #[inline(always)]
    pub fn note(&mut self, board: usize, highest_hand: u8) {
        self.above_one |= u64::from(highest_hand > 1) << board;
        self.highest |= u64::from(highest_hand == DEFAULT_STATES - 1) << board;
    }
}

/// Counts of the boards whose states nobody gave. State files store it, so its names must stay.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StatesEvidence {
    /// Those that hold only 0 and 1.
    binary_clocks: u64,
    /// Those whose highest hand is 2, and 3.
    ternary_clocks: u64,
    full_clocks: u64,
}

impl StatesEvidence {
    /// One board, by whether it has a hand above 1 and whether it has the highest.
    #[inline(always)]
    pub fn of_board(has_above_one: bool, has_highest: bool) -> Self {
        Self::of_boards(
            1,
            HighHands { above_one: has_above_one.into(), highest: has_highest.into() },
        )
    }

    /// The same for many, with a bit for each board.
    #[inline(always)]
    pub fn of_boards(boards: u64, HighHands { above_one, highest }: HighHands) -> Self {
        const { assert!(DEFAULT_STATES == 4) };
        let count = |which: u64| (boards & which).count_ones().into();
        Self {
            binary_clocks: count(!above_one),
            ternary_clocks: count(above_one & !highest),
            full_clocks: count(highest),
        }
    }

    #[inline(always)]
    pub fn has_binary(self) -> bool {
        self.binary_clocks > 0
    }

    /// The states that would do for all the boards, if there are many and the default is too high.
    pub fn likely_states(self) -> Option<u8> {
        let is_telling = self.full_clocks == 0 && self.binary_clocks + self.ternary_clocks >= MANY;
        is_telling.then_some(if self.ternary_clocks == 0 { 2 } else { 3 })
    }

    /// State files may count only the binary boards. This takes the rest of `boards` to be full ones.
    pub fn completed(mut self, boards: u64) -> Self {
        if self.ternary_clocks + self.full_clocks == 0 && self.binary_clocks > 0 {
            self.full_clocks = boards.saturating_sub(self.binary_clocks);
        }
        self
    }
}

impl AddAssign for StatesEvidence {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.binary_clocks += other.binary_clocks;
        self.ternary_clocks += other.ternary_clocks;
        self.full_clocks += other.full_clocks;
    }
}
