//! Keeps repeated and excluded boards out of a set.
//!
//! Each place's first attempt is made in parallel. Places are then accepted in order, and one
//! that is taken tries again on the spot, so the result does not depend on the threads.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::Arc;

use rayon::prelude::*;

use super::{Generate, Place};
use crate::Error;
use crate::formats::{ReadOptions, Record, listed};
use crate::jobs::Runner;
use crate::jobs::feed::Feed;
use crate::jobs::inputs::is_key;
use crate::jobs::opened::Opener;
use crate::jobs::scan::{Handler, Location, scan};
use crate::puzzles::Solver;
use crate::puzzles::grid::Grid;
use crate::puzzles::maker::{Maker, PATIENCE};
use crate::puzzles::symmetry::class_of;
use crate::stream::{Listing, Source, foreign_ending, list_sources};
use std::path::Path;

/// Each accepted board earns this many failed attempts like it, beyond the initial patience.
/// Collecting every one of n boards takes about ln n attempts each.
const RETRIES_EARNED: u64 = 16;

pub struct Sieve {
    runner: Runner,
    job: Arc<Generate>,
    maker: Box<dyn Maker + Send>,
    /// Hashes of the classes that are taken. A collision costs a retry, and lets nothing through.
    seen: HashSet<u64>,
    /// The work left for retries.
    credit: u64,
    scratch: Vec<u8>,
}

impl Sieve {
    pub fn new(
        runner: &Runner,
        job: Arc<Generate>,
        maker: Box<dyn Maker + Send>,
        seen: HashSet<u64>,
    ) -> Self {
        Self { runner: runner.clone(), job, maker, seen, credit: PATIENCE, scratch: Vec::new() }
    }

    /// Gives every place its board.
    pub fn fill(&mut self, mut places: Vec<Place>) -> Result<Vec<Place>, Error> {
        let (job, pipeline) = (&self.job, &self.runner.pipeline);
        let first_attempts = |places: &[Place]| -> Result<Vec<_>, Error> {
            let (mut maker, mut scratch) = (job.maker(&pipeline.interrupt)?, Vec::new());
            places
                .iter()
                .map(|place| attempt(place, &mut *maker, job.seed, 0, &mut scratch))
                .collect()
        };
        let piece = places.len().div_ceil(2 * pipeline.pool.current_num_threads());
        let attempts: Vec<_> = pipeline
            .pool
            .install(|| places.par_chunks(piece).map(first_attempts).collect::<Result<_, _>>())?;
        for (place, first) in places.iter_mut().zip(attempts.into_iter().flatten()) {
            place.grid = Some(self.accept(place, first)?);
        }
        Ok(places)
    }

    fn accept(&mut self, place: &Place, mut current: Attempt) -> Result<Box<Grid>, Error> {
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
                    place.id - 1,
                    self.job.count
                ))
            })?;
            current = attempt(place, &mut *self.maker, self.job.seed, number, &mut self.scratch)?;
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
    place: &Place,
    maker: &mut dyn Maker,
    seed: u64,
    number: u64,
    scratch: &mut Vec<u8>,
) -> Result<Attempt, Error> {
    let (mut grid, before) = (Box::<Grid>::default(), maker.work());
    place.make(maker, seed, number, &mut grid)?;
    let work = maker.work() - before + 300 + 12 * grid.len() as u64;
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
            Ok(board) => found.classes.push(class_of(&board.grid, &mut found.scratch)),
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
    scan(runner, Feed::new(runner, Opener::new(options), sources), Classes, |found| {
        let found = found.unwrap_or_default();
        classes.extend(found.classes);
        found.problems.iter().for_each(|problem| runner.log.bad_record(problem));
        Ok(ControlFlow::Continue(()))
    })?;
    runner.update(|summary| (summary.bytes_done, summary.bytes_total) = (0, None));
    Ok(classes)
}
