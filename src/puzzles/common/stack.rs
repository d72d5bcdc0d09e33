//! Many small boards, to be solved side by side, and their answers.

use super::grid::SLACK;

/// The cells of boards of one puzzle, which are not yet checked.
#[derive(Default)]
pub struct Stack {
    cells: Vec<u8>,
    /// From one board to the next: whole vectors, and a grid's slack.
    stride: usize,
    /// The rows and columns of each.
    pub sizes: [(usize, usize); Self::CAPACITY],
    /// Whether they may differ.
    pub is_mixed: bool,
    pub len: usize,
}

impl Stack {
    pub const CAPACITY: usize = 32;
    /// Only boards up to this side share a stack with other shapes.
    pub const MIXED_SIDE: usize = 8;

    /// Empties the stack for boards of `size`, or if that is `None`, of mixed sizes. Returns the
    /// room for each one's cells and size.
    #[inline(always)]
    pub fn refill(
        &mut self,
        size: Option<(usize, usize)>,
    ) -> impl Iterator<Item = (&mut [u8], &mut (usize, usize))> {
        let (rows, cols) = size.unwrap_or((Self::MIXED_SIDE, Self::MIXED_SIDE));
        if self.is_mixed || self.sizes[0] != (rows, cols) {
            self.sizes.fill((rows, cols));
            self.stride = (rows * cols).next_multiple_of(64) + SLACK;
            self.cells.resize(Self::CAPACITY * self.stride, 0);
        }
        self.is_mixed = size.is_none();
        self.len = 0;
        self.cells.chunks_exact_mut(self.stride).zip(&mut self.sizes)
    }

    /// A board's cells, followed by bytes of no meaning. Boards past `len` are only such bytes.
    #[inline(always)]
    pub fn padded(&self, board: usize) -> &[u8] {
        &self.cells[board * self.stride..][..self.stride]
    }

    #[inline(always)]
    pub fn cells(&self, board: usize) -> &[u8] {
        let (rows, cols) = self.sizes[board];
        &self.padded(board)[..rows * cols]
    }
}

/// What a batch kernel has found for the first boards of a [`Stack`].
#[derive(Default)]
pub struct StackAnswers {
    pub len: usize,
    /// For each board: its answer, or the length of that if `are_texts`.
    pub numbers: [u16; Stack::CAPACITY],
    pub are_texts: bool,
    /// For each board: the text of its answer, or its press grid if moves are wanted.
    bytes: Vec<u8>,
    stride: usize,
    /// For each impossible board, if proofs are wanted.
    pub proofs: [String; Stack::CAPACITY],
}

impl StackAnswers {
    /// Stands in place of the number for an impossible board.
    pub const IMPOSSIBLE: u16 = u16::MAX;

    /// Forgets the last stack, and gives each board `room` bytes.
    #[inline(always)]
    pub fn start(&mut self, are_texts: bool, room: usize) {
        self.len = 0;
        self.are_texts = are_texts;
        self.stride = room;
        self.bytes.resize(Stack::CAPACITY * room, 0);
    }

    #[inline(always)]
    pub fn bytes(&self, board: usize) -> &[u8] {
        &self.bytes[board * self.stride..][..self.stride]
    }

    #[inline(always)]
    pub fn bytes_mut(&mut self, board: usize) -> &mut [u8] {
        &mut self.bytes[board * self.stride..][..self.stride]
    }
}
