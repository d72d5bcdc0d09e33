//! Plans the rows of a set, and keeps repeated and excluded boards out of it.
//!
//! Each row's first attempt is made in parallel. Rows are then accepted in order, and one whose
//! board is taken tries again on the spot, so the result does not depend on the threads.

use std::collections::HashSet;
use std::sync::Arc;

use rayon::prelude::*;

use super::options::Generate;
use crate::base::{CHUNK_BYTES, Failure};
use crate::engine::Context;
use crate::puzzles::{Generator, Grid, PATIENCE, Random, Variant};

/// One row of the set, and its board if that had to be made ahead.
pub struct PlannedRow {
    pub id: u64,
    pub impossible: bool,
    pub grid: Option<Box<Grid>>,
}

impl PlannedRow {
    pub fn make(
        &self,
        generator: &mut dyn Generator,
        job: &Generate,
        attempt: u64,
        grid: &mut Grid,
    ) -> Result<(), Failure> {
        // One search in many runs out by bad luck, so the larger the request, the more it must have.
        let searches = 1 + u64::from(job.count >= 10) + u64::from(self.id.ilog10());
        let mut made = Ok(());
        for search in 0..searches {
            let random = &mut Random::new(job.seed, self.id, attempt + (search << 48));
            made = generator.make(random, self.impossible, grid);
            if made.is_ok() {
                break;
            }
        }
        made.map_err(Failure::Options)
    }
}

/// Some rows of one step, and the job as it is for that step.
pub type PlannedBatch = (Arc<Generate>, Vec<PlannedRow>);

/// The rows of the set, in batches. Each of the `steps` gets an equal share of the solvable boards.
/// An impossible board is the twin of one of the step that it stands in.
pub fn batches_of(steps: Vec<Arc<Generate>>) -> impl Iterator<Item = PlannedBatch> {
    let (count, mut quota) = (steps[0].count, steps[0].quota());
    let (rows, cols) = steps[0].recipe.real_size();
    let largest = (*CHUNK_BYTES / (rows * cols + 64)).max(1) as u64;
    // Boards have the streams from 1 on, so stream 0 is free to mix them.
    let mut random = Random::new(steps[0].seed, 0, 0);
    let (mut done, mut solvable, all_solvable) = (0, 0, count - quota);
    std::iter::from_fn(move || {
        let step_now = |solvable| step_of(solvable, all_solvable, steps.len());
        // Batches start small, in case boards are slow.
        let (step, end) = (step_now(solvable), done + largest.min(done + 4).min(count - done));
        let mut batch = Vec::new();
        while done < end && (steps.len() == 1 || step_now(solvable) == step) {
            let impossible = random.takes(&mut quota, count - done);
            (done, solvable) = (done + 1, solvable + u64::from(!impossible));
            batch.push(PlannedRow { id: done, impossible, grid: None });
        }
        (!batch.is_empty()).then(|| (steps[step].clone(), batch))
    })
}

/// The step of the solvable board that has so many `before` it. Fewer boards than steps still go
/// from the first to the last.
fn step_of(before: u64, boards: u64, steps: usize) -> usize {
    let (before, boards, steps) = (u128::from(before), u128::from(boards), steps as u128);
    let step = if boards < steps {
        before * (steps - 1) / (boards.max(2) - 1)
    } else {
        before * steps / boards
    };
    step.min(steps - 1) as usize
}

/// Each accepted board earns this many failed attempts like it, beyond the initial patience.
/// Collecting every one of n boards takes about ln n attempts each.
const RETRIES_EARNED: u64 = 16;

/// How many attempts at an impossible board also insist that it be the twin of a new board.
const FUSSY_ATTEMPTS: u64 = 12;

pub struct Deduplicator {
    context: Context,
    /// The step that `generator` makes boards for, once there has been a batch.
    step: Option<Arc<Generate>>,
    generator: Box<dyn Generator>,
    /// Hashes of the classes that are taken. A collision costs a retry, and lets nothing through.
    seen: HashSet<u64>,
    /// Hashes of the solvable boards that twins were made of. There are far more twins than
    /// easy boards, so without this the easiest-looking boards of a set would be the impossible ones.
    originals: HashSet<u64>,
    /// The work left for retries.
    credit: u64,
}

