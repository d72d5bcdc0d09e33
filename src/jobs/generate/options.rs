//! What a user can ask of `generate`.

use std::collections::HashSet;
use std::path::PathBuf;

use crate::jobs::solve::options::Column;
use crate::puzzles::common::generator::{Edition, Generator, PATIENCE};
use crate::puzzles::common::grid::Grid;
use crate::puzzles::common::random::Random;
use crate::puzzles::list::Kind;
use crate::puzzles::recipe::Recipe;
use crate::report::failure::Failure;
use crate::work::stop::Stop;
use crate::write::options::Output;

const FEW_BOARDS: u64 = 64;

/// The job of making boards. The same job gives the same bytes on any number of threads, on any
/// platform and in every release.
///
/// ```
/// use puzzlekey::{Edition, Generate, Kind, Runner};
///
/// let folder = tempfile::tempdir()?;
/// let mut job = Generate::new(Kind::Clock, 100, 7);
/// job.recipe.edition = Edition::Second;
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
    /// No two boards share a [fingerprint](crate::Board::fingerprint). Edition 1 looks only at
    /// rotation and reflection.
    pub unique: bool,
    /// No board is like one in these files or folders, in the same sense.
    pub exclude: Vec<PathBuf>,
    /// Ids are this text and a number, so that sets can be joined.
    pub id_prefix: Option<String>,
    /// More columns, as a key has them. The boards are the same without them.
    pub with: Vec<Column>,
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
            id_prefix: None,
            with: Vec::new(),
            output: Output::default(),
        }
    }

    /// What would make the set unfit to be published, if anything is known to, and what to do about it.
    ///
    /// ```
    /// let mut job = puzzlekey::Generate::new(puzzlekey::Kind::Shisen, 100, 7);
    /// job.unique = true;
    /// assert!(job.fault().is_some());
    /// job.recipe.edition = puzzlekey::Edition::Second;
    /// assert_eq!(job.fault(), None);
    /// ```
    pub fn fault(&self) -> Option<String> {
        let mut generator = self.generator(&Stop::default()).ok()?;
        self.check(&*generator).ok()?;
        let Some(fault) =
            generator.fault(self.quota() > 0, self.unique || !self.exclude.is_empty())
        else {
            return self.lack_of_variety(&mut *generator);
        };
        Some(match self.recipe.real_edition() {
            Edition::First => format!("in edition 1, {fault}; give --edition 2 for a new set"),
            Edition::Second => format!("{fault}; widen --difficulty to hide the impossible ones"),
        })
    }

    /// A warning, if the usual way of making these boards reaches only a few of them.
    fn lack_of_variety(&self, generator: &mut dyn Generator) -> Option<String> {
        let mut wide = self.generator(&Stop::default()).ok()?;
        if self.unique || !wide.widen() {
            return None;
        }
        let usual = self.classes_in_sample(generator, FEW_BOARDS.min(self.count / 2))?;
        let has_many_more = self.classes_in_sample(&mut *wide, 2 * usual).is_none();
        has_many_more.then(|| format!("this set has only about {usual} different boards; give --unique to reach the others"))
    }

    /// `None` if there are over `most`, or the sample is not quickly made.
    fn classes_in_sample(&self, generator: &mut dyn Generator, most: u64) -> Option<u64> {
        let mut classes = HashSet::new();
        let mut grid = Grid::default();
        for board in 1..=4 * FEW_BOARDS {
            generator.make(&mut Random::new(self.seed, board, 0), false, &mut grid).ok()?;
            classes.insert(self.recipe.class_of(self.recipe.real_variant(), &grid, 0));
            if classes.len() as u64 > most || generator.work() > PATIENCE / 10 {
                return None;
            }
        }
        Some(classes.len() as u64)
    }

    pub(super) fn generator(&self, stop: &Stop) -> Result<Box<dyn Generator + Send>, Failure> {
        self.recipe.generator(self.quota() > 0, stop.clone()).map_err(Failure::Options)
    }

    /// How many boards are impossible.
    pub(super) fn quota(&self) -> u64 {
        ((self.impossible * self.count as f64).round() as u64).min(self.count)
    }

    /// The job with the seed that its streams start from. In edition 1, all orders share those.
    pub(super) fn with_own_seed(&self, generator: &dyn Generator) -> Self {
        let order =
            [generator.numbers(), vec![self.count, self.quota()], self.recipe.later_numbers()]
                .concat();
        let seed = match self.recipe.real_edition() {
            Edition::First => self.seed,
            Edition::Second => {
                Random::seed_of_order(self.seed, &self.recipe.real_variant().name(), &order)
            }
        };
        Self { seed, ..self.clone() }
    }

    /// Refuses an order that is known to be unfillable.
    pub(super) fn check(&self, generator: &dyn Generator) -> Result<(), Failure> {
        if !(0.0..=1.0).contains(&self.impossible) {
            return Err(Failure::Options("--impossible is a fraction, from 0 to 1".into()));
        }
        let quota = self.quota();
        if quota > 0 {
            generator.allows_impossible().map_err(Failure::Options)?;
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
                return Err(Failure::Options(format!(
                    "{wanted} distinct {which} boards were asked for, but at most {most} such boards exist that are not alike"
                )));
            }
        }
        Ok(())
    }
}
