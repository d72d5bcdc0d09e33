//! Makes clock boards by pressing a cleared one.
//!
//! Uniform presses give a uniform solvable board: presses map to boards linearly, so every
//! solvable board has the same number of press grids behind it.

use std::ops::RangeInclusive;

use super::board::{Clock, LANES, Shape, lanes, reduce};
use super::bounds;
use super::cache::Plans;
use super::plan::Plan;
use super::solve::ClockSolver;
use crate::puzzles::common::effort::Effort;
use crate::puzzles::common::generator::{Generator, Order, PATIENCE, out_of_patience};
use crate::puzzles::common::grid::Grid;
use crate::puzzles::common::random::Random;
use crate::puzzles::common::solution::{Detail, Move, Search, Solution, Status};
use crate::puzzles::common::states::{DEFAULT_STATES, check_states};
use crate::stop::Stop;
use crate::words::Flaw;

/// Steps of one climb toward a hard board, before a new start.
const CLIMB: u64 = 400;

pub struct ClockGenerator {
    shape: Shape,
    band: Option<RangeInclusive<usize>>,
    /// Each board has one solution, so its presses are its difficulty.
    is_one_to_one: bool,
    solver: ClockSolver,
    /// Finds the fewest presses.
    measuring: Effort,
    /// See [`measuring_work`].
    measuring_work: u64,
    /// Gives up before any search, which is enough to tell an impossible board.
    proving: Effort,
    solution: Solution,
    stop: Stop,
    work: u64,
    /// Presses with a row of zeros above and below.
    padded: Vec<u8>,
    /// For each cell, 0xFF if it has a neighbour on the left; and so on past the end.
    has_left: Vec<u8>,
}

impl ClockGenerator {
    pub fn new(order: &Order, stop: Stop) -> Result<Self, Flaw> {
        let (rows, cols) = order.size;
        let shape = Shape {
            rows,
            cols,
            states: check_states(order.states.unwrap_or(DEFAULT_STATES).into())?,
        };
        let mut plans = Plans::default();
        let plan = plans.get(shape);
        let band = order.band(0..=bounds::most_presses(shape, plan), &shape.to_string())?;
        if band.is_some() && plan.solutions.within(Search::default().max_search).is_none() {
            return Err(format!(
                "the difficulty of a {shape} cannot be measured: it means trying {} first rows",
                plan.solutions
            ));
        }
        let has_left = (0..shape.cells() + LANES + 1)
            .map(|cell| if cell % cols == 0 { 0 } else { 0xFF })
            .collect();
        let with_moves = Detail { moves: true, ..Detail::default() };
        let no_search = Search { max_search: 0, ..Search::default() };
        Ok(Self {
            shape,
            band,
            is_one_to_one: plan.quiet.is_empty(),
            solver: ClockSolver::default(),
            measuring_work: measuring_work(shape, plan),
            measuring: Effort::new(Search::default(), with_moves, stop.clone()),
            proving: Effort::new(no_search, Detail::default(), stop.clone()),
            solution: Solution::default(),
            stop,
            work: 0,
            padded: vec![0; shape.cells() + 2 * cols + LANES],
            has_left,
        })
    }

    fn presses(&mut self) -> &mut [u8] {
        &mut self.padded[self.shape.cols..][..self.shape.cells()]
    }

    /// Writes the board that [`ClockGenerator::presses`] would clear.
    fn scramble(&mut self, grid: &mut Grid) {
        let Shape { rows, cols, states } = self.shape;
        let blocks = grid.reshape(rows, cols).as_chunks_mut::<LANES>().0;
        for (block, at) in blocks.iter_mut().zip((0..rows * cols).step_by(LANES)) {
            let [above, left, here, right, below] =
                [at, at + cols - 1, at + cols, at + cols + 1, at + 2 * cols]
                    .map(|at| lanes(&self.padded, at));
            let has_left = lanes(&self.has_left, at);
            let has_right = lanes(&self.has_left, at + 1);
            *block = std::array::from_fn(|i| {
                let turns = above[i]
                    + here[i]
                    + below[i]
                    + (left[i] & has_left[i])
                    + (right[i] & has_right[i]);
                b'0' + reduce(5 * states - turns, states)
            });
        }
        self.work += 100 + self.shape.cells() as u64;
    }

