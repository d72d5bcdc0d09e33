//! The fast kernel for boards up to 8×8 with 2 or 4 states: a row is one `u64`, a cell one byte.
//!
//! The kernel is the general method with each matrix product replaced by two table look-ups. It takes
//! `N` boards of any shapes side by side, in arrays that the compiler turns into vectors.

use std::sync::OnceLock;

use super::algebra::Diagonal;
use super::plan::Plan;
use crate::base::{bits, live_lanes};
use crate::puzzles::clock::board::Shape;
use crate::puzzles::common::{Effort, Method, Stack};

const SIDE: usize = Stack::MIXED_SIDE;
const ONES: u64 = 0x0101_0101_0101_0101;

/// Presses by row; column `c` is byte `c`.
type RowWords = [u64; SIDE];

/// `N` boards' presses, row by row.
pub type Presses<const N: usize> = [[u64; N]; SIDE];

/// Stands in place of the total for an impossible board. No total is as large.
pub const UNSOLVABLE: u8 = u8::MAX;

/// A whole press grid at two bits a cell, four rows a word. The first cell is highest, so that
/// comparing two of them compares them in reading order.
///
/// ```text
/// bit     63      48 47      32 31      16 15       0
/// word 0  [ row 0  ] [ row 1  ] [ row 2  ] [ row 3  ]     a row: c0 c1 c2 c3 c4 c5 c6 c7
/// word 1  [ row 4  ] [ row 5  ] [ row 6  ] [ row 7  ]
/// ```
type PackedGrid = [u64; 2];
/// `…010101`: the low bit of each packed cell.
const LOW_BITS: u64 = u64::MAX / 3;

/// A matrix, as its product with every value of lanes 0 to 3, and of lanes 4 to 7.
struct Product([[u64; 256]; 2]);

pub struct SmallPlan {
    rows: usize,
    cols: usize,
    /// `states - 1` in each lane that is a cell.
    cell_mask: u64,
    negated_left: Product,
    /// `None` if every board has one solution: then it is multiplied into the left factor.
    right: Option<Product>,
    /// `divisor - 1` in each lane: the bits that are 0 for a solvable board.
    remainder_mask: u64,
    /// The lanes whose divisor is 2.
    halved_lanes: u64,
    /// Every press grid that changes nothing.
    kernel: Vec<PackedGrid>,
}

impl SmallPlan {
    /// The plan for `shape`, if this kernel takes it.
    #[inline(always)]
    pub fn get(shape: Shape) -> Option<&'static Self> {
        static PLANS: [OnceLock<Box<SmallPlan>>; 2 * SIDE * SIDE] = [const { OnceLock::new() }; _];
        let Shape { rows, cols, states } = shape;
        if rows > SIDE || cols > SIDE || !matches!(states, 2 | 4) {
            return None;
        }
        let index = (usize::from(states / 4) * SIDE + rows - 1) * SIDE + cols - 1;
        Some(PLANS[index].get_or_init(|| Box::new(Self::new(shape))))
    }

    fn new(shape: Shape) -> Self {
        let Shape { rows, cols, states } = shape;
        let plan = Plan::new(shape, false);
        let Diagonal { left, divisors, right_columns } = &plan.diagonal;
        let cell_mask = word((0..cols).map(|_| states - 1));
        let negated_column = |col| word(left.iter().map(|row: &Vec<u8>| states - row[col]));

        let mut kernel = vec![[0; 2]];
        for quiet in &plan.quiet {
            let mut grid = RowWords::default();
            for (row, cells) in grid.iter_mut().zip(quiet.presses.chunks(cols)) {
                *row = word(cells.iter().copied());
            }
            for known in 0..kernel.len() * usize::from(quiet.order - 1) {
                kernel.push(add(kernel[known], pack(&grid), cell_mask));
            }
        }
        let right =
            Product::new(right_columns.iter().map(|column| word(column.iter().copied())).collect());
        let is_one_to_one = kernel.len() == 1;
        let left_column = |col| {
            if is_one_to_one {
                right.times(negated_column(col) & cell_mask, cell_mask)
            } else {
                negated_column(col)
            }
        };
        Self {
            rows,
            cols,
            cell_mask,
            negated_left: Product::new((0..cols).map(left_column).collect()),
            right: (!is_one_to_one).then_some(right),
            remainder_mask: word(divisors.iter().map(|divisor| divisor - 1)),
            halved_lanes: word(divisors.iter().map(|&divisor| if divisor == 2 { 0xFF } else { 0 })),
            kernel,
        }
    }

    pub fn cells(&self) -> usize {
        self.rows * self.cols
    }

    /// How many first rows solve a solvable board.
    pub fn solutions(&self) -> u64 {
        self.kernel.len() as u64
    }

    /// The first row of a solvable board, from the left factor's product with its spill.
    #[inline(always)]
    fn first_row(&self, wanted: u64) -> u64 {
        let divided = (wanted & !self.halved_lanes) | (wanted & self.halved_lanes) >> 1;
        self.right.as_ref().map_or(wanted, |right| right.times(divided, self.cell_mask))
    }

    #[inline(always)]
    fn minimise(&self, presses: &mut RowWords) -> u32 {
        presses[self.rows..].fill(0);
        let start = pack(presses);
        // The first row fixes the others, so it alone breaks ties, and one number ranks a solution:
        //
        //   bit  63     48 47        32 31                   0
        //        [ total ] [first row ] [ index in the kernel ]
        let mut least = u64::MAX;
        for (&quiet, index) in self.kernel.iter().zip(0..) {
            let solution = add(start, quiet, self.cell_mask);
            let first_row = solution[0] >> 48;
            least = least.min(u64::from(total_of(solution)) << 48 | first_row << 32 | index);
        }
        let best_index = least as u32 as usize;
        *presses = unpack(add(start, self.kernel[best_index], self.cell_mask));
        (least >> 48) as u32
    }
}

