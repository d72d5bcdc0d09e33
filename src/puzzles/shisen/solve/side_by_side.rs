//! The kernel for stacks of boards of up to 64 cells.
//!
//! One board's steps each wait for the one before, and those of eight boards fill that time. A set
//! of cells is one `u64`, and each lane of a vector is a board.

use fearless_simd::{mask64x8, prelude::*, u8x64, u64x8};

use crate::base::live_lanes;
use crate::puzzles::common::{EMPTY, Stack, StackAnswers, WALL};
use crate::puzzles::shisen::board::LETTERS;

/// Solves boards up to the first that is not valid.
#[inline(always)]
pub fn solve_side_by_side<S: Simd>(simd: S, stack: &Stack, answers: &mut StackAnswers) {
    let (rows, cols) = stack.sizes[0];
    debug_assert!(rows * cols <= MOST_STACKED_CELLS && !stack.is_mixed);
    answers.start(true, LETTERS);
    let geometry = Geometry::new(cols);
    let mut boards = EightBoards::default();
    let none = u64x8::splat(simd, 0);
    let mut pairs = [LetterLanes { tiles: none, paths: [none; 2] }; LETTERS];
    let mut removed = [[0; LANES]; LETTERS];
    for first in (0..stack.len).step_by(LANES) {
        let valid = boards.read(simd, stack, first, live_lanes(rows * cols)).min(stack.len - first);
        let letters = boards.find_pairs(simd, geometry, &mut pairs);
        let left = boards.play(simd, &pairs[..letters], &mut removed);
        for lane in 0..valid {
            let board = first + lane;
            let cells = &stack.padded(board)[..64];
            for (letter, removed) in answers.bytes_mut(board)[..LETTERS].iter_mut().zip(&removed) {
                *letter = cells[removed[lane].trailing_zeros() as usize % 64];
            }
            let pairs = boards.all_tiles[lane].count_ones() as u16 / 2;
            answers.numbers[board] =
                if left[lane] == boards.walls[lane] { pairs } else { StackAnswers::IMPOSSIBLE };
        }
        answers.len += valid;
        if valid < LANES {
            break;
        }
    }
}

pub const MOST_STACKED_CELLS: usize = 64;
pub const LANES: usize = 8;

/// Eight boards, as far as they are valid.
#[derive(Default)]
pub struct EightBoards {
    /// By letter.
    pub tiles: [[u64; LANES]; LETTERS],
    pub all_tiles: [u64; LANES],
    pub walls: [u64; LANES],
}

/// One letter of eight boards. Each path includes the letter's own tiles.
#[derive(Clone, Copy)]
pub struct LetterLanes<S: Simd> {
    pub tiles: u64x8<S>,
    /// The one that starts along the row, and the other.
    pub paths: [u64x8<S>; 2],
}

impl<S: Simd> LetterLanes<S> {
    /// Also true of a letter that has gone: this puts it back, where it blocks its own paths.
    #[inline(always)]
    pub fn is_blocked(&self, pieces: u64x8<S>) -> mask64x8<S> {
        let others = pieces ^ self.tiles;
        (others & self.paths[0]).simd_ne(0) & (others & self.paths[1]).simd_ne(0)
    }
}

impl EightBoards {
    #[inline(always)]
    pub fn pieces<S: Simd>(&self, simd: S) -> u64x8<S> {
        u64x8::load_array_ref(simd, &self.all_tiles) | u64x8::load_array_ref(simd, &self.walls)
    }

    /// Reads the boards from `first` on, and returns how many in a row are valid.
    #[inline(always)]
    pub fn read<S: Simd>(&mut self, simd: S, stack: &Stack, first: usize, live: u64) -> usize {
        let mut invalid = 0;
        for lane in 0..LANES {
            let cells = u8x64::from_slice(simd, &stack.padded(first + lane)[..64]);
            for (letter, tiles) in (b'A'..).zip(&mut self.tiles) {
                tiles[lane] = cells.simd_eq(letter).to_bitmask() & live;
            }
            self.all_tiles[lane] = (cells - b'A').simd_lt(LETTERS as u8).to_bitmask() & live;
            self.walls[lane] = cells.simd_eq(WALL).to_bitmask() & live;
            let known = self.all_tiles[lane] | self.walls[lane] | cells.simd_eq(EMPTY).to_bitmask();
            invalid |= u64::from(live & !known != 0) << lane;
        }
        // Only 0 and 2 have no other bit.
        let mut odd_counts = u64x8::splat(simd, 0);
        for tiles in &self.tiles {
            odd_counts |= u64x8::load_array_ref(simd, tiles).count_ones() & !2;
        }
        invalid |= odd_counts.simd_ne(0).to_bitmask();
        LANES.min(invalid.trailing_zeros() as usize)
    }

    /// Fills `pairs` with the letters that some board has, and returns how many. The last letter comes
    /// first, so that in a pass over them each earlier one that is free overrides it.
    #[inline(always)]
    pub fn find_pairs<S: Simd>(
        &self,
        simd: S,
        geometry: Geometry,
        pairs: &mut [LetterLanes<S>; LETTERS],
    ) -> usize {
        let mut count = 0;
        for tiles in self.tiles.iter().rev() {
            let tiles = u64x8::load_array_ref(simd, tiles);
            pairs[count] = geometry.pair(simd, tiles);
            count += usize::from(tiles.simd_ne(0).any_true());
        }
        count
    }

