//! Turns a solvable shisen board into an impossible one that looks the same.
//!
//! One swap of two tiles often does it. An easy board may have no such swap, and gets a *knot*: a
//! pair B is moved onto the paths of a pair A, so that each waits for the other.
//!
//! ```text
//! A . B      A . B . A . B
//! B . A
//! ```
//!
//! Other tiles are then moved until as many neighbours are equal as before.

use crate::puzzles::common::{Grid, Random, WALL, equal_around};

const SINGLE_SWAPS: u32 = 3;
/// How many knots are tried for one that needs no mending, and how many in all.
const EXACT_KNOTS: u32 = 24;
const MOST_KNOTS: u32 = 2000;
const MOST_MENDS: u32 = 200;

/// How well a twin has come out.
#[derive(Clone, Copy, PartialEq)]
pub enum Likeness {
    /// The board is still solvable.
    None,
    Near,
    Exact,
}

pub struct ShisenTwin<'a> {
    grid: &'a mut Grid,
    /// The two cells of each pair.
    pairs: Vec<[usize; 2]>,
    /// How many more neighbours are equal than at first: of any kind, and among tiles.
    drift: i32,
    tile_drift: i32,
    /// The cells of the knot, which must stay as they are.
    knot: [usize; 4],
    pub work: u64,
}

impl<'a> ShisenTwin<'a> {
    /// `grid` has a pair or more.
    pub fn new(grid: &'a mut Grid, pairs: Vec<[usize; 2]>) -> Self {
        Self { grid, pairs, drift: 0, tile_drift: 0, knot: [0; 4], work: 0 }
    }

    /// A knot has two pairs that do not lie side by side, or one between walls.
    pub fn could_be_exact(&self) -> bool {
        self.count_adjacent() + self.pairs.len().min(2) <= self.pairs.len()
    }

    pub fn spoil(
        &mut self,
        random: &mut Random,
        mut is_impossible: impl FnMut(&Grid) -> bool,
    ) -> Likeness {
        for _ in 0..SINGLE_SWAPS {
            let swap = [self.any_tile(random), self.any_tile(random)];
            if self.try_swaps(&[swap], 0, &mut is_impossible) {
                return Likeness::Exact;
            }
        }
        for tries in 1..MOST_KNOTS {
            if self.try_knot(random, if tries <= EXACT_KNOTS { 0 } else { u32::MAX }) {
                return self.mend(random);
            }
            // No knot can be tied on a pair that lies side by side.
            if tries > 2 * EXACT_KNOTS {
                let swap = [self.any_tile(random), random.index(self.grid.len())];
                self.try_swaps(&[swap], u32::MAX, |_| true);
            }
        }
        Likeness::None
    }

    fn any_tile(&self, random: &mut Random) -> usize {
        self.pairs.as_flattened()[random.index(2 * self.pairs.len())]
    }

    fn count_adjacent(&self) -> usize {
        let cols = self.grid.cols();
        let is_adjacent = |&&[a, b]: &&[usize; 2]| {
            a.abs_diff(b) == cols || a.abs_diff(b) == 1 && !a.max(b).is_multiple_of(cols)
        };
        self.pairs.iter().filter(is_adjacent).count()
    }

    /// How far the equal neighbours are from what they were, among tiles and among the rest.
    fn distance(&self) -> u32 {
        self.tile_drift.unsigned_abs() + (self.drift - self.tile_drift).unsigned_abs()
    }

    /// Changes only the cells. `try_swaps` lets the pairs follow.
    fn swap(&mut self, [a, b]: [usize; 2]) {
        self.count_neighbours([a, b], -1);
        self.grid.cells_mut().swap(a, b);
        self.count_neighbours([a, b], 1);
    }

    /// Adds the equal neighbours of `cells` to the drifts, or takes them off.
    fn count_neighbours(&mut self, cells: [usize; 2], sign: i32) {
        for cell in cells {
            let equal = sign * equal_around(self.grid.cells(), self.grid.cols(), cell);
            self.drift += equal;
            self.tile_drift += equal * i32::from(self.grid.cells()[cell].is_ascii_uppercase());
        }
    }