/// The plan for `shape`, if this kernel takes it and the search allows that.
#[inline(always)]
pub fn small_plan(shape: Shape, effort: &Effort) -> Option<&'static SmallPlan> {
    if effort.search.method != Method::Auto {
        return None;
    }
    SmallPlan::get(shape).filter(|plan| plan.solutions() <= effort.search.limit())
}

/// The plan of each of some boards.
pub trait SmallPlans: Copy {
    /// Whether it may differ from board to board.
    const MIXED: bool;

    fn of(self, board: usize) -> &'static SmallPlan;
}

impl SmallPlans for &'static SmallPlan {
    const MIXED: bool = false;

    #[inline(always)]
    fn of(self, _: usize) -> &'static SmallPlan {
        self
    }
}

impl<const N: usize> SmallPlans for &[&'static SmallPlan; N] {
    const MIXED: bool = true;

    #[inline(always)]
    fn of(self, board: usize) -> &'static SmallPlan {
        self[board]
    }
}

/// Writes the best presses of the first `count` boards and returns their totals. Each is its
/// digits, which must be below the states, with a grid's slack.
#[inline(always)]
pub fn solve<P: SmallPlans, const N: usize>(
    plans: P,
    boards: [&[u8]; N],
    count: usize,
    presses: &mut Presses<N>,
) -> [u8; N] {
    let mut hands = [[0; N]; SIDE];
    for (board, digits) in boards.into_iter().enumerate().take(count) {
        let digits = &digits[..SIDE * SIDE + SIDE];
        let cols = plans.of(board).cols;
        for (row, hands) in hands.iter_mut().enumerate() {
            let bytes = digits[(row * cols) % (SIDE * SIDE)..].first_chunk();
            hands[board] = bytes.map_or(0, |bytes| u64::from_le_bytes(*bytes));
        }
    }
    let (mut wanted, _) = chase(plans, &hands, [0; N], presses);
    // A bit for each board whose shape has many solutions or none.
    let mut singular = 0u64;
    for (board, lanes) in wanted.iter_mut().enumerate() {
        *lanes = plans.of(board).negated_left.times(*lanes, plans.of(board).cell_mask);
        singular |= u64::from(plans.of(board).right.is_some()) << board;
    }
    singular &= live_lanes(count);
    let mut first_rows = wanted;
    for board in bits(singular) {
        first_rows[board] = plans.of(board).first_row(wanted[board]);
    }
    let (_, sums) = chase(plans, &hands, first_rows, presses);
    let mut totals = [0; N];
    for (total, sums) in totals.iter_mut().zip(sums) {
        // The product adds every byte into the top one.
        *total = (sums.wrapping_mul(ONES) >> 56) as u8;
    }
    for board in bits(singular) {
        totals[board] = UNSOLVABLE;
        if wanted[board] & plans.of(board).remainder_mask == 0 {
            let mut rows = std::array::from_fn(|row| presses[row][board]);
            totals[board] = plans.of(board).minimise(&mut rows) as u8;
            for (presses, row) in presses.iter_mut().zip(rows) {
                presses[board] = row;
            }
        }
    }
    totals
}

