//! A small dense board that is solvable by construction, in a chosen number of rounds.
//!
//! It starts as solid cells with no names. Each round picks pairs of them that can be joined now
//! but could not a round earlier, and takes them away. The solid cells left over become walls.

use super::board::{EMPTY, WALL};
use crate::bits::bits;
use crate::puzzles::common::grid::{Grid, cells_along};
use crate::puzzles::common::random::Random;

/// So that a set of cells is one `u64`. Any board has room for 26 pairs within this.
const MOST_CELLS: usize = 64;

pub struct Patch {
    pub grid: Grid,
    /// For each pair, the cells of one tile, the corner and the other tile of a path that frees it.
    pub paths: Vec<[usize; 3]>,
    pub work: u64,
    pairs: usize,
    /// By the cells of two tiles: what lies between them on each of their two paths.
    between: Vec<[u64; 2]>,
}

impl Patch {
    /// The squarest shape within `size` that holds the pairs with a little room to spare.
    pub fn new(size: (usize, usize), pairs: usize) -> Self {
        let (mut rows, mut cols) = (1, 1);
        while rows * cols < (5 * pairs / 2).max(6) {
            let can_widen = cols < size.1 && rows * (cols + 1) <= MOST_CELLS;
            let can_deepen = rows < size.0 && (rows + 1) * cols <= MOST_CELLS;
            match (can_widen, can_deepen) {
                (true, _) if cols <= rows || !can_deepen => cols += 1,
                (_, true) => rows += 1,
                _ => break,
            }
        }
        let grid = Grid::new(rows, cols, &vec![EMPTY; rows * cols]);
        let path = |a, b, which| {
            let corners = [a, corner(&grid, a, b, which), b].map(|cell| grid.point(cell));
            cells_along(&corners).fold(0, |cells, (row, col)| cells | 1 << (row * cols + col))
                & !(1u64 << a | 1 << b)
        };
        let both_paths =
            |ends: usize| [0, 1].map(|which| path(ends / grid.len(), ends % grid.len(), which));
        let between = (0..grid.len() * grid.len()).map(both_paths).collect();
        Self { grid, paths: Vec::new(), work: 0, pairs, between }
    }

    pub fn len(&self) -> usize {
        self.grid.len()
    }

    /// Makes a new patch, aiming at `depth` rounds. Fails if the walls cut the last pairs apart.
    pub fn make(&mut self, random: &mut Random, walls: usize, depth: usize) -> bool {
        let len = self.len();
        let mut wanted = (2 * self.pairs + walls) as u64;
        let mut unnamed = (0..len).fold(0, |solid, cell| {
            solid | u64::from(random.takes(&mut wanted, (len - cell) as u64)) << cell
        });
        self.work += 100 + 8 * len as u64;
        self.paths.clear();
        // The cells in the way during this round, and during the one before.
        let mut earlier = None;
        let mut rounds_left = depth;
        while self.paths.len() < self.pairs {
            let solid = unnamed;
            let before = self.paths.len();
            let left = self.pairs - before;
            let is_last = rounds_left <= 1;
            let share =
                if is_last { left } else { (left + random.index(rounds_left)) / rounds_left };
            while self.paths.len() < before + share.max(1) {
                let must_go_on = is_last || self.paths.len() == before;
                let newly_free = self.pick(random, unnamed, solid, earlier);
                let any_free =
                    || must_go_on.then(|| self.pick(random, unnamed, solid, None)).flatten();
                let Some(path) = newly_free.or_else(any_free) else { break };
                unnamed &= !(1 << path[0] | 1 << path[2]);
                self.paths.push(path);
            }
            if self.paths.len() == before {
                return false;
            }
            earlier = Some(solid);
            rounds_left = rounds_left.saturating_sub(1);
        }

        let mut letters: Vec<u8> = (b'A'..).take(self.pairs).collect();
        random.shuffle(&mut letters);
        let cells = self.grid.reshape(self.grid.rows(), self.grid.cols());
        cells[..len].fill(EMPTY);
        for cell in bits(unnamed) {
            cells[cell] = WALL;
        }
        for (&[a, _, b], letter) in self.paths.iter().zip(letters) {
            cells[a] = letter;
            cells[b] = letter;
        }
        true
    }

    /// A random pair of `unnamed` cells that `solid` leaves joined and `earlier` did not.
    fn pick(
        &mut self,
        random: &mut Random,
        unnamed: u64,
        solid: u64,
        earlier: Option<u64>,
    ) -> Option<[usize; 3]> {
        let any_of = |cells: u64, random: &mut Random| {
            bits(cells).nth(random.index(cells.count_ones() as usize))
        };
        let is_joined =
            |[first, second]: [u64; 2], solid: u64| (first & solid == 0) | (second & solid == 0);
        let mut untried = unnamed;
        while untried != 0 {
            let a = any_of(untried, random)?;
            untried ^= 1 << a;
            let paths = &self.between[a * self.len()..][..self.len()];
            let fits = |b: usize| {
                is_joined(paths[b], solid)
                    & !earlier.is_some_and(|earlier| is_joined(paths[b], earlier))
            };
            let partners = bits(untried).fold(0, |partners, b| partners | u64::from(fits(b)) << b);
            self.work += 40 + 2 * u64::from(untried.count_ones());
            if partners != 0 {
                let b = any_of(partners, random)?;
                return Some([
                    a,
                    corner(&self.grid, a, b, usize::from(paths[b][0] & solid != 0)),
                    b,
                ]);
            }
        }
        None
    }
}

/// The cell where path 0 (along `a`'s row first) or path 1 turns.
fn corner(grid: &Grid, a: usize, b: usize, which: usize) -> usize {
    let (row_of, col_of) = if which == 0 { (a, b) } else { (b, a) };
    grid.point(row_of).0 * grid.cols() + grid.point(col_of).1
}
