//! The method without algebra: chase every first row, and keep the best that works.
//!
//! Each byte lane of a vector has its own first row, and a row of the board is a vector for each
//! column. So 64 first rows are chased at once:
//!
//! ```text
//!            column 0   column 1   column 2        3 states
//! lane 0        0          0          0
//! lane 1        1          0          0
//! lane 2        2          0          0
//! lane 3        0          1          0
//! ```

use fearless_simd::{Level, prelude::*, u8x64, u16x32};

use super::plan::Chase;
use crate::base::{bits, dispatch};
use crate::puzzles::clock::board::{Best, GridStart, MAX_SIDE, reduce_lanes};
use crate::puzzles::common::{Effort, least};

const LANES: usize = 64;
/// One step of a spread search chases about this many vectors of cells.
const STEP_CELLS: u64 = 1 << 17;

/// The best solution among all `first_rows` first rows.
pub fn search_first_rows(
    level: Level,
    board: &Chase,
    states: u8,
    first_rows: u64,
    effort: &mut Effort,
) -> Best {
    let trial = Trial::new(board, states);
    let vectors = first_rows.div_ceil(LANES as u64);
    let cells = trial.biases.len() as u64;
    effort.charge(vectors.saturating_mul(cells));
    let vectors_a_step = STEP_CELLS / cells;
    let step = move |number: u64, best: &mut Best| {
        let first = number * vectors_a_step;
        let count = vectors_a_step.min(vectors - first);
        dispatch!(level, simd => trial.try_vectors(simd, first, count, best));
    };
    if vectors <= vectors_a_step {
        let mut best = Best::NONE;
        step(0, &mut best);
        return best;
    }
    least(effort, vectors.div_ceil(vectors_a_step), Best::NONE, step)
}

struct Trial {
    board: Chase,
    states: u8,
    /// For each cell, minus its hand, raised by so many full turns that taking four presses from it
    /// leaves no less than 0.
    biases: Vec<u8>,
}

/// The presses of two rows in a chase.
struct TwoRows<S: Simd> {
    above: Vec<u8x64<S>>,
    here: Vec<u8x64<S>>,
}

impl Trial {
    fn new(board: &Chase, states: u8) -> Self {
        let biases = board.lines().flatten().map(|hand| 5 * states - hand).collect();
        Self { board: board.clone(), states, biases }
    }

    /// Tries the first rows from `64 * first` on. Lanes that count past the last start over.
    #[inline(always)]
    fn try_vectors<S: Simd>(&self, simd: S, first: u64, count: u64, best: &mut Best) {
        let width = self.board.width();
        let zeros = vec![u8x64::splat(simd, 0); width];
        let mut rows = TwoRows { above: zeros.clone(), here: zeros.clone() };
        let mut first_rows = zeros;
        let lane_digits = &LANE_DIGITS[usize::from(self.states)];
        for (column, digits) in first_rows.iter_mut().zip(lane_digits) {
            *column = u8x64::load_array_ref(simd, digits);
        }
        self.advance(simd, &mut first_rows, &self.digits_of(first * LANES as u64));
        let stride = self.digits_of(LANES as u64);
        let mut plain = None;
        for _ in 0..count {
            // With 2, 4 or 8 states, bytes may wrap: the low bits stay right.
            let works = if self.states.is_power_of_two() {
                self.chase::<S, false, false>(simd, &first_rows, &mut rows).0
            } else {
                self.chase::<S, true, false>(simd, &first_rows, &mut rows).0
            };
            if works != 0 {
                let (_, totals) = self.chase::<S, true, true>(simd, &first_rows, &mut rows);
                let fewest = bits(works).map(|lane| totals[lane]).min().unwrap_or(0);
                if u32::from(fewest) <= best.presses {
                    let plain = plain.get_or_insert_with(|| self.board.clone());
                    for lane in bits(works).filter(|&lane| totals[lane] == fewest) {
                        keep_if_better(plain, first_rows.iter().map(|column| column[lane]), best);
                    }
                }
            }
            self.advance(simd, &mut first_rows, &stride);
        }
    }

    /// Returns a bit for each lane whose first row works, and if `COUNTS`, each lane's presses.
    #[inline(always)]
    fn chase<S: Simd, const REDUCES: bool, const COUNTS: bool>(
        &self,
        simd: S,
        first_rows: &[u8x64<S>],
        rows: &mut TwoRows<S>,
    ) -> (u64, [u16; LANES]) {
        let zero = u8x64::splat(simd, 0);
        let width = first_rows.len();
        let mut above = &mut rows.above[..width];
        let mut here = &mut rows.here[..width];
        for ((above, here), &first) in above.iter_mut().zip(&mut *here).zip(first_rows) {
            *above = zero;
            *here = first;
        }
        let mut totals = [u16x32::splat(simd, 0); 2];
        for biases in self.biases.chunks_exact(width) {
            let mut left = zero;
            let mut middle = here[0];
            // No row that can be searched has 256 presses.
            let mut row_total = zero;
            for column in 0..width {
                let right = if column + 1 < width { here[column + 1] } else { zero };
                let below =
                    u8x64::splat(simd, biases[column]) - above[column] - (left + middle + right);
                above[column] = if REDUCES { reduce_lanes(below, self.states) } else { below };
                row_total += middle;
                left = middle;
                middle = right;
            }
            std::mem::swap(&mut above, &mut here);
            if COUNTS {
                let (low, high) = row_total.widen();
                totals = [totals[0] + low, totals[1] + high];
            }
        }
        let mut spill = zero;
        for &column in &*here {
            spill |= column;
        }
        if !REDUCES {
            spill &= self.states - 1;
        }
        let mut lane_totals = [0; LANES];
        totals[0].store_slice(&mut lane_totals[..32]);
        totals[1].store_slice(&mut lane_totals[32..]);
        (spill.simd_eq(0).to_bitmask(), lane_totals)
    }

    /// Adds a number to each lane's first row, digit by digit.
    #[inline(always)]
    fn advance<S: Simd>(&self, simd: S, first_rows: &mut [u8x64<S>], digits: &GridStart) {
        let [zero, one] = [u8x64::splat(simd, 0), u8x64::splat(simd, 1)];
        let mut carry = zero;
        for (column, &digit) in first_rows.iter_mut().zip(digits) {
            let sum = *column + carry + digit;
            carry = sum.simd_ge(self.states).select(one, zero);
            *column = sum.min(sum - self.states);
        }
    }

    fn digits_of(&self, mut number: u64) -> GridStart {
        let mut digits = [0; MAX_SIDE];
        for digit in &mut digits[..self.board.width()] {
            *digit = (number % u64::from(self.states)) as u8;
            number /= u64::from(self.states);
        }
        digits
    }
}

/// By the states, and by column: each lane's own number, in that base. Six digits hold any.
static LANE_DIGITS: [[[u8; LANES]; 6]; 11] = {
    let mut table = [[[0; LANES]; 6]; 11];
    let mut index = 2 * 6 * LANES;
    while index < 11 * 6 * LANES {
        let states = index / (6 * LANES);
        let column = index / LANES % 6;
        let lane = index % LANES;
        table[states][column][lane] = (lane / states.pow(column as u32) % states) as u8;
        index += 1;
    }
    table
};

fn keep_if_better(chase: &mut Chase, first_row: impl Iterator<Item = u8>, best: &mut Best) {
    chase.run(&Vec::from_iter(first_row));
    let mut grid = Vec::new();
    chase.read_presses(&mut grid);
    *best = Best::of(&grid).min(best.clone());
}
