//! Finds the fewest presses of a board that needs few, however many solutions it has (the method of
//! Brouwer and Zimmermann).
//!
//! An *information set* is some cells whose presses fix a solution. Take m that share no cell, and in
//! each try every way to press it up to w times. A solution that has not come up presses each of them
//! more than w times, and so costs at least m · (w + 1). Once that is above the best so far, the best
//! and all that tie with it have been seen.

use std::sync::{Arc, OnceLock};

use fearless_simd::{Level, Simd};

use super::algebra::BigCount;
use super::digits::QuietGrid;
use super::echelon::{BLOCK, Block, Echelon, add_times, blocks_of, total_within};
use crate::base::{Stop, dispatch};
use crate::puzzles::common::{Effort, Random, USUAL_SEARCH, least};

/// More sets would reach further, but each holds its own quiet grids.
const MOST_BYTES: usize = 6 << 20;
const MOST_LEVELS: usize = 64;
/// A level that counts for less is not worth spreading over the cores.
const SPREAD_FROM: u64 = 1 << 22;
/// `--max-search` counts in first rows, of which the transform prices about so many in a nanosecond.
const ROWS_A_NANOSECOND: u64 = 5;

pub struct InformationSets {
    states: u8,
    cells: usize,
    sets: Vec<Vec<Pivot>>,
    /// By level w: what it counts for against `--max-search` to try every set up to w times.
    costs: Vec<u64>,
}

/// A cell of a set, and a quiet grid that presses it `step` times and no earlier cell of the set.
struct Pivot {
    cell: usize,
    step: u8,
    grid: Vec<Block>,
}

/// The total, and the press grid. The derived order is the key's.
type RankedGrid = (u32, Vec<Block>);

impl InformationSets {
    pub fn new(level: Level, quiet: &[QuietGrid], states: u8) -> Self {
        let cells = quiet.first().map_or(0, |grid| grid.presses.len());
        let is_moved = |&cell: &usize| quiet.iter().any(|grid| grid.presses[cell] != 0);
        let mut unused = Vec::from_iter((0..cells).filter(is_moved));
        // Neighbours say much the same, so sets of scattered cells are smaller and more.
        Random::new(0, 0, 0).shuffle(&mut unused);
        let mut used = Vec::new();
        let mut sets = Vec::new();
        while (sets.is_empty() || used.len() * cells < MOST_BYTES)
            && let Some(set) =
                dispatch!(level, simd => next_set(simd, quiet, states, (&unused, &used)))
        {
            unused.retain(|&cell| set.iter().all(|pivot| pivot.cell != cell));
            used.extend(set.iter().map(|pivot| pivot.cell));
            sets.push(set);
        }
        let costs = costs_of(&sets, states, cells);
        Self { states, cells, sets, costs }
    }

    /// The most presses that it can prove the fewest within `limit`, if any.
    pub fn reach(&self, limit: u64) -> Option<u32> {
        let levels = self.costs.partition_point(|&cost| cost <= limit);
        ((self.sets.len() * levels) as u32).checked_sub(1)
    }

    /// The best of the solutions of which `presses` is one, if it lies within reach.
    pub fn cheapest(
        self: &Arc<Self>,
        level: Level,
        presses: &[u8],
        limit: u64,
        effort: &mut Effort,
    ) -> Option<Vec<u8>> {
        let reach = self.reach(limit)?;
        let start = Arc::new(blocks_of(presses));
        let count = self.sets.len() as u32;
        let mut best: RankedGrid = (reach + 1, Vec::new());
        let mut weight = 0;
        // Each set that is done with this weight raises the least cost of an unseen solution by one.
        while let Some(short) = best.0.min(reach).checked_sub(count * weight) {
            let sets = count.min(short + 1).into();
            let cost = self.costs[weight as usize];
            effort.charge(cost / ROWS_A_NANOSECOND);
            let (this, start, stop) = (self.clone(), start.clone(), effort.stop.clone());
            let step = move |set: u64, best: &mut RankedGrid| {
                let pivots = &this.sets[set as usize];
                let grids = &mut vec![start.to_vec(); weight as usize + 2];
                SetWalk { level, pivots, states: this.states, stop: &stop }
                    .visit(0, weight, grids, best);
            };
            if cost < SPREAD_FROM {
                (0..sets).for_each(|set| step(set, &mut best));
            } else {
                best = least(effort, sets, best, step);
            }
            weight += 1;
        }
        (best.0 <= reach).then(|| best.1.as_flattened()[..self.cells].to_vec())
    }

    /// Roughly the most memory that the sets of these grids hold.
    pub fn bytes_for(quiet: &[QuietGrid]) -> usize {
        quiet.first().map_or(0, |grid| MOST_BYTES.min(grid.presses.len().pow(2)))
    }
}

/// `None` if the `unused` cells do not fix a solution.
#[inline(always)]
fn next_set<S: Simd>(
    simd: S,
    quiet: &[QuietGrid],
    states: u8,
    (unused, used): (&[usize], &[usize]),
) -> Option<Vec<Pivot>> {
    let order = [unused, used].concat();
    let mut echelon = Echelon::new(order.len(), states, quiet.len());
    let mut row = vec![Block::default(); order.len().div_ceil(BLOCK)];
    for grid in quiet {
        for (value, &cell) in row.as_flattened_mut().iter_mut().zip(&order) {
            *value = grid.presses[cell];
        }
        echelon.insert(simd, &mut row);
    }
    if echelon.rows().last()?.column >= unused.len() {
        return None;
    }
    echelon.tidy(simd);
    let pivots = echelon.rows().map(|row| {
        let mut grid = vec![Block::default(); quiet[0].presses.len().div_ceil(BLOCK)];
        for (&value, &cell) in row.blocks.as_flattened().iter().zip(&order) {
            grid.as_flattened_mut()[cell] = value;
        }
        Pivot { cell: order[row.column], step: row.step, grid }
    });
    Some(pivots.collect())
}