    /// Takes the first free letter, again and again. Fills `removed` with the tiles of each step,
    /// and returns the pieces that are left.
    #[inline(always)]
    pub fn play<S: Simd>(
        &self,
        simd: S,
        pairs: &[LetterLanes<S>],
        removed: &mut [[u64; LANES]; LETTERS],
    ) -> [u64; LANES] {
        let mut pieces = self.pieces(simd);
        for removed in &mut removed[..pairs.len()] {
            let mut next = pieces;
            for pair in pairs {
                next = pair.is_blocked(pieces).select(next, pieces ^ pair.tiles);
            }
            (pieces ^ next).store_array(removed);
            if next.simd_eq(pieces).all_true() {
                break;
            }
            pieces = next;
        }
        pieces.to_array()
    }
}

#[derive(Clone, Copy)]
pub struct Geometry {
    cols: u32,
    /// Every `cols`-th bit, from the lowest.
    first_column: u64,
}

impl Geometry {
    pub fn new(cols: usize) -> Self {
        let first_column = (0..64).step_by(cols).fold(0, |column, cell| column | 1 << cell);
        Self { cols: cols as u32, first_column }
    }

    /// ```text
    /// a ────── top        `top` is where a's row meets the column that goes up from b, and
    /// │         │         `bottom` is where b's row meets the column that goes down from a.
    /// bottom ── b         The bits from x to y, without the higher, are (x − 1) ^ (y − 1).
    /// ```
    #[inline(always)]
    pub fn pair<S: Simd>(self, simd: S, tiles: u64x8<S>) -> LetterLanes<S> {
        let b = tiles & (tiles - 1);
        let a = tiles ^ b;
        let down_from_a = u64x8::splat(simd, self.first_column) << ((a - 1).count_ones() & 63);
        let up_from_b =
            u64x8::splat(simd, self.first_column.reverse_bits()) >> (!(b - 1).count_ones() & 63);
        let top = self.row_of(simd, a) & up_from_b;
        let bottom = self.row_of(simd, b) & down_from_a;
        let along_first = ((a - 1) ^ (top - 1)) | up_from_b & !(top - 1);
        let down_first = down_from_a & (bottom - 1) | bottom | ((bottom - 1) ^ (b - 1));
        // A letter that is not there is blocked by anything.
        let is_absent = tiles.simd_eq(0);
        let anything = u64x8::splat(simd, u64::MAX);
        LetterLanes {
            tiles,
            paths: [
                is_absent.select(anything, along_first | tiles),
                is_absent.select(anything, down_first | tiles),
            ],
        }
    }

    /// ```text
    /// last column        1000 1000 1000      four columns; the lowest bit is on the right
    /// minus the cell     1000 0110 1000      the borrow clears the end of the cell's row
    /// ```
    #[inline(always)]
    fn row_of<S: Simd>(self, simd: S, cell: u64x8<S>) -> u64x8<S> {
        let last_column = u64x8::splat(simd, self.first_column << (self.cols - 1));
        let end = last_column & !(last_column - cell);
        (end + end) - (end >> (self.cols - 1))
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::puzzles::common::grid::Grid;
    use crate::puzzles::common::grid::{EMPTY, WALL};
    use crate::puzzles::shisen::grade::Position;
    use crate::testing::{levels, seeded};

    fn boards(cells: usize) -> impl Strategy<Value = Vec<u8>> {
        let letters = Just(Vec::from_iter(b'A'..=b'Z')).prop_shuffle();
        (letters, 0..=LETTERS.min(cells / 2), 0..3usize).prop_flat_map(
            move |(letters, pairs, walls)| {
                let mut board = letters[..pairs].repeat(2);
                board.resize(board.len() + walls, WALL);
                board.resize(cells, EMPTY);
                Just(board).prop_shuffle()
            },
        )
    }

    /// The plain twin, by the rules.
    fn first_order(grid: &Grid) -> Option<Vec<u8>> {
        let mut game = Position::new(grid, Default::default());
        let mut order = Vec::new();
        while let Some(letter) =
            game.letters().bytes().find(|&letter| game.blockers(letter).is_none())
        {
            game.remove(letter);
            order.push(letter);
        }
        game.letters().is_empty().then_some(order)
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn a_stack_gets_the_answers_of_its_boards_up_to_an_invalid_one(
            (cols, boards) in prop_oneof![1..=10usize, 1..=64usize]
                .prop_flat_map(|cols| (Just(cols), 1..=64 / cols))
                .prop_flat_map(|(cols, rows)| (Just(cols), vec(boards(rows * cols), 1..=Stack::CAPACITY))),
            invalid in 0..2 * Stack::CAPACITY, flaw in prop::sample::select(&b"A+"[..]),
        ) {
            let rows = boards[0].len() / cols;
            let mut stack = Stack::default();
            for (index, ((cells, _), board)) in stack.refill(Some((rows, cols))).zip(&boards).enumerate() {
                cells.fill(b'A');
                cells[..board.len()].copy_from_slice(board);
                if index == invalid {
                    cells[0] = if cells[0] == flaw { EMPTY } else { flaw };
                }
            }
            stack.len = boards.len();
            let expected: Vec<_> = boards.iter().take(invalid).map(|cells| first_order(&Grid::new(rows, cols, cells))).collect();
            for level in levels() {
                let mut answers = StackAnswers::default();
                dispatch!(level, simd => solve_side_by_side(simd, &stack, &mut answers));
                let order = |board| answers.bytes(board).get(..answers.numbers[board].into()).map(Vec::from);
                prop_assert_eq!(&Vec::from_iter((0..answers.len).map(order)), &expected);
            }
        }
    }
}