impl Deduplicator {
    pub fn new(context: &Context, generator: Box<dyn Generator>, seen: HashSet<u64>) -> Self {
        let context = context.clone();
        Self { context, step: None, generator, seen, originals: HashSet::new(), credit: PATIENCE }
    }

    /// Gives every row its board.
    pub fn fill(
        &mut self,
        (step, mut planned_rows): PlannedBatch,
    ) -> Result<PlannedBatch, Failure> {
        let (job, pipeline) = (&*step, &self.context.pipeline);
        if self.step.replace(step.clone()).is_none_or(|last| !Arc::ptr_eq(&last, &step)) {
            (self.generator, self.credit) = (job.generator(&pipeline.interrupt)?, PATIENCE);
        }
        let first_attempts = |planned_rows: &[PlannedRow]| -> Result<Vec<_>, Failure> {
            let mut generator = job.generator(&pipeline.interrupt)?;

            planned_rows.iter().map(|planned| attempt(planned, &mut *generator, job, 0)).collect()
        };
        let share = planned_rows.len().div_ceil(2 * pipeline.host.pool.current_num_threads());
        let attempts: Vec<_> = pipeline.host.pool.install(|| {
            planned_rows.par_chunks(share).map(first_attempts).collect::<Result<_, _>>()
        })?;
        for (planned, first) in planned_rows.iter_mut().zip(attempts.into_iter().flatten()) {
            planned.grid = Some(self.accept(job, planned, first)?);
        }
        Ok((step, planned_rows))
    }

    fn accept(
        &mut self,
        job: &Generate,
        planned: &PlannedRow,
        mut current: Attempt,
    ) -> Result<Box<Grid>, Failure> {
        let mut number = 0;
        loop {
            let original = current.original.unwrap_or(current.class);
            let is_stale = self.seen.contains(&original) || self.originals.contains(&original);
            let is_taken = self.seen.contains(&current.class);
            if !is_taken && (!is_stale || number >= FUSSY_ATTEMPTS) {
                break;
            }
            if self.context.interrupt().is_set() {
                return Err(Failure::Interrupted);
            }
            number += 1;
            let cost = if is_taken { current.work } else { 0 };
            let left = self
                .credit
                .checked_sub(cost)
                .or_else(|| self.generator.widen().then_some(PATIENCE));
            self.credit = left.ok_or_else(|| {
                Failure::Options(format!(
                    "new boards ran out after {} of {}: nearly all that remain are repeats or excluded; \
                     ask for fewer, or allow more variety",
                    planned.id - 1,
                    job.count
                ))
            })?;
            current = attempt(planned, &mut *self.generator, job, number)?;
        }
        if job.unique {
            self.seen.insert(current.class);
            self.originals.extend(current.original);
        }
        self.credit = self.credit.saturating_add(current.work.saturating_mul(RETRIES_EARNED));
        Ok(current.grid)
    }
}

/// A hash that boards share if a set may have only one of them.
pub fn class_of(variant: Variant, grid: &Grid, states: u8) -> u64 {
    // The low half is not biased by being that of the least hash.
    variant.fingerprint(grid.view(), states) as u64
}

struct Attempt {
    grid: Box<Grid>,
    class: u64,
    /// The class of the solvable board that this one is a twin of.
    original: Option<u64>,
    work: u64,
}

fn attempt(
    planned: &PlannedRow,
    generator: &mut dyn Generator,
    job: &Generate,
    number: u64,
) -> Result<Attempt, Failure> {
    let mut grid = Box::<Grid>::default();
    let before = generator.work();
    planned.make(generator, job, number, &mut grid)?;
    let work = generator.work() - before + 300 + 12 * grid.len() as u64;
    let class_of = |grid| class_of(job.recipe.variant, grid, generator.states().unwrap_or(0));
    let original = if planned.impossible { generator.original().map(class_of) } else { None };
    Ok(Attempt { class: class_of(&grid), original, grid, work })
}
