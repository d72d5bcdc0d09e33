//! Makes clock boards by pressing a cleared one.
//!
//! Uniform presses give a uniform solvable board: presses map to boards linearly, so every
//! solvable board has the same number of press grids behind it. `limits` refuses what no board can
//! meet, and `twin` makes the impossible boards. Start with `make`.

pub mod limits;
pub mod twin;

use std::ops::RangeInclusive;

use self::limits::RequestLimits;
use self::twin::ClockTwins;
use super::board::{Clock, LANES, Shape, lanes, reduce};
use super::ruleset::ClockRules;
use super::solve::ClockSolver;
use super::solve::few_presses::least_presses;
use super::solve::layout::Layout;
use crate::base::{Flaw, Stop, joined};
use crate::puzzles::common::{
    DEFAULT_STATES, Detail, Difficulties, Effort, Generator, Grid, Move, PATIENCE, Random, Search,
    SetRequest, Solution, Status, check_states, found_none, numbers_of, out_of_patience,
};

/// Steps of one climb toward a hard board, before a new start.
const CLIMB: u64 = 400;

/// On a larger board, measuring is costly and changes no simple count. So an impossible board is
/// the twin of one that has had as many presses, even if fewer would do.
const MOST_MEASURED_FOR_TWINS: usize = 36;

pub struct ClockGenerator {
    shape: Shape,
    band: Option<RangeInclusive<usize>>,
    limits: RequestLimits,
    /// Whether the set has impossible boards, so that every board's holes must allow one.
    has_impossible: bool,
    solver: ClockSolver,
    twins: ClockTwins,
    original: Option<Grid>,
    /// Finds the fewest presses.
    measuring: Effort,
    /// See [`measuring_work`].
    measuring_work: u64,
    solution: Solution,
    stop: Stop,
    work: u64,
    /// Presses with a row of zeros above and below.
    padded: Vec<u8>,
    /// For each cell, 0xFF if it has a neighbour on the left; and so on past the end.
    has_left: Vec<u8>,
}

