//! Finds the cheapest of all solutions. `digits` says how they are divided, and `transform` how a
//! table prices thousands at once.

use std::collections::HashMap;
use std::sync::Arc;

use fearless_simd::{Level, prelude::*, u16x32};

use super::algebra::add_multiple;
use super::digits::{Digit, Division, QuietGrid, VECTOR_LANES, add_combination, combinations};
use super::transform::{Costs, shift_transform, walsh_hadamard};
use crate::base::{bits, dispatch};
use crate::puzzles::clock::board::{Best, GridStart, MAX_SIDE, Shape, add_hands, head_of};
use crate::puzzles::common::{Effort, least};

/// One step of a spread search is about this many vector operations.
const STEP_WORK: u64 = 1 << 20;

/// What the search needs to know of one shape.
pub struct Pricing {
    states: u8,
    division: Division,
    cells: Vec<Cell>,
    /// Ready-made costs of a cell, by how the lanes move it, and by its presses. Each run of them
    /// goes round twice, so that a shift needs no remainder.
    costs: Vec<Costs>,
    /// The start of the grid that each lane adds, and that each entry of the table does.
    lane_heads: Vec<GridStart>,
    entry_heads: Vec<GridStart>,
    /// What takes the walk to its next table, by the digit that goes up.
    walk_steps: Vec<Vec<u8>>,
    tables: u64,
    work_of_table: u64,
}

#[derive(Clone, Copy)]
struct Cell {
    /// The cell's place in the table.
    entry: u32,
    /// Where its run of ready-made costs starts.
    costs: u32,
}

/// The memory of one search.
#[derive(Default)]
pub struct Scratch {
    table: Vec<Costs>,
    spare: Vec<Costs>,
    presses: Vec<u8>,
}

impl Pricing {
    pub fn new(shape: Shape, quiet: &[QuietGrid]) -> Self {
        let states = shape.states;
        let division = Division::cheapest(shape, quiet);
        let combination = |digits: &[Digit], number: u64, cells: usize| {
            let mut grid = vec![0; cells];
            add_combination(&mut grid, digits, number, states);
            grid
        };
        // Lanes past the last combination start over.
        let lanes: Vec<_> = (0..VECTOR_LANES as u64)
            .map(|lane| combination(&division.lanes, lane, shape.cells()))
            .collect();
        let entries = 0..combinations(&division.table);
        let entry_heads =
            entries.map(|entry| head_of(&combination(&division.table, entry, MAX_SIDE))).collect();

        let mut costs = Vec::new();
        let mut runs = HashMap::new();
        let mut cells = Vec::new();
        let moves_of =
            |cell: usize| -> [u8; VECTOR_LANES] { std::array::from_fn(|lane| lanes[lane][cell]) };
        for cell in 0..shape.cells() {
            let moves = moves_of(cell);
            let run = *runs.entry(moves).or_insert_with(|| {
                let start = costs.len() as u32;
                let costs_of =
                    |presses: u8| Costs(moves.map(|moved| u16::from((presses + moved) % states)));
                costs.extend((0..2 * states).map(costs_of));
                start
            });
            let shifts = division
                .table
                .iter()
                .rev()
                .map(|digit| digit.grid[cell] / (states / division.prime));
            let entry =
                shifts.fold(0, |entry, shift| entry * u32::from(division.prime) + u32::from(shift));
            cells.push(Cell { entry, costs: run });
        }
        Self {
            states,
            cells,
            costs,
            lane_heads: lanes.iter().map(|grid| head_of(grid)).collect(),
            entry_heads,
            walk_steps: walk_steps(shape, &division.walk),
            tables: combinations(&division.walk),
            work_of_table: division.work_of_table(),
            division,
        }
    }

    /// Roughly the memory held.
    pub fn bytes(&self) -> usize {
        let grids = 2 * self.walk_steps.len() + 24;
        64 * (self.costs.len() + self.lane_heads.len() + self.entry_heads.len())
            + grids * self.cells.len()
    }

    fn tables_a_step(&self) -> u64 {
        STEP_WORK.div_ceil(self.work_of_table)
    }

