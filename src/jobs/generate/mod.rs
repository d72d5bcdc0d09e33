//! A seeded set of boards.

pub mod distinct;

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use self::distinct::Deduplicator;
use crate::engine::inputs::{Inputs, file_ids};
use crate::engine::output::{Delivery, Output, Rows};
use crate::engine::pipeline::Worked;
use crate::engine::runner::Runner;
use crate::engine::summary::Summary;
use crate::error::Error;
use crate::io::sink::Sink;
use crate::puzzles::common::generator::Generator;
use crate::puzzles::common::grid::Grid;
use crate::puzzles::common::random::Random;
use crate::puzzles::common::solution::Status;
use crate::puzzles::list::Kind;
use crate::puzzles::recipe::Recipe;
use crate::stop::Stop;
use crate::tuning::{TUNING, UNIT_WORK};
use crate::write::rows::Table;

/// The job of making boards. The same job gives the same bytes on any number of threads, on any
/// platform and in every release.
///
/// ```
/// use puzzlekey::{Generate, Kind, Runner};
///
/// let folder = tempfile::tempdir()?;
/// let mut job = Generate::new(Kind::Clock, 100, 7);
/// job.recipe.size = (5, 5);
/// job.impossible = 0.25;
/// job.output.path = Some(folder.path().join("set.csv"));
///
/// assert_eq!(Runner::new(0)?.generate(&job)?.counts().impossible, 25);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Generate {
    /// What each board is like.
    pub recipe: Recipe,
    /// How many boards.
    pub count: u64,
    /// Which of all such sets.
    pub seed: u64,
    /// The share of impossible boards, from 0 to 1. The quota is rounded to the nearest board.
    pub impossible: f64,
    /// No two boards are alike, up to rotation and reflection.
    pub unique: bool,
    /// No board is like one in these files or folders, up to rotation and reflection.
    pub exclude: Vec<PathBuf>,
    /// The set.
    pub output: Output,
}

impl Generate {
    /// `count` solvable 8×8 boards, written to standard output.
    pub fn new(kind: Kind, count: u64, seed: u64) -> Self {
        Self {
            recipe: Recipe::new(kind),
            count,
            seed,
            impossible: 0.0,
            unique: false,
            exclude: Vec::new(),
            output: Output::default(),
        }
    }

    fn generator(&self, stop: &Stop) -> Result<Box<dyn Generator + Send>, Error> {
        self.recipe.generator(stop.clone()).map_err(Error::Options)
    }

    /// Refuses an order that is known to be unfillable, and returns the quota of impossible boards.
    fn check(&self, generator: &dyn Generator) -> Result<u64, Error> {
        if !(0.0..=1.0).contains(&self.impossible) {
            return Err(Error::Options("--impossible is a fraction, from 0 to 1".into()));
        }
        let quota = ((self.impossible * self.count as f64).round() as u64).min(self.count);
        if quota > 0 {
            generator.allows_impossible().map_err(Error::Options)?;
        }
        for (wanted, impossible, which) in
            [(self.count - quota, false, "solvable"), (quota, true, "impossible")]
        {
            let most = if self.unique && wanted > 0 {
                generator.most_distinct(impossible)
            } else {
                f64::INFINITY
            };
            if wanted as f64 > most {
                return Err(Error::Options(format!(
                    "{wanted} distinct {which} boards were asked for, but at most {most} such boards exist, up to rotation and reflection"
                )));
            }
        }
        Ok(quota)
    }

    /// The requests of the set, in batches, with the impossible ones chosen.
    fn requests(&self, mut quota: u64) -> impl Iterator<Item = Vec<Request>> + use<> {
        let (count, (rows, cols)) = (self.count, self.recipe.size);
        let largest = (TUNING.chunk_bytes / (rows * cols + 64)).max(1) as u64;
        // Boards have the streams from 1 on, so stream 0 is free to mix them.
        let (mut random, mut done) = (Random::new(self.seed, 0, 0), 0);
        std::iter::from_fn(move || {
            // Batches start small, in case boards are slow.
            let batch = done..done + largest.min(done + 4).min(count - done);
            done = batch.end;
            let request = |before| Request {
                id: before + 1,
                impossible: random.takes(&mut quota, count - before),
                grid: None,
            };
            (!batch.is_empty()).then(|| batch.map(request).collect())
        })
    }
}

/// One row of the set, and its board if that had to be made ahead.
pub struct Request {
    id: u64,
    impossible: bool,
    grid: Option<Box<Grid>>,
}

