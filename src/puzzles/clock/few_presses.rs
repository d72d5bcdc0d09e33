//! Finds the fewest presses of a board that needs few, however many solutions it has (the method of
//! Brouwer and Zimmermann).
//!
//! An *information set* is some cells whose presses fix a solution. Take m that share no cell, and in
//! each try every way to press it up to w times. A solution that has not come up presses each of them
//! more than w times, and so costs at least m · (w + 1). Once that is above the best so far, the best
//! and all that tie with it have been seen.

use std::sync::Arc;

use fearless_simd::{Level, Simd};

use super::arithmetic::{BLOCK, Block, add_times, blocks_of, total_within};
use super::digits::QuietGrid;
use super::echelon::Echelon;
use crate::puzzles::common::effort::Effort;
use crate::puzzles::common::random::Random;
use crate::puzzles::common::spread::least;
use crate::vector::dispatch::dispatch;
use crate::work::stop::Stop;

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
type Found = (u32, Vec<Block>);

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
        let mut best: Found = (reach + 1, Vec::new());
        let mut weight = 0;
        // Each set that is done with this weight raises the least cost of an unseen solution by one.
        while let Some(short) = best.0.min(reach).checked_sub(count * weight) {
            let sets = count.min(short + 1).into();
            let cost = self.costs[weight as usize];
            effort.charge(cost / ROWS_A_NANOSECOND);
            let (this, start, stop) = (self.clone(), start.clone(), effort.stop.clone());
            let step = move |set: u64, best: &mut Found| {
                let walk =
                    Walk { pivots: &this.sets[set as usize], states: this.states, stop: &stop };
                dispatch!(level, simd => walk.run(simd, &start, weight, best));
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
struct Walk<'a> {
    pivots: &'a [Pivot],
    states: u8,
    stop: &'a Stop,
}

/// A solution whose presses on the pivots before `pivot` are settled.
#[derive(Clone, Copy)]
struct Branch {
    pivot: usize,
    /// The presses that are left for the others.
    left: u32,
    /// How many steps this pivot has been given beyond its least, once it has been brought down to that.
    steps: Option<u8>,
}

impl Walk<'_> {
    /// Depth first. Each branch on the stack has its own grid, and each uses up at least one press.
    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, start: &[Block], weight: u32, best: &mut Found) {
        let states = self.states;
        let mut grids = vec![start.to_vec(); weight as usize + 2];
        let mut stack = vec![Branch { pivot: 0, left: weight, steps: None }];
        while let Some(mut branch) = stack.pop() {
            let [grid, next_grid, ..] = &mut grids[stack.len()..] else { return };
            while let Some(&Pivot { cell, step, grid: ref quiet }) = self.pivots.get(branch.pivot) {
                let presses = grid.as_flattened()[cell];
                if branch.steps.is_none() && presses > 0 {
                    if presses >= step {
                        add_times(simd, grid, quiet, states - presses / step, states);
                    }
                    let Some(left) = branch.left.checked_sub((presses % step).into()) else {
                        break;
                    };
                    branch.left = left;
                }
                let steps = branch.steps.unwrap_or(0) + 1;
                let added = steps * step;
                if let Some(left) = branch.left.checked_sub(added.into()).filter(|_| added < states)
                {
                    next_grid.copy_from_slice(grid);
                    add_times(simd, next_grid, quiet, steps, states);
                    stack.push(Branch { steps: Some(steps), ..branch });
                    stack.push(Branch { pivot: branch.pivot + 1, left, steps: None });
                    break;
                }
                branch = Branch { pivot: branch.pivot + 1, steps: None, ..branch };
            }
            if branch.pivot == self.pivots.len()
                && let Some(total) = total_within(grid, best.0)
                && (total, &*grid) < (best.0, &best.1)
            {
                *best = (total, grid.clone());
            }
            if self.stop.is_set() {
                return;
            }
        }
    }
}
