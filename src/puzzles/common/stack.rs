//! Many small boards, to be solved side by side.

use super::grid::SLACK;
use super::states::StatesEvidence;

/// The cells of many small boards, to be solved side by side.
#[repr(align(64))]
pub struct Stack {
    /// Each has a grid's slack.
    pub boards: [[u8; Self::SIDE * Self::SIDE + SLACK]; Self::CAPACITY],
    /// The rows and columns of each, if `is_mixed`. Otherwise they share one shape.
    pub sizes: [(usize, usize); Self::CAPACITY],
    pub is_mixed: bool,
    pub len: usize,
}

impl Stack {
    pub const SIDE: usize = 8;
    pub const CAPACITY: usize = 32;
}

impl Default for Stack {
    fn default() -> Self {
        Self { boards: [[0; _]; _], sizes: [(0, 0); _], is_mixed: false, len: 0 }
    }
}

/// The answers of a [`Stack`]'s first boards. Each is a small number.
#[derive(Default)]
pub struct StackAnswers {
    pub numbers: [u8; Stack::CAPACITY],
    pub len: usize,
    pub evidence: StatesEvidence,
}

impl StackAnswers {
    /// Stands in place of the number for an impossible board.
    pub const IMPOSSIBLE: u8 = u8::MAX;
}