    /// The best of the solutions of which `presses` is one. Ties are broken only if moves are wanted.
    pub fn cheapest(
        self: &Arc<Self>,
        level: Level,
        presses: &[u8],
        scratch: &mut Scratch,
        effort: &mut Effort,
    ) -> Best {
        effort.charge(self.tables.saturating_mul(self.work_of_table / 4));
        let breaks_ties = effort.detail.moves;
        let tables_a_step = self.tables_a_step();
        if self.tables <= tables_a_step {
            let mut best = Best::NONE;
            dispatch!(level, simd => self.walk(simd, presses, 0..self.tables, breaks_ties, scratch, &mut best));
            return best;
        }
        let pricing = self.clone();
        let presses = presses.to_vec();
        least(effort, self.tables.div_ceil(tables_a_step), Best::NONE, move |step, best| {
            let first = step * tables_a_step;
            let tables = first..pricing.tables.min(first + tables_a_step);
            let scratch = &mut Scratch::default();
            dispatch!(level, simd => pricing.walk(simd, &presses, tables, breaks_ties, scratch, best));
        })
    }

    #[inline(always)]
    fn walk<S: Simd>(
        &self,
        simd: S,
        start: &[u8],
        tables: std::ops::Range<u64>,
        breaks_ties: bool,
        scratch: &mut Scratch,
        best: &mut Best,
    ) {
        let Scratch { table, spare, presses } = scratch;
        start.clone_into(presses);
        add_combination(presses, &self.division.walk, tables.start, self.states);
        for number in tables.clone() {
            if number > tables.start {
                let step = &self.walk_steps[self.digit_that_rises(number)];
                for (presses, &added) in presses.iter_mut().zip(step) {
                    *presses = add_hands(*presses, added, self.states);
                }
            }
            let fewest = match self.division.prime {
                _ if self.division.table.is_empty() => self.price_lanes(simd, presses, table),
                2 => self.price_by_signs(simd, presses, table, breaks_ties.then_some(best.presses)),
                3 => self.price_by_shifts::<S, 3>(simd, presses, table, spare),
                5 => self.price_by_shifts::<S, 5>(simd, presses, table, spare),
                _ => self.price_by_shifts::<S, 7>(simd, presses, table, spare),
            };
            if !breaks_ties {
                best.presses = best.presses.min(fewest.into());
            } else if u32::from(fewest) <= best.presses {
                self.keep_smallest(simd, presses, table, fewest, best);
            }
        }
    }

    /// The lowest digit of the walk that is not 0 in `number`.
    #[inline(always)]
    fn digit_that_rises(&self, mut number: u64) -> usize {
        let is_set = |digit: &Digit| {
            let value = number % u64::from(digit.radix);
            number /= u64::from(digit.radix);
            value != 0
        };
        self.division.walk.iter().position(is_set).unwrap_or(0)
    }

    /// Returns the least cost in a table of one entry.
    #[inline(always)]
    fn price_lanes<S: Simd>(&self, simd: S, presses: &[u8], table: &mut Vec<Costs>) -> u16 {
        let mut totals = u16x32::splat(simd, 0);
        for (cell, &presses) in self.cells.iter().zip(presses) {
            totals += self.costs[cell.costs as usize + usize::from(presses)].load(simd);
        }
        table.clear();
        table.push(Costs(totals.to_array()));
        totals.reduce_min()
    }

