//! What is taken anywhere in a stretch of lines, by two look-ups.
//!
//! A table has the union of each run of 1, 2, 4, 8 and 16 lines. Two runs of one length cover any stretch.
//!
//! ```text
//! lines     3 4 5 6 7 8
//! first     3 4 5 6
//! second        5 6 7 8
//! ```

use super::field::{Lines, MAX_SIDE};

const LINES: usize = MAX_SIDE + 2;
const LEVELS: usize = MAX_SIDE.ilog2() as usize;
/// The entry of an empty stretch. It lies past the last level, and stays empty.
const NOTHING: u8 = u8::MAX;

/// Some lines in a row, as their two entries in the table.
#[derive(Clone, Copy)]
pub struct Stretch([u8; 2]);

/// By the logarithm of a run's length, and then by its first line.
pub struct Stretches([u64; 256]);

impl Stretch {
    /// The lines strictly between two of the board's.
    #[inline]
    pub fn between(a: u8, b: u8) -> Self {
        let (first, end) = (a.min(b) + 1, a.max(b));
        match end.saturating_sub(first).checked_ilog2() {
            Some(level) => {
                Self([first, end - (1 << level)].map(|line| level as u8 * LINES as u8 + line))
            }
            None => Self([NOTHING; 2]),
        }
    }
}

impl Default for Stretches {
    fn default() -> Self {
        Self([0; _])
    }
}

impl Stretches {
    /// For a board of `side` lines. No stretch has the first or the last of those.
    #[inline(always)]
    pub fn fill(&mut self, lines: &Lines, side: usize) {
        let levels = &mut self.0.as_chunks_mut::<LINES>().0[..LEVELS];
        levels[0] = lines.0;
        for level in 1..LEVELS {
            let half = 1 << (level - 1);
            let end = (side.min(MAX_SIDE) + 1).saturating_sub(2 * half);
            for first in 2..end {
                levels[level][first] = levels[level - 1][first] | levels[level - 1][first + half];
            }
        }
    }

    #[inline(always)]
    pub fn taken(&self, Stretch([first, second]): Stretch) -> u64 {
        self.0[usize::from(first)] | self.0[usize::from(second)]
    }
}