/// Returns the spills, and the presses added up by column.
#[inline(always)]
fn chase<P: SmallPlans, const N: usize>(
    plans: P,
    hands: &Presses<N>,
    first_rows: [u64; N],
    presses: &mut Presses<N>,
) -> ([u64; N], [u64; N]) {
    let heights: [_; N] = std::array::from_fn(|board| plans.of(board).rows);
    let masks: [_; N] = std::array::from_fn(|board| plans.of(board).cell_mask);
    let mut above = [0; N];
    let mut row = first_rows;
    let mut sums = [0; N];
    let tallest = if P::MIXED { SIDE } else { heights[0] };
    for (index, (hands, presses)) in hands.iter().zip(presses).enumerate().take(tallest) {
        for board in 0..N {
            // Past its last row, a board is not pressed and holds on to its spill.
            let has_ended = P::MIXED && index >= heights[board];
            let here = if has_ended { 0 } else { row[board] };
            let mask = masks[board];
            // 16 is 0 for both numbers of states, and no lane's sum is large enough to borrow.
            let turned = 16 * ONES - (hands[board] & mask) - above[board] - here;
            let left_and_right = (here << 8) + (here >> 8);
            let below = (turned - left_and_right) & mask;
            row[board] = if has_ended { row[board] } else { below };
            presses[board] = here;
            above[board] = here;
            sums[board] += here;
        }
    }
    (row, sums)
}

impl Product {
    fn new(mut columns: Vec<u64>) -> Self {
        columns.resize(SIDE, 0);
        Self([0, 4].map(|first| {
            std::array::from_fn(|index| {
                let term = |lane: usize| columns[first + lane] * (index as u64 >> (2 * lane) & 3);
                (0..4).map(term).sum()
            })
        }))
    }

    #[inline(always)]
    fn times(&self, lanes: u64, cell_mask: u64) -> u64 {
        let [low, high] = squeeze(lanes);
        (self.0[0][usize::from(low)] + self.0[1][usize::from(high)]) & cell_mask
    }
}

/// Eight lanes of two bits each, as two bytes. Each half of the word goes so:
///
/// ```text
/// lanes    ......dd ......cc ......bb ......aa
/// nibbles           ....ddcc          ....bbaa     the byte above, moved down by 6
/// bytes                               ddccbbaa     the nibble above, moved down by 12
/// ```
#[inline(always)]
fn squeeze(lanes: u64) -> [u8; 2] {
    let nibbles = lanes | lanes >> 6;
    let bytes = nibbles | nibbles >> 12;
    [bytes as u8, (bytes >> 32) as u8]
}

#[inline(always)]
fn pack(rows: &RowWords) -> PackedGrid {
    let row_bits = |row: &u64| u16::from_le_bytes(squeeze(row.swap_bytes()));
    [&rows[..4], &rows[4..]]
        .map(|rows| rows.iter().fold(0, |packed, row| packed << 16 | u64::from(row_bits(row))))
}

/// Undoes [`pack`], by the steps of [`squeeze`] from the last to the first.
#[inline(always)]
fn unpack(packed: PackedGrid) -> RowWords {
    std::array::from_fn(|row| {
        let cells = u64::from((packed[row / 4] >> (48 - 16 * (row % 4))) as u16);
        let bytes = (cells | cells << 24) & 0x0000_00FF_0000_00FF;
        let nibbles = (bytes | bytes << 12) & 0x000F_000F_000F_000F;
        let lanes = (nibbles | nibbles << 6) & (3 * ONES);
        lanes.swap_bytes()
    })
}

/// The sum of the cells. A high bit is worth 2, so those are counted a second time.
#[inline(always)]
fn total_of([top, bottom]: PackedGrid) -> u32 {
    let high_bits = (top & !LOW_BITS) | (bottom & !LOW_BITS) >> 1;
    top.count_ones() + bottom.count_ones() + high_bits.count_ones()
}

/// Adds cell by cell. Only with four states does a low bit carry.
#[inline(always)]
fn add(a: PackedGrid, b: PackedGrid, cell_mask: u64) -> PackedGrid {
    let carries = if cell_mask & 2 == 0 { 0 } else { LOW_BITS };
    [0, 1].map(|half| a[half] ^ b[half] ^ (a[half] & b[half] & carries) << 1)
}

fn word(lanes: impl Iterator<Item = u8>) -> u64 {
    lanes.enumerate().map(|(lane, value)| u64::from(value) << (8 * lane)).sum()
}
