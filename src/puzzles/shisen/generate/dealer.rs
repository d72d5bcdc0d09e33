//! Deals shisen tiles onto given cells. It is slower than a patch, but can reach every board.

use std::ops::RangeInclusive;

use fearless_simd::Level;

use crate::base::{Flaw, Stop, dispatch};
use crate::puzzles::common::{
    Detail, EMPTY, Grid, PATIENCE, Random, Solution, Status, cells_along, found_none,
    out_of_patience, swap_counting,
};
use crate::puzzles::shisen::board::{Pairs, Shisen};
use crate::puzzles::shisen::solve::ShisenSolver;

/// How many swaps are tried for each tile, before a new deal.
const SWAPS_A_TILE: usize = 40;

/// Finds boards' difficulties, and counts the work.
#[derive(Default)]
pub struct Measurer {
    solver: ShisenSolver,
    solution: Solution,
    pub work: u64,
}

impl Measurer {
    /// `None` if the board is impossible.
    pub fn measure(&mut self, grid: &Grid, pairs: usize) -> Option<usize> {
        let detail = Detail { difficulty: true, ..Detail::default() };
        self.work += 200 + 30 * pairs as u64 + grid.len() as u64 / 4;
        let mut pairs = Pairs::default();
        dispatch!(Level::new(), simd => {
            pairs.find(simd, grid).ok()?;
            self.solver.solve(simd, Shisen { grid, pairs: &pairs }, detail, &mut self.solution);
            (self.solution.status == Status::Solved).then_some(self.solution.difficulty as usize)
        })
    }
}

pub struct Dealer {
    pub model: Grid,
    /// Whether its walls and empty cells are shuffled too.
    pub moves_all: bool,
    pub band: Option<RangeInclusive<usize>>,
    /// The request in words.
    pub boards: String,
    pub measurer: Measurer,
    pub stop: Stop,
}

impl Dealer {
    /// Makes a solvable `original`, and in `grid` that again or its impossible twin.
    pub fn deal(
        &mut self,
        random: &mut Random,
        impossible: bool,
        original: &mut Grid,
        grid: &mut Grid,
    ) -> Result<(), Flaw> {
        let limit = self.measurer.work + PATIENCE;
        let mut tries = 0;
        while self.measurer.work < limit && !self.stop.is_set() {
            tries += 1;
            grid.copy_from(&self.model);
            if self.moves_all {
                random.shuffle(grid.cells_mut());
            }
            self.measurer.work += 100 + 4 * grid.len() as u64;
            let tiles = Vec::from_iter(
                (0..grid.len()).filter(|&cell| grid.cells()[cell].is_ascii_uppercase()),
            );
            if self.name_in_play(random, &tiles, grid) && self.reach_band(random, &tiles, grid) {
                original.copy_from(grid);
                if !impossible || self.spoil(random, &tiles, grid) {
                    return Ok(());
                }
            }
        }
        Err(match &self.band {
            _ if impossible => found_none("impossible", &self.boards, tries),
            Some(band) => out_of_patience(band, &self.boards, tries),
            None => found_none("solvable", &self.boards, tries),
        })
    }

    /// Takes any two tiles that a path joins, again and again, and gives them a letter.
    fn name_in_play(&mut self, random: &mut Random, tiles: &[usize], grid: &mut Grid) -> bool {
        let mut letters = Vec::from_iter(tiles.iter().map(|&cell| grid.cells()[cell]));
        letters.sort_unstable();
        letters.dedup();
        random.shuffle(&mut letters);
        let mut field = grid.clone();
        let mut left = tiles.to_vec();
        for letter in letters {
            let mut pairs =
                Vec::from_iter(left.iter().flat_map(|&a| left.iter().map(move |&b| [a, b])));
            pairs.retain(|[a, b]| a < b);
            random.shuffle(&mut pairs);
            self.measurer.work += 10 * pairs.len() as u64;
            let Some(pair) = pairs.into_iter().find(|&pair| is_joined(&field, pair)) else {
                return false;
            };
            left.retain(|cell| !pair.contains(cell));
            for cell in pair {
                field.cells_mut()[cell] = EMPTY;
                grid.cells_mut()[cell] = letter;
            }
        }
        true
    }

    /// Swaps tiles for as long as that leads no further from the band.
    fn reach_band(&mut self, random: &mut Random, tiles: &[usize], grid: &mut Grid) -> bool {
        let Some(band) = &self.band else { return true };
        let mut distance_of = |grid: &Grid| match self.measurer.measure(grid, tiles.len() / 2) {
            Some(rounds) => rounds.abs_diff(rounds.clamp(*band.start(), *band.end())),
            None => usize::MAX,
        };
        let mut distance = distance_of(grid);
        for _ in 0..SWAPS_A_TILE * tiles.len() {
            if distance == 0 {
                break;
            }
            let [a, b] = [(); 2].map(|()| tiles[random.index(tiles.len())]);
            grid.cells_mut().swap(a, b);
            match distance_of(grid) {
                new if new <= distance => distance = new,
                _ => grid.cells_mut().swap(a, b),
            }
        }
        distance == 0
    }

    /// Looks for one swap that makes the board impossible, and leaves as many pairs side by side.
    fn spoil(&mut self, random: &mut Random, tiles: &[usize], grid: &mut Grid) -> bool {
        let cols = grid.cols();
        for _ in 0..SWAPS_A_TILE * tiles.len() {
            let [a, b] = [(); 2].map(|()| tiles[random.index(tiles.len())]);
            self.measurer.work += 20;
            if swap_counting(grid.cells_mut(), cols, a, b) == 0
                && self.measurer.measure(grid, tiles.len() / 2).is_none()
            {
                return true;
            }
            grid.cells_mut().swap(a, b);
        }
        false
    }
}

fn is_joined(field: &Grid, pair: [usize; 2]) -> bool {
    let [from, to] = pair.map(|cell| field.point(cell));
    let is_open = |corner| {
        cells_along(&[from, corner, to]).all(|at| at == from || at == to || field.at(at) == EMPTY)
    };
    is_open((from.0, to.1)) || is_open((to.0, from.1))
}
