//! The algebra of a layout that has no chase: one equation for each cell.
//!
//! Each press is a row of what it turns, beside a 1 for itself. Sums of rows keep that meaning, so
//! the echelon form has both parts of every solution:
//!
//! ```text
//!  turned | pressed
//!  1 1 0  |  1 0 0      rows that start on the left clear a board, one hand after another
//!  0 1 1  |  0 0 1
//!  0 0 0  |  1 1 1      rows that start on the right turn nothing: the quiet grids
//! ```

use std::sync::{Arc, OnceLock};

use fearless_simd::{Level, Simd};

use super::algebra::{BigCount, add_multiple};
use super::cheapest::{Pricing, Scratch};
use super::digits::{QuietGrid, for_each_solution};
use super::echelon::{BLOCK, Block, Echelon, add_times, total_within};
use super::few_presses::{FewPressesSearch, Solutions, least_presses};
use super::layout::Layout;
use super::syndromes::Syndromes;
use crate::base::dispatch;
use crate::puzzles::clock::board::Shape;
use crate::puzzles::common::{Effort, Grid, WALL};

/// Up to this many solutions are tried one by one. A layout with holes may serve a single board, which
/// would not repay the transform's tables so soon.
const FEW: u64 = 8;
const FEW_WITH_HOLES: u64 = 512;

pub struct System {
    pub layout: Layout,
    echelon: Echelon,
    /// The blocks of each half of a row.
    half: usize,
    /// Each starts at a later cell than the one before.
    pub quiet: Vec<QuietGrid>,
    /// The cells at which the quiet grids start, and then all others. Two solutions first differ at a start.
    order: Vec<usize>,
    pub solutions: BigCount,
    pub few_presses: FewPressesSearch,
    /// The search, for grids whose cells are in `order`.
    pricing: OnceLock<Arc<Pricing>>,
    syndromes: OnceLock<Option<Syndromes>>,
    weights: OnceLock<Vec<Vec<u8>>>,
}

/// The memory of one search.
#[derive(Default)]
pub struct Workspace {
    row: Vec<Block>,
    scratch: Scratch,
    /// The best solution, or if moves are not wanted, any.
    pub presses: Vec<u8>,
}

pub enum Outcome {
    Fewest(u32),
    Impossible,
    TooMany(BigCount),
}

impl System {
    pub fn new(level: Level, layout: Layout) -> Self {
        let cells = layout.shape.cells();
        let half = cells.div_ceil(BLOCK);
        let echelon = dispatch!(level, simd => echelon_of(simd, &layout));
        let mut quiet = Vec::new();
        let mut order = Vec::new();
        for row in (half * BLOCK..half * BLOCK + cells).filter_map(|column| echelon.row_at(column))
        {
            let presses = row.blocks[half..].as_flattened()[..cells].to_vec();
            quiet.push(QuietGrid { presses, order: layout.shape.states / row.step });
            order.push(row.column - half * BLOCK);
        }
        order.extend((0..cells).filter(|cell| echelon.row_at(half * BLOCK + cell).is_none()));
        Self {
            layout,
            echelon,
            half,
            solutions: BigCount::product(quiet.iter().map(|grid| grid.order)),
            quiet,
            order,
            few_presses: FewPressesSearch::default(),
            pricing: OnceLock::new(),
            syndromes: OnceLock::new(),
            weights: OnceLock::new(),
        }
    }