fn costs_of(sets: &[Vec<Pivot>], states: u8, cells: usize) -> Vec<u64> {
    let mut costs = vec![0u64; MOST_LEVELS];
    for set in sets {
        // By weight: the ways to press the set at most so often.
        let mut ways = [1u64; MOST_LEVELS];
        for pivot in set {
            for weight in (0..MOST_LEVELS).rev() {
                let presses = (pivot.step..states).step_by(pivot.step.into());
                let before = presses.filter_map(|presses| weight.checked_sub(presses.into()));
                ways[weight] =
                    before.fold(ways[weight], |sum, before| sum.saturating_add(ways[before]));
            }
        }
        let each = (200 + cells / 4 + 8 * set.len()) as u64;
        for (cost, ways) in costs.iter_mut().zip(ways) {
            *cost = cost.saturating_add(ways.saturating_mul(each));
        }
    }
    costs
}

/// Goes through the solutions that press one set's cells up to some number of times.
struct SetWalk<'a> {
    level: Level,
    pivots: &'a [Pivot],
    states: u8,
    stop: &'a Stop,
}

impl SetWalk<'_> {
    /// Tries every way to spend at most `left` presses on the pivots from `first` on. The first of
    /// `grids` is the solution so far, and the others are room for the calls below.
    fn visit(&self, first: usize, left: u32, grids: &mut [Vec<Block>], best: &mut RankedGrid) {
        if !self.stop.is_set() {
            dispatch!(self.level, simd => self.visit_with(simd, first, left, grids, best));
        }
    }

    #[inline(always)]
    fn visit_with<S: Simd>(
        &self,
        simd: S,
        first: usize,
        mut left: u32,
        grids: &mut [Vec<Block>],
        best: &mut RankedGrid,
    ) {
        let [grid, deeper @ ..] = grids else { return };
        let states = self.states;
        for (Pivot { cell, step, grid: quiet }, next) in
            self.pivots[first..].iter().zip(first + 1..)
        {
            // Bring the pivot down to the fewest presses that it can have.
            let presses = grid.as_flattened()[*cell];
            if presses > 0 {
                add_times(simd, grid, quiet, states - presses / step, states);
                let Some(rest) = left.checked_sub((presses % step).into()) else { return };
                left = rest;
            }
            // Branch off with each higher count that is affordable, and go on with the fewest.
            for steps in
                (1..).take_while(|steps| steps * step < states && u32::from(steps * step) <= left)
            {
                deeper[0].copy_from_slice(grid);
                add_times(simd, &mut deeper[0], quiet, steps, states);
                self.visit(next, left - u32::from(steps * step), deeper, best);
            }
        }
        if let Some(total) = total_within(grid, best.0)
            && (total, &*grid) < (best.0, &best.1)
        {
            *best = (total, grid.clone());
        }
    }
}

/// The transform prices fewer solutions than this sooner than information sets could be found.
const MANY: u64 = 1 << 21;
/// Where the transform can answer too, the sets get this share of its work.
const TRIAL_SHARE: u64 = 8;

/// The search for boards of few presses, made when it is first needed.
#[derive(Default)]
pub struct FewPressesSearch(OnceLock<Arc<InformationSets>>);

/// What is known of one board's solutions.
pub struct Solutions<'a> {
    pub quiet: &'a [QuietGrid],
    pub count: BigCount,
    pub states: u8,
}

impl FewPressesSearch {
    /// The best press grid, if there are many and it has few presses. `presses` is any one, and no grid
    /// has fewer than `at_least`.
    pub fn cheapest(
        &self,
        level: Level,
        solutions: &Solutions<'_>,
        (presses, at_least): (&[u8], impl FnOnce() -> u32),
        effort: &mut Effort,
    ) -> Option<Vec<u8>> {
        if solutions.count.within(MANY).is_some() {
            return None;
        }
        let limit = match solutions.count.within(effort.search.limit()) {
            Some(count) => (count / TRIAL_SHARE).min(USUAL_SEARCH),
            None => effort.search.limit(),
        };
        let sets = self.sets(level, solutions);
        sets.reach(limit).filter(|&reach| at_least() <= reach)?;
        sets.cheapest(level, presses, limit, effort)
    }

    /// The most presses that it proves the fewest at the default limit.
    pub fn reach(&self, solutions: &Solutions<'_>) -> Option<u32> {
        self.sets(Level::new(), solutions).reach(USUAL_SEARCH)
    }

    fn sets(&self, level: Level, solutions: &Solutions<'_>) -> &Arc<InformationSets> {
        self.0.get_or_init(|| {
            Arc::new(InformationSets::new(level, solutions.quiet, solutions.states))
        })
    }

    /// Roughly the memory that it may come to hold.
    pub fn bytes(solutions: &Solutions<'_>) -> usize {
        if solutions.count.within(MANY).is_some() {
            0
        } else {
            InformationSets::bytes_for(solutions.quiet)
        }
    }
}

/// No solution has fewer presses, if each turns at most so many of these `hands`, which are digits.
pub fn least_presses(hands: &[u8], states: u8, most_turned: usize) -> u32 {
    let turns = |&hand: &u8| if hand > b'0' { usize::from(b'0' + states - hand) } else { 0 };
    hands.iter().map(turns).sum::<usize>().div_ceil(most_turned) as u32
}