impl ClockGenerator {
    pub fn new(request: &SetRequest, rules: ClockRules) -> Result<Self, Flaw> {
        let (rows, cols) = request.size;
        let shape = Shape {
            rows,
            cols,
            states: check_states(request.states.unwrap_or(DEFAULT_STATES).into())?,
        };
        let limits = RequestLimits::new(request, shape, rules)?;
        let band = request.band(0..=limits.most_presses, &shape.to_string())?;
        if let Some((band, (solutions, reach))) = band.as_ref().zip(limits.reach.as_ref())
            && *band.end() > *reach as usize
        {
            return Err(format!(
                "the difficulty of a {shape} cannot be measured above {reach}: it means trying {solutions} first rows"
            ));
        }
        let has_left = (0..shape.cells() + LANES + 1)
            .map(|cell| if cell % cols == 0 { 0 } else { 0xFF })
            .collect();
        let with_moves = Detail { moves: true, ..Detail::default() };
        Ok(Self {
            twins: ClockTwins::new(shape, limits.weights.clone()),
            original: None,
            shape,
            band,
            has_impossible: request.has_impossible,
            solver: ClockSolver::default(),
            measuring_work: measuring_work(&limits),
            limits,
            measuring: Effort::new(Search::default(), with_moves, request.stop.clone()),
            solution: Solution::default(),
            stop: request.stop.clone(),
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
        if !self.limits.layout.rules.is_plain() {
            let cells = &mut grid.reshape(rows, cols)[..rows * cols];
            self.work += (100 + 4 * self.limits.layout.most_turned() * cells.len()) as u64;
            return self.limits.layout.scramble(&self.padded[cols..], cells);
        }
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

    /// Scrambles, and replaces the presses with the fewest that do as well. Returns their total,
    /// or `None` if the solver gives up.
    fn measure(&mut self, grid: &mut Grid) -> Option<usize> {
        self.scramble(grid);
        let board = Clock { grid, states: self.shape.states, rules: self.limits.layout.rules };
        self.solver.solve(board, &mut self.measuring, &mut self.solution);
        self.work += self.measuring_work;
        self.presses().fill(0);
        for step in &self.solution.moves {
            if let Move::Press { at: (row, col), times } = *step {
                self.padded[(row + 1) * self.shape.cols + col] = times as u8;
            }
        }
        (self.solution.status == Status::Solved).then_some(self.solution.difficulty as usize)
    }

    fn add_presses(&mut self, random: &mut Random, mut count: usize) {
        let cells = self.shape.cells();
        let most = self.shape.states - 1;
        while count > 0 {
            let cell = random.index(cells);
            let is_hole = self.limits.layout.is_hole(cell);
            let presses = &mut self.presses()[cell];
            if *presses < most && !is_hole {
                *presses += 1;
                count -= 1;
            }
            self.work += 4;
        }
    }

    fn lay_presses(&mut self, band: &RangeInclusive<usize>, random: &mut Random) {
        let target = random.between(*band.start(), *band.end());
        self.presses().fill(0);
        self.add_presses(random, target);
    }

    /// Scrambles, and sees without a search whether the board needs so many presses.
    fn surely_needs(&mut self, presses: usize, grid: &mut Grid) -> bool {
        self.scramble(grid);
        self.limits.is_one_to_one
            || least_presses(grid.cells(), self.shape.states, self.limits.layout.most_turned())
                as usize
                >= presses
    }

    fn draw_presses(&mut self, random: &mut Random) {
        let states = self.shape.states;
        random.fill(self.presses(), states);
    }

    fn draw_holes(&mut self, random: &mut Random) -> Result<(), Flaw> {
        if self.limits.drawn_holes == 0 {
            return Ok(());
        }
        let limit = self.work + PATIENCE;
        let mut tries = 0;
        while self.work < limit && !self.stop.is_set() {
            self.limits.draw_holes(random);
            if !self.has_impossible {
                return Ok(());
            }
            let weights = self.solver.systems.get(self.solver.level, self.limits.layout).weights();
            self.work += 2 * self.measuring_work;
            if !weights.is_empty() {
                self.twins = ClockTwins::new(self.shape, weights.to_vec());
                return Ok(());
            }
            tries += 1;
        }
        Err(found_none("impossible", &format!("{} and such holes", self.shape), tries))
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
                self.draw_holes(random)?;
                self.lay_presses(band, random);
                if self.surely_needs(*band.start(), grid) {
                    return Ok(());
                }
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
            if self.limits.is_one_to_one {
                self.scramble(grid);
                return Ok(());
            }
            let difficulty = self.measure(grid);
            if difficulty.is_some_and(|difficulty| band.contains(&difficulty)) {
                return Ok(());
            }
            let difficulty = difficulty.unwrap_or(0);
            if difficulty >= best {
                best = difficulty;
                self.presses().clone_into(&mut best_presses);
            }
            tries += 1;
        }
        // Where a measurement is costly, the climb has had only a few.
        let mut uniform = Difficulties::default();
        while self.limits.reach.is_none() && uniform.may_reach(band) && !self.stop.is_set() {
            self.draw_presses(random);
            let difficulty = self.measure(grid);
            if difficulty.is_some_and(|difficulty| band.contains(&difficulty)) {
                return Ok(());
            }
            uniform.add(difficulty.unwrap_or(0));
            tries += 1;
        }
        Err(out_of_patience(band, &self.shape.to_string(), tries))
    }

    fn make_solvable(&mut self, random: &mut Random, grid: &mut Grid) -> Result<(), Flaw> {
        if let Some(band) = self.band.clone() {
            return self.make_in_band(&band, random, grid);
        }
        self.draw_holes(random)?;
        self.draw_presses(random);
        self.scramble(grid);
        Ok(())
    }

    fn make_twin(&mut self, random: &mut Random, grid: &mut Grid) -> Result<(), Flaw> {
        match self.band.clone() {
            Some(band) if self.shape.cells() > MOST_MEASURED_FOR_TWINS => {
                self.draw_holes(random)?;
                self.lay_presses(&band, random);
                self.scramble(grid);
            }
            _ => self.make_solvable(random, grid)?,
        }
        self.original.get_or_insert_default().copy_from(grid);
        self.work += self.twins.spoil(grid.cells_mut(), random);
        Ok(())
    }
}

impl Generator for ClockGenerator {
    fn make(&mut self, random: &mut Random, impossible: bool, grid: &mut Grid) -> Result<(), Flaw> {
        if !impossible {
            return self.make_solvable(random, grid);
        }
        self.allows_impossible()?;
        self.make_twin(random, grid)
    }

    fn original(&self) -> Option<&Grid> {
        self.original.as_ref()
    }

    fn numbers(&self) -> Vec<u64> {
        let Shape { rows, cols, states } = self.shape;
        let holes = Some(self.limits.drawn_holes).filter(|&holes| holes > 0);
        let own = Vec::from_iter([states.into()].into_iter().chain(holes));
        numbers_of((rows, cols), self.band.as_ref(), &own)
    }

    fn states(&self) -> Option<u8> {
        Some(self.shape.states)
    }

    fn allows_impossible(&self) -> Result<(), Flaw> {
        if !self.limits.is_one_to_one {
            return Ok(());
        }
        if !self.limits.layout.rules.is_plain() {
            return Err(format!(
                "under these rules every {} is solvable, so none can be impossible; try another --size or --states",
                self.shape
            ));
        }
        let sizes = limits::sizes_with_impossible_boards(self.shape);
        Err(format!(
            "every {} is solvable, so none can be impossible; try --size {}",
            self.shape,
            joined(&Vec::from_iter(sizes.iter().map(String::as_str)), "or")
        ))
    }

    fn work(&self) -> u64 {
        self.work
    }
}

/// What one measurement counts for. This decides when a request is given up, and so which seeds
/// give a set. It is therefore fixed, however fast the solver becomes.
fn measuring_work(limits: &RequestLimits) -> u64 {
    let Layout { shape, rules, .. } = limits.layout;
    let cells = shape.cells() as u64;
    if limits.drawn_holes > 0 {
        return 2000 + cells * cells * (4 + cells / 64);
    }
    let solutions = limits.solutions.unwrap_or(1 << 20);
    if !rules.is_plain() {
        return 200 + cells * (12 + cells / 32) + solutions * (3 + cells / 64);
    }
    let is_small = shape.rows.max(shape.cols) <= 8 && matches!(shape.states, 2 | 4);
    let search = if is_small { 2 * solutions } else { 8 * cells + solutions * (3 + cells / 64) };
    200 + 4 * cells + search
}