    pub fn all_solutions(&self) -> Solutions<'_> {
        Solutions { quiet: &self.quiet, count: self.solutions, states: self.layout.shape.states }
    }

    /// `cells` are those of a valid board of this layout.
    pub fn solve(
        &self,
        level: Level,
        cells: &[u8],
        space: &mut Workspace,
        effort: &mut Effort,
    ) -> Outcome {
        effort.charge((cells.len() * (8 + self.half)) as u64);
        if !dispatch!(level, simd => self.clear(simd, cells, &mut space.row)) {
            return Outcome::Impossible;
        }
        let start = &mut space.row[self.half..];
        start.as_flattened()[..cells.len()].clone_into(&mut space.presses);
        let at_least = || least_presses(cells, self.layout.shape.states, self.layout.most_turned());
        let few = if self.layout.has_holes() { FEW_WITH_HOLES } else { FEW };
        if let Some(best) = self.few_presses.cheapest(
            level,
            &self.all_solutions(),
            (&space.presses, at_least),
            effort,
        ) {
            space.presses = best;
            return Outcome::Fewest(space.presses.iter().copied().map(u32::from).sum());
        }
        match self.solutions.within(effort.search.limit()) {
            None => Outcome::TooMany(self.solutions),
            Some(count) if count <= few => {
                effort.charge(count * (8 + 2 * self.half as u64));
                Outcome::Fewest(self.try_each(start, &mut space.presses))
            }
            Some(_) if let Some(syndromes) = self.syndromes() => {
                effort.charge(syndromes.work());
                let fewest = dispatch!(level, _ => syndromes.fewest(&space.presses));
                if effort.detail.moves {
                    dispatch!(level, _ => syndromes.break_ties(&mut space.presses, fewest));
                }
                Outcome::Fewest(fewest)
            }
            Some(_) => Outcome::Fewest(self.price_all(level, space, effort)),
        }
    }

    /// Leaves one solution in the right half of `row`, if there is any.
    #[inline(always)]
    fn clear<S: Simd>(&self, simd: S, cells: &[u8], row: &mut Vec<Block>) -> bool {
        row.clear();
        row.resize(2 * self.half, Block::default());
        for (hand, cell) in row.as_flattened_mut().iter_mut().zip(cells) {
            // A hole is below the digits, and so becomes 0.
            *hand = cell.saturating_sub(b'0');
        }
        for column in 0..cells.len() {
            let left = match self.echelon.row_at(column) {
                Some(known) => self.echelon.reduce_at(simd, row, known),
                None => row.as_flattened()[column],
            };
            if left != 0 {
                return false;
            }
        }
        true
    }

    /// Goes through all solutions from `grid` on, of which `best` is a copy.
    fn try_each(&self, grid: &mut [Block], best: &mut [u8]) -> u32 {
        let mut fewest = u32::MAX;
        for_each_solution(&self.quiet, self.layout.shape.states, grid, &mut |grid| {
            let presses = &grid.as_flattened()[..best.len()];
            if let Some(total) =
                total_within(grid, fewest).filter(|&total| (total, presses) < (fewest, best))
            {
                fewest = total;
                best.copy_from_slice(presses);
            }
        });
        fewest
    }

    /// The table of syndromes takes a millisecond, which only many boards of many solutions repay.
    fn syndromes(&self) -> Option<&Syndromes> {
        let Shape { states, .. } = self.layout.shape;
        let make = || {
            let pays = !self.layout.has_holes() && self.solutions.within(FEW_WITH_HOLES).is_none();
            (states == 4 && pays).then(|| Syndromes::new(&self.quiet, self.order.len()))?
        };
        self.syndromes.get_or_init(make).as_ref()
    }

    /// The transform breaks ties by the start of a grid, so it gets the cells in [`System::order`].
    fn price_all(&self, level: Level, space: &mut Workspace, effort: &mut Effort) -> u32 {
        let states = self.layout.shape.states;
        let reordered = |grid: &[u8]| Vec::from_iter(self.order.iter().map(|&cell| grid[cell]));
        let pricing = self.pricing.get_or_init(|| {
            let quiet = self
                .quiet
                .iter()
                .map(|grid| QuietGrid { presses: reordered(&grid.presses), ..*grid });
            Arc::new(Pricing::new(self.layout.shape, &Vec::from_iter(quiet)))
        });
        let best = pricing.cheapest(level, &reordered(&space.presses), &mut space.scratch, effort);
        if effort.detail.moves {
            for ((quiet, &cell), wanted) in self.quiet.iter().zip(&self.order).zip(best.head) {
                let times = (wanted + states - space.presses[cell]) % states / quiet.presses[cell];
                add_multiple(&mut space.presses, &quiet.presses, times, states);
            }
        }
        best.presses
    }

    /// Grids of weights whose sums over the hands no press changes. A board is solvable exactly if
    /// all those sums are 0. They are the quiet grids of the system with rows and columns swapped.
    pub fn weights(&self) -> &[Vec<u8>] {
        self.weights.get_or_init(|| dispatch!(Level::new(), simd => weights_of(simd, &self.layout)))
    }

    /// The weights that show a board to be impossible, with `*` for each hole.
    pub fn proof(&self, cells: &[u8]) -> String {
        let Shape { rows, cols, states } = self.layout.shape;
        let sum = |weights: &[u8]| -> usize {
            weights
                .iter()
                .zip(cells)
                .map(|(weight, cell)| usize::from(weight * cell.saturating_sub(b'0')))
                .sum()
        };
        let telling = self.weights().iter().find(|weights| sum(weights) % usize::from(states) != 0);
        let Some(weights) = telling else { return String::new() };
        let spelled = |(weight, &cell): (&u8, &u8)| if cell == WALL { WALL } else { b'0' + weight };
        Grid::new(rows, cols, &Vec::from_iter(weights.iter().zip(cells).map(spelled))).to_string()
    }

    /// Roughly the memory that it may come to hold.
    pub fn bytes(&self) -> usize {
        let cells = self.order.len();
        let tables =
            if self.solutions.within(FEW_WITH_HOLES).is_some() { 1 << 12 } else { 1 << 19 };
        cells * (3 * self.half * BLOCK + 3 * self.quiet.len() + 256)
            + tables
            + FewPressesSearch::bytes(&self.all_solutions())
    }
}

