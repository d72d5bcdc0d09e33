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

/// The rows of the set, in batches, of which `quota` in all are for impossible boards.
pub fn batches_of(job: &Generate, mut quota: u64) -> impl Iterator<Item = Vec<PlannedRow>> + use<> {
    let count = job.count;
    let (rows, cols) = job.recipe.real_size();
    let largest = (*CHUNK_BYTES / (rows * cols + 64)).max(1) as u64;
    // Boards have the streams from 1 on, so stream 0 is free to mix them.
    let mut random = Random::new(job.seed, 0, 0);
    let mut done = 0;
    std::iter::from_fn(move || {
        // Batches start small, in case boards are slow.
        let batch = done..done + largest.min(done + 4).min(count - done);
        done = batch.end;
        let planned = |before| PlannedRow {
            id: before + 1,
            impossible: random.takes(&mut quota, count - before),
            grid: None,
        };
        (!batch.is_empty()).then(|| batch.map(planned).collect())
    })
}

/// Each accepted board earns this many failed attempts like it, beyond the initial patience.
/// Collecting every one of n boards takes about ln n attempts each.
const RETRIES_EARNED: u64 = 16;

/// How many attempts at an impossible board also insist that it be the twin of a new board.
const FUSSY_ATTEMPTS: u64 = 12;

pub struct Deduplicator {
    context: Context,
    job: Arc<Generate>,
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
    pub fn new(
        context: &Context,
        job: Arc<Generate>,
        generator: Box<dyn Generator>,
        seen: HashSet<u64>,
    ) -> Self {
        Self {
            context: context.clone(),
            job,
            generator,
            seen,
            originals: HashSet::new(),
            credit: PATIENCE,
        }
    }

    /// Gives every row its board.
    pub fn fill(&mut self, mut planned_rows: Vec<PlannedRow>) -> Result<Vec<PlannedRow>, Failure> {
        let job = &self.job;
        let pipeline = &self.context.pipeline;
        let first_attempts = |planned_rows: &[PlannedRow]| -> Result<Vec<_>, Failure> {
            let mut generator = job.generator(&pipeline.interrupt)?;

            planned_rows.iter().map(|planned| attempt(planned, &mut *generator, job, 0)).collect()
        };
        let share = planned_rows.len().div_ceil(2 * pipeline.host.pool.current_num_threads());
        let attempts: Vec<_> = pipeline.host.pool.install(|| {
            planned_rows.par_chunks(share).map(first_attempts).collect::<Result<_, _>>()
        })?;
        for (planned, first) in planned_rows.iter_mut().zip(attempts.into_iter().flatten()) {
            planned.grid = Some(self.accept(planned, first)?);
        }
        Ok(planned_rows)
    }

    fn accept(&mut self, planned: &PlannedRow, mut current: Attempt) -> Result<Box<Grid>, Failure> {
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
                    self.job.count
                ))
            })?;
            current = attempt(planned, &mut *self.generator, &self.job, number)?;
        }
        if self.job.unique {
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