    /// Scrambles, and replaces the presses with the fewest that do as well. Returns their total.
    fn measure(&mut self, grid: &mut Grid) -> usize {
        self.scramble(grid);
        let board = Clock { grid, states: self.shape.states };
        self.solver.solve(board, &mut self.measuring, &mut self.solution);
        self.work += self.measuring_work;
        self.presses().fill(0);
        for step in &self.solution.moves {
            if let Move::Press { at: (row, col), times } = *step {
                self.padded[(row + 1) * self.shape.cols + col] = times as u8;
            }
        }
        self.solution.difficulty as usize
    }

    fn add_presses(&mut self, random: &mut Random, mut count: usize) {
        let cells = self.shape.cells();
        let most = self.shape.states - 1;
        while count > 0 {
            let presses = &mut self.presses()[random.index(cells)];
            if *presses < most {
                *presses += 1;
                count -= 1;
            }
            self.work += 4;
        }
    }

    /// Lays down as many presses as the difficulty. If a shorter way then exists, climbs from it.
    fn make_in_band(
        &mut self,
        band: &RangeInclusive<usize>,
        random: &mut Random,
        grid: &mut Grid,
    ) -> Result<(), Flaw> {
        let limit = self.work() + PATIENCE;
        let mut best = 0;
        let mut best_presses = Vec::new();
        let mut tries = 0;
        while (tries < 3 || self.work() < limit) && !self.stop.is_set() {
            if tries % CLIMB == 0 {
                let target = random.between(*band.start(), *band.end());
                self.presses().fill(0);
                self.add_presses(random, target);
                best = 0;
            } else {
                self.presses().copy_from_slice(&best_presses);
                // Moving a press crosses a plateau; only adding one can climb.
                let cell = random.index(self.shape.cells());
                let moved = self.presses()[cell] > 0 && random.below(2) == 0;
                self.presses()[cell] -= u8::from(moved);
                let added = random.between(1, band.start() - best);
                self.add_presses(random, added);
            }
            if self.is_one_to_one {
                self.scramble(grid);
                return Ok(());
            }
            let difficulty = self.measure(grid);
            if band.contains(&difficulty) {
                return Ok(());
            }
            if difficulty >= best {
                best = difficulty;
                self.presses().clone_into(&mut best_presses);
            }
            tries += 1;
        }
        Err(out_of_patience(band, &self.shape.to_string(), tries))
    }

    /// At least half of all boards are impossible, where any is.
    fn make_impossible(&mut self, random: &mut Random, grid: &mut Grid) {
        let Shape { rows, cols, states } = self.shape;
        loop {
            let hands = &mut grid.reshape(rows, cols)[..rows * cols];
            random.fill(hands, states);
            for hand in hands {
                *hand += b'0';
            }
            self.solver.solve(Clock { grid, states }, &mut self.proving, &mut self.solution);
            self.work += 200 + 8 * self.shape.cells() as u64;
            if self.solution.status == Status::Impossible {
                return;
            }
        }
    }
}

impl Generator for ClockGenerator {
    fn make(&mut self, random: &mut Random, impossible: bool, grid: &mut Grid) -> Result<(), Flaw> {
        if impossible {
            self.allows_impossible()?;
            self.make_impossible(random, grid);
        } else if let Some(band) = self.band.clone() {
            self.make_in_band(&band, random, grid)?;
        } else {
            let states = self.shape.states;
            random.fill(self.presses(), states);
            self.scramble(grid);
        }
        Ok(())
    }

    fn states(&self) -> Option<u8> {
        Some(self.shape.states)
    }

    fn allows_impossible(&self) -> Result<(), Flaw> {
        if self.is_one_to_one {
            Err(format!(
                "every {} is solvable, so none can be impossible; try another --size",
                self.shape
            ))
        } else {
            Ok(())
        }
    }

    fn most_distinct(&self, impossible: bool) -> f64 {
        let (solvable, unsolvable) =
            bounds::distinct_boards(self.shape, Plans::default().get(self.shape));
        match &self.band {
            _ if impossible => unsolvable,
            Some(band) => solvable.min(bounds::distinct_press_grids(self.shape, band)),
            None => solvable,
        }
    }

    fn work(&self) -> u64 {
        self.work
    }
}

/// What one measurement counts for. This decides when an order is given up, and so which seeds
/// give a set. It is therefore fixed, however fast the solver becomes.
fn measuring_work(shape: Shape, plan: &Plan) -> u64 {
    let cells = shape.cells() as u64;
    let solutions = plan.solutions.within(Search::default().max_search).unwrap_or(0);
    let is_small = shape.rows.max(shape.cols) <= 8 && matches!(shape.states, 2 | 4);
    let search = if is_small { 2 * solutions } else { 8 * cells + solutions * (3 + cells / 64) };
    200 + 4 * cells + search
}