/// Taken last first, most presses start at a cell of their own. Their other cells are cleared at once
/// by the rows that start there, so a row holds little but the cells at which none starts. A press
/// that does need reducing then takes a few steps, and not one for each later cell.
#[inline(always)]
fn echelon_of<S: Simd>(simd: S, layout: &Layout) -> Echelon {
    let cells = layout.shape.cells();
    let half = cells.next_multiple_of(BLOCK);
    let states = layout.shape.states;
    let mut echelon = Echelon::new(2 * half, states, cells);
    let mut row = vec![Block::default(); 2 * half / BLOCK];
    layout.for_each_press(
        #[inline(always)]
        |pressed, turned| {
            // No best solution has a press that turns nothing.
            if !turned.is_empty() {
                for &column in turned.iter().chain(&[half + pressed]) {
                    row.as_flattened_mut()[column] = 1;
                }
                for known in turned.iter().filter_map(|&cell| echelon.row_at(cell)) {
                    add_times(simd, &mut row, known.blocks, states - 1, states);
                }
                echelon.insert(simd, &mut row);
            }
        },
    );
    echelon
}

#[inline(always)]
fn weights_of<S: Simd>(simd: S, layout: &Layout) -> Vec<Vec<u8>> {
    let cells = layout.shape.cells();
    let half = cells.next_multiple_of(BLOCK);
    let mut rows = vec![vec![Block::default(); 2 * half / BLOCK]; cells];
    layout.for_each_press(|pressed, turned| {
        for &cell in turned {
            rows[cell].as_flattened_mut()[pressed] = 1;
        }
    });
    let mut echelon = Echelon::new(2 * half, layout.shape.states, cells);
    for cell in (0..cells).rev().filter(|&cell| !layout.is_hole(cell)) {
        rows[cell].as_flattened_mut()[half + cell] = 1;
        echelon.insert(simd, &mut rows[cell]);
    }
    let quiet = echelon.rows().filter(|row| row.column >= half);
    quiet.map(|row| row.blocks.as_flattened()[half..][..cells].to_vec()).collect()
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::base::searches::Stop;
    use crate::puzzles::clock::ruleset::ClockRules;
    use crate::puzzles::common::random::Random;
    use crate::puzzles::common::ruleset::Ruleset;
    use crate::puzzles::common::solution::{Detail, Search};

    #[test]
    fn the_syndromes_and_the_transform_find_the_same_presses() {
        let level = Level::new();
        let effort = &mut Effort::new(Search::default(), Detail::ALL, Stop::default());
        for (rule, value) in [("wrap", None), ("press", Some("lines"))] {
            let mut rules = ClockRules::default();
            rules.add(rule, value).unwrap();
            let layout = Layout::new(Shape { rows: 5, cols: 5, states: 4 }, rules, []);
            let system = System::new(level, layout);
            let syndromes = system.syndromes().unwrap();
            for seed in 0..50 {
                let mut presses = Vec::from_iter((0..25).map(|cell| cell % (2 + seed as u8 % 3)));
                Random::new(seed, 0, 0).shuffle(&mut presses);
                let mut space = Workspace { presses: presses.clone(), ..Workspace::default() };
                let fewest = system.price_all(level, &mut space, effort);
                assert_eq!(syndromes.fewest(&presses), fewest);
                syndromes.break_ties(&mut presses, fewest);
                assert_eq!(presses, space.presses);
            }
        }
    }
}
