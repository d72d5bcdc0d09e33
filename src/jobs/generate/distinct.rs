//! Keeps repeated and excluded boards out of a set.
//!
//! Each request's first attempt is made in parallel. Requests are then accepted in order, and one
//! that is taken tries again on the spot, so the result does not depend on the threads.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::{Generate, Request};
use crate::engine::batches::Batches;
use crate::engine::inputs::is_key;
use crate::engine::records::{Handler, Location, for_each_record};
use crate::engine::runner::Runner;
use crate::error::Error;
use crate::io::source::{Listing, Source, foreign_ending, list_sources};
use crate::puzzles::common::generator::{Generator, PATIENCE};
use crate::puzzles::common::grid::Grid;
use crate::puzzles::common::symmetry::class_of;
use crate::puzzles::solver::Solver;
use crate::read::open::Opener;
use crate::read::options::ReadOptions;
use crate::read::reader::Record;
use crate::words::listed;

/// Each accepted board earns this many failed attempts like it, beyond the initial patience.
/// Collecting every one of n boards takes about ln n attempts each.
const RETRIES_EARNED: u64 = 16;

pub struct Deduplicator {
    runner: Runner,
    job: Arc<Generate>,
    generator: Box<dyn Generator + Send>,
    /// Hashes of the classes that are taken. A collision costs a retry, and lets nothing through.
    seen: HashSet<u64>,
    /// The work left for retries.
    credit: u64,
    scratch: Vec<u8>,
}

impl Deduplicator {
    pub fn new(
        runner: &Runner,
        job: Arc<Generate>,
        generator: Box<dyn Generator + Send>,
        seen: HashSet<u64>,
    ) -> Self {
        Self { runner: runner.clone(), job, generator, seen, credit: PATIENCE, scratch: Vec::new() }
    }

    /// Gives every request its board.
    pub fn fill(&mut self, mut requests: Vec<Request>) -> Result<Vec<Request>, Error> {
        let (job, pipeline) = (&self.job, &self.runner.pipeline);
        let first_attempts = |requests: &[Request]| -> Result<Vec<_>, Error> {
            let (mut generator, mut scratch) = (job.generator(&pipeline.interrupt)?, Vec::new());
            requests
                .iter()
                .map(|request| attempt(request, &mut *generator, job.seed, 0, &mut scratch))
                .collect()
        };
        let piece = requests.len().div_ceil(2 * pipeline.pool.current_num_threads());
        let attempts: Vec<_> = pipeline
            .pool
            .install(|| requests.par_chunks(piece).map(first_attempts).collect::<Result<_, _>>())?;
        for (request, first) in requests.iter_mut().zip(attempts.into_iter().flatten()) {
            request.grid = Some(self.accept(request, first)?);
        }
        Ok(requests)
    }

    fn accept(&mut self, request: &Request, mut current: Attempt) -> Result<Box<Grid>, Error> {
        let mut number = 0;
        while if self.job.unique {
            !self.seen.insert(current.class)
        } else {
            self.seen.contains(&current.class)
        } {
            if self.runner.pipeline.interrupt.is_set() {
                return Err(Error::Interrupted);
            }
            number += 1;
            self.credit = self.credit.checked_sub(current.work).ok_or_else(|| {
                Error::Options(format!(
                    "new boards ran out after {} of {}: nearly all that remain are repeats or excluded, \
                     up to rotation and reflection; ask for fewer, or allow more variety",
                    request.id - 1,
                    self.job.count
                ))
            })?;
            current =
                attempt(request, &mut *self.generator, self.job.seed, number, &mut self.scratch)?;
        }
        self.credit = self.credit.saturating_add(current.work.saturating_mul(RETRIES_EARNED));
        Ok(current.grid)
    }
}

struct Attempt {
    grid: Box<Grid>,
    class: u64,
    work: u64,
}

fn attempt(
    request: &Request,
    generator: &mut dyn Generator,
    seed: u64,
    number: u64,
    scratch: &mut Vec<u8>,
) -> Result<Attempt, Error> {
    let (mut grid, before) = (Box::<Grid>::default(), generator.work());
    request.make(generator, seed, number, &mut grid)?;
    let work = generator.work() - before + 300 + 12 * grid.len() as u64;
    Ok(Attempt { class: class_of(&grid, scratch), grid, work })
}

struct Classes;

#[derive(Default)]
struct Found {
    classes: Vec<u64>,
    problems: Vec<String>,
    scratch: Vec<u8>,
}

impl Handler for Classes {
    type Part = Found;

    fn begin(&self) -> Found {
        Found::default()
    }

    fn handle(
        &self,
        record: &Record<'_>,
        at: Location<'_>,
        _: &mut Solver,
        found: &mut Found,
    ) -> ControlFlow<()> {
        match record.board {
            Ok(board) => found.classes.push(class_of(board.grid(), &mut found.scratch)),
            Err(error) => found.problems.push(format!("{at}: not excluded, because {error}")),
        }
        ControlFlow::Continue(())
    }
}

/// Refuses a folder whose boards would not all be read: they could then turn up in the set.
pub fn check_nothing_is_missed(path: &Path) -> Result<(), Error> {
    let Listing { sources, mut passed_over } = list_sources(&[path.into()], &|_| true)?;
    if !path.is_dir() {
        return Ok(());
    }
    let files = sources.into_iter().filter_map(|source| match source {
        Source::File(file) => Some(file),
        _ => None,
    });
    let (keys, boards): (Vec<_>, Vec<_>) = files.partition(|file| is_key(file));
    if boards.is_empty() {
        passed_over.extend(keys);
    } else {
        passed_over.retain(|other| other.is_dir() || foreign_ending(other).is_some());
    }
    if passed_over.is_empty() {
        return Ok(());
    }
    let names = listed(
        passed_over.iter().map(|other| other.file_name().unwrap_or_default().to_string_lossy()),
    );
    let cause =
        format!("--exclude would not read {names}; give it the files themselves, as CSV or JSON");
    Err(Error::input(path.display(), cause))
}

pub fn classes_in(
    runner: &Runner,
    options: &ReadOptions,
    sources: Vec<Source>,
) -> Result<HashSet<u64>, Error> {
    let mut classes = HashSet::new();
    for_each_record(
        runner,
        Batches::new(runner, Opener::new(options), sources),
        Classes,
        |found| {
            let found = found.unwrap_or_default();
            classes.extend(found.classes);
            found.problems.iter().for_each(|problem| runner.log.bad_record(problem));
            Ok(ControlFlow::Continue(()))
        },
    )?;
    runner.update(|summary| (summary.bytes_done, summary.bytes_total) = (0, None));
    Ok(classes)
}