    /// Returns the least cost in the table. The entries are costs only if that is `wanted` or less.
    ///
    /// A cell is either left or moved half a turn, so the table holds the change that moving makes.
    /// Entry 0 of the transform is the sum of all changes, and entry z has those that z makes negated.
    /// Their difference is thus twice what z saves.
    #[inline(always)]
    fn price_by_signs<S: Simd>(
        &self,
        simd: S,
        presses: &[u8],
        table: &mut Vec<Costs>,
        wanted: Option<u32>,
    ) -> u16 {
        table.clear();
        table.resize(self.entry_heads.len(), Costs::default());
        let table = &mut table[..];
        let half_turn = usize::from(self.states / 2);
        let mut unmoved = u16x32::splat(simd, 0);
        for (cell, &presses) in self.cells.iter().zip(presses) {
            let run = cell.costs as usize + usize::from(presses);
            let cost = self.costs[run].load(simd);
            let entry = &mut table[cell.entry as usize];
            entry.store(entry.load(simd) + self.costs[run + half_turn].load(simd) - cost);
            unmoved += cost;
        }
        walsh_hadamard(simd, table);
        let all_changes = table[0].load(simd);
        let mut highest = all_changes.cast_signed();
        for entry in &*table {
            highest = highest.max(entry.load(simd).cast_signed());
        }
        let fewest = (unmoved - ((highest.cast_unsigned() - all_changes) >> 1)).reduce_min();
        if wanted.is_some_and(|wanted| u32::from(fewest) <= wanted) {
            for entry in table {
                // Both are odd or both even, so halving each first loses nothing and cannot overflow.
                let saved =
                    (entry.load(simd).cast_signed() >> 1) - (all_changes.cast_signed() >> 1);
                entry.store(unmoved - saved.cast_unsigned());
            }
        }
        fewest
    }

    /// Returns the least cost in the table. The first of each entry is a cost.
    #[inline(always)]
    fn price_by_shifts<S: Simd, const P: usize>(
        &self,
        simd: S,
        presses: &[u8],
        table: &mut Vec<Costs>,
        spare: &mut Vec<Costs>,
    ) -> u16 {
        table.clear();
        table.resize(P * self.entry_heads.len(), Costs::default());
        let entries = table.as_chunks_mut::<P>().0;
        let one_shift = usize::from(self.states) / P;
        for (cell, &presses) in self.cells.iter().zip(presses) {
            let run =
                &self.costs[cell.costs as usize + usize::from(presses)..][..=(P - 1) * one_shift];
            for (shift, sum) in entries[cell.entry as usize].iter_mut().enumerate() {
                sum.store(sum.load(simd) + run[shift * one_shift].load(simd));
            }
        }
        shift_transform::<S, P>(simd, table, spare);
        let mut fewest = u16x32::splat(simd, u16::MAX);
        for entry in table.as_chunks::<P>().0 {
            fewest = fewest.min(entry[0].load(simd));
        }
        fewest.reduce_min()
    }

    /// Looks again at the solutions in `table` that cost `fewest`, for the smallest grid.
    #[inline(always)]
    fn keep_smallest<S: Simd>(
        &self,
        simd: S,
        presses: &[u8],
        table: &[Costs],
        fewest: u16,
        best: &mut Best,
    ) {
        let start = head_of(presses);
        let entries = table.iter().step_by(table.len() / self.entry_heads.len());
        for (costs, entry_head) in entries.zip(&self.entry_heads) {
            for lane in bits(costs.load(simd).simd_eq(fewest).to_bitmask()) {
                let mut found = Best { presses: fewest.into(), head: start };
                for added in [entry_head, &self.lane_heads[lane]] {
                    for (presses, &added) in found.head.iter_mut().zip(added) {
                        *presses = add_hands(*presses, added, self.states);
                    }
                }
                if found < *best {
                    *best = found;
                }
            }
        }
    }
}

/// When a digit goes up, those below it go from their highest value back to 0.
fn walk_steps(shape: Shape, walk: &[Digit]) -> Vec<Vec<u8>> {
    let mut reset = vec![0; shape.cells()];
    let mut steps = Vec::new();
    for digit in walk {
        let mut step = reset.clone();
        add_multiple(&mut step, &digit.grid, 1, shape.states);
        steps.push(step);
        add_multiple(&mut reset, &digit.grid, shape.states - (digit.radix - 1), shape.states);
    }
    steps
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::puzzles::clock::solve::plan::Plan;

    /// The suite holds this shape to the exhaustive method.
    #[test]
    fn the_search_of_47_by_23_is_split() {
        let shape = Shape { rows: 47, cols: 23, states: 2 };
        let pricing = Pricing::new(shape, &Plan::new(shape, false).quiet);
        assert!(pricing.tables > 2 * pricing.tables_a_step());
    }
}
