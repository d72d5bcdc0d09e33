//! Finds the cheapest of all solutions: one solution plus each press grid that changes nothing.
//!
//! The walk is a Gray code. Where an odometer would carry into digit `j`, it adds generator `j`
//! once; a generator added as often as its order cancels, so every combination is met exactly once.

use fearless_simd::{Level, dispatch, prelude::*, u8x64, u16x32};
use rayon::prelude::*;

use super::algebra::add_multiple;
use super::board::Best;
use crate::stop::Stop;

/// About this many candidates are walked between looks at the stop flag, as one parallel task.
const WALK_LENGTH: usize = 1 << 12;

/// 64 cells of a press grid, a byte each.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Line([u8; 64]);

pub struct QuietGrid {
    lines: Vec<Line>,
    /// How many additions bring it back to zero.
    pub order: u8,
}

impl QuietGrid {
    /// Its presses in reading order, followed by zeros.
    pub fn presses(&self) -> impl Iterator<Item = u8> {
        self.lines.iter().flat_map(|line| line.0)
    }
}

/// The press grids that change nothing, as independent generators.
pub struct Kernel {
    states: u8,
    pub generators: Vec<QuietGrid>,
    /// How many leading generators one walk combines. The rest number the walks.
    walked: usize,
    /// The generator to add at each step of a walk. The last step leads back to the start.
    steps: Vec<u8>,
}

impl Kernel {
    pub fn new(states: u8, generators: impl Iterator<Item = (Vec<u8>, u8)>) -> Self {
        let generators: Vec<_> = generators
            .map(|(presses, order)| QuietGrid { lines: lines_of(&presses).collect(), order })
            .collect();
        let mut steps = Vec::new();
        let mut walked = 0;
        while walked < generators.len() && steps.len() + 1 < WALK_LENGTH {
            let inner = steps.clone();
            for _ in 1..generators[walked].order {
                steps.push(walked as u8);
                steps.extend_from_slice(&inner);
            }
            walked += 1;
        }
        steps.extend((walked as u8).checked_sub(1));
        Self { states, generators, walked, steps }
    }

    pub fn bytes(&self) -> usize {
        self.steps.len() + self.generators.iter().map(|g| 64 * g.lines.len() + 64).sum::<usize>()
    }

    /// Replaces the solution in `presses` with the best one. The kernel's size must fit a `u64`.
    pub fn minimise(
        &self,
        level: Level,
        presses: &mut Vec<u8>,
        scratch: &mut Vec<Line>,
        stop: &Stop,
    ) {
        if self.generators.is_empty() {
            return;
        }
        let cells = presses.len();
        scratch.clear();
        scratch.extend(lines_of(presses));
        let walks: u64 =
            self.generators[self.walked..].iter().map(|g| u64::from(g.order)).product();
        if walks == 1 {
            let mut best = Best { presses: u32::MAX, grid: std::mem::take(presses) };
            dispatch!(level, simd => self.walk(simd, scratch, &mut best));
            *presses = best.grid;
        } else if let Some(best) = self.walk_all(level, scratch, walks, stop) {
            *presses = best.grid;
        }
        presses.truncate(cells);
    }

    fn walk_all(&self, level: Level, start: &[Line], walks: u64, stop: &Stop) -> Option<Best> {
        let nothing = || Best { presses: u32::MAX, grid: Vec::new() };
        let walk = |(mut best, mut lines): (Best, Vec<Line>), mut number: u64| {
            lines.copy_from_slice(start);
            for generator in &self.generators[self.walked..] {
                let times = (number % u64::from(generator.order)) as u8;
                number /= u64::from(generator.order);
                if times == 0 {
                    continue;
                }
                for (line, added) in lines.iter_mut().zip(&generator.lines) {
                    add_multiple(&mut line.0, &added.0, times, self.states);
                }
            }
            dispatch!(level, simd => self.walk(simd, &mut lines, &mut best));
            (!stop.is_set()).then_some((best, lines))
        };
        (0..walks)
            .into_par_iter()
            .try_fold(|| (nothing(), start.to_vec()), walk)
            .map(|walked| walked.map(|(best, _)| best))
            .try_reduce(nothing, |a, b| Some(a.min(b)))
    }

    #[inline(always)]
    fn walk<S: Simd>(&self, simd: S, lines: &mut [Line], best: &mut Best) {
        let states = u8x64::splat(simd, self.states);
        for &step in &self.steps {
            // The largest board's presses fit 16 bits.
            let mut totals = u16x32::splat(simd, 0);
            for (line, added) in lines.iter_mut().zip(&self.generators[usize::from(step)].lines) {
                let sum =
                    u8x64::load_array_ref(simd, &line.0) + u8x64::load_array_ref(simd, &added.0);
                let cells = sum.min(sum - states);
                cells.store_array(&mut line.0);
                totals += simd.pairwise_widening_add_u8x64(cells);
            }
            let presses = u32::from(totals.reduce_sum());
            if presses <= best.presses {
                keep_if_better(lines, presses, best);
            }
        }
    }
}

#[cold]
fn keep_if_better(lines: &[Line], presses: u32, best: &mut Best) {
    if presses < best.presses || lines.iter().map(|line| &line.0[..]).lt(best.grid.chunks(64)) {
        best.presses = presses;
        best.grid.clear();
        for line in lines {
            best.grid.extend_from_slice(&line.0);
        }
    }
}

fn lines_of(presses: &[u8]) -> impl Iterator<Item = Line> {
    presses.chunks(64).map(|cells| {
        let mut line = Line([0; 64]);
        line.0[..cells.len()].copy_from_slice(cells);
        line
    })
}