    /// Keeps the swaps if the distance is then within `tolerance`, and the board `is_good`.
    fn try_swaps(
        &mut self,
        swaps: &[[usize; 2]],
        tolerance: u32,
        is_good: impl FnOnce(&Grid) -> bool,
    ) -> bool {
        self.work += 100;
        let drifts = (self.drift, self.tile_drift);
        for &swap in swaps {
            self.swap(swap);
        }
        if self.distance() > tolerance || !is_good(self.grid) {
            for &[a, b] in swaps.iter().rev() {
                self.grid.cells_mut().swap(a, b);
            }
            (self.drift, self.tile_drift) = drifts;
            return false;
        }
        for &[a, b] in swaps {
            for cell in self.pairs.as_flattened_mut() {
                if *cell == a || *cell == b {
                    *cell = a + b - *cell;
                }
            }
        }
        true
    }

    fn try_knot(&mut self, random: &mut Random, tolerance: u32) -> bool {
        let chosen = random.index(self.pairs.len());
        let ends = self.pairs[chosen];
        let Some(targets) = self.blocking_cells(ends, random) else { return false };
        let blockers = match self.pairs.len() {
            // A lone pair can only be walled in.
            1 => {
                let mut walls = memchr::memchr_iter(WALL, self.grid.cells());
                let Some(first) = walls.next() else { return false };
                [first, walls.next().unwrap_or(first)]
            }
            count => self.pairs[(chosen + 1 + random.index(count - 1)) % count],
        };
        let blocker = self.grid.cells()[blockers[0]];
        let [from, to] = ends.map(|cell| self.grid.point(cell));
        let is_in_line = from.0 == to.0 || from.1 == to.1;
        let targets = &targets[..if blocker == WALL && is_in_line { 1 } else { 2 }];
        if ends.iter().any(|end| targets.contains(end)) {
            return false;
        }
        self.knot = [ends[0], ends[1], targets[0], targets[targets.len() - 1]];
        let swaps = [[blockers[0], self.knot[2]], [blockers[1], self.knot[3]]];
        self.try_swaps(&swaps[..targets.len()], tolerance, |grid| {
            targets.iter().all(|&cell| grid.cells()[cell] == blocker)
        })
    }

    /// The other corners of a pair's rectangle; or, on its line, a cell between its tiles and any
    /// other that is not between them.
    fn blocking_cells(&self, ends: [usize; 2], random: &mut Random) -> Option<[usize; 2]> {
        let (rows, cols) = self.grid.size();
        let [from, to] =
            [ends[0].min(ends[1]), ends[0].max(ends[1])].map(|cell| self.grid.point(cell));
        let (first, step, length, low, high) = match (from.0 == to.0, from.1 == to.1) {
            (true, _) => (from.0 * cols, 1, cols, from.1, to.1),
            (_, true) => (from.1, cols, rows, from.0, to.0),
            _ => return Some([from.0 * cols + to.1, to.0 * cols + from.1]),
        };
        if high - low < 2 {
            return None;
        }
        let between = random.between(low + 1, high - 1);
        let beyond = (high + random.index(length - (high - low - 1))) % length;
        Some([first + step * between, first + step * beyond])
    }

    /// Moves tiles beside their partners or anywhere else, wherever that is no step back.
    fn mend(&mut self, random: &mut Random) -> Likeness {
        let cols = self.grid.cols();
        let can_move = self.pairs.as_flattened().iter().any(|tile| !self.knot.contains(tile));
        for _ in 0..MOST_MENDS {
            if self.distance() == 0 {
                return Likeness::Exact;
            }
            if !can_move {
                break;
            }
            let mut pair = self.pairs[random.index(self.pairs.len())];
            random.shuffle(&mut pair);
            let [tile, partner] = pair;
            let anywhere = random.index(self.grid.len());
            let targets = [
                partner.wrapping_sub(1),
                partner + 1,
                partner.wrapping_sub(cols),
                partner + cols,
                anywhere,
                anywhere,
            ];
            let target = targets[random.index(targets.len())];
            if target < self.grid.len()
                && !self.knot.contains(&tile)
                && !self.knot.contains(&target)
            {
                self.try_swaps(&[[tile, target]], self.distance(), |_| true);
            }
        }
        Likeness::Near
    }
}