impl Request {
    fn make(
        &self,
        generator: &mut dyn Generator,
        seed: u64,
        attempt: u64,
        grid: &mut Grid,
    ) -> Result<(), Error> {
        generator
            .make(&mut Random::new(seed, self.id, attempt), self.impossible, grid)
            .map_err(Error::Options)
    }
}

impl Runner {
    /// Writes a set of boards: all of it, or nothing.
    pub fn generate(&self, job: &Generate) -> Result<Summary, Error> {
        self.run(None, || {
            job.output.check()?;
            let generator = job.generator(&self.pipeline.interrupt)?;
            let quota = job.check(&*generator)?;
            job.exclude.iter().try_for_each(|path| distinct::check_nothing_is_missed(path))?;
            let mut excluded = Inputs { paths: job.exclude.clone(), ..Inputs::default() };
            (excluded.options.states, excluded.options.size) =
                (job.recipe.states, Some(job.recipe.size));
            let sources =
                if job.exclude.is_empty() { Vec::new() } else { excluded.board_sources(self)? };
            let mut sink = Sink::open(job.output.path.as_deref(), &file_ids(&sources), &self.log)?;
            let is_deduplicated = job.unique || !sources.is_empty();
            if is_deduplicated || job.recipe.difficulty.is_some() || quota > 0 {
                sink = sink.spool()?;
            }

            let names =
                ["id", "kind", "board"].into_iter().chain(generator.states().map(|_| "states"));
            let table =
                Table::new(job.output.format_for(false), names.map(String::from).collect(), true);
            let delivery = Delivery::new(&job.output, false);
            delivery.write_header(self, table.header(), &mut sink)?;
            let seen = if sources.is_empty() {
                HashSet::new()
            } else {
                distinct::classes_in(self, &excluded.options, sources)?
            };
            let shared = Arc::new(job.clone());
            let mut deduplicator =
                is_deduplicated.then(|| Deduplicator::new(self, shared.clone(), generator, seen));
            let batches = job.requests(quota).map(move |requests| match &mut deduplicator {
                Some(deduplicator) => deduplicator.fill(requests),
                None => Ok(requests),
            });
            let writer = SetRows { job: shared, table, delivery: delivery.clone() };
            self.pipeline.run(
                batches,
                move |requests, stop| writer.work(requests, stop),
                |rows| {
                    rows.map_or(Ok(()), |rows| delivery.deliver(self, rows?, &mut sink))
                        .map(ControlFlow::Continue)
                },
            )?;
            sink.commit(&self.pipeline.interrupt)
        })
    }
}

struct SetRows {
    job: Arc<Generate>,
    table: Table,
    delivery: Delivery,
}

impl SetRows {
    fn work(
        &self,
        requests: Vec<Request>,
        stop: &Stop,
    ) -> Worked<Vec<Request>, Result<Rows, Error>> {
        let (count, mut requests) = (requests.len(), requests.into_iter());
        let rows = self.write(&mut requests, stop);
        let piece = if rows.is_ok() { count - requests.len() } else { 0 };
        let rest = std::iter::repeat_with(|| requests.by_ref().take(piece).collect::<Vec<_>>());
        (rows, rest.take_while(|piece| !piece.is_empty()).collect())
    }

    /// Writes requests until they run out or prove costly.
    fn write(
        &self,
        requests: &mut impl Iterator<Item = Request>,
        stop: &Stop,
    ) -> Result<Rows, Error> {
        let (mut generator, kind) = (self.job.generator(stop)?, self.job.recipe.kind);
        let (mut rows, mut made) = (self.delivery.begin(), Grid::default());
        let before_board = self.table.snippet(1, |row| {
            row.text(kind.name());
            row.open();
        });
        let after_board = self.table.snippet(3, |row| {
            row.close();
            generator.states().into_iter().for_each(|states| row.number(states.into()));
            row.end();
        });
        for request in requests {
            if request.grid.is_none() {
                request.make(&mut *generator, self.job.seed, 0, &mut made)?;
            }
            self.table.row(&mut rows.bytes).number(request.id);
            before_board.append_to(&mut rows.bytes);
            request.grid.as_deref().unwrap_or(&made).spell(&mut rows.bytes);
            after_board.append_to(&mut rows.bytes);
            rows.tally.of(Some(kind)).count_status(if request.impossible {
                Status::Impossible
            } else {
                Status::Solved
            });
            if generator.work() > UNIT_WORK {
                break;
            }
        }
        self.delivery.pack(&mut rows);
        Ok(rows)
    }
}
