//! What a user can ask of `generate`.

use std::path::PathBuf;
use std::sync::Arc;

use crate::base::{Failure, Stop};
use crate::jobs::solve::columns::Column;
use crate::puzzles::{Generator, Random, Recipe, Variant};
use crate::write::Output;

/// The job of making boards. The same job gives the same bytes on any number of threads, and on
/// any platform.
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
    /// No two boards share a [fingerprint](crate::Board::fingerprint).
    pub unique: bool,
    /// The solvable boards rise evenly through the recipe's difficulties, or fall through its win
    /// rates in five equal bands.
    pub ramp: bool,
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
    /// `count` solvable boards of the usual size, written to standard output. `puzzle` is a
    /// [`Kind`](crate::Kind), or a [`Variant`] with rules.
    pub fn new(puzzle: impl Into<Variant>, count: u64, seed: u64) -> Self {
        Self {
            recipe: Recipe::new(puzzle.into()),
            count,
            seed,
            impossible: 0.0,
            unique: false,
            ramp: false,
            exclude: Vec::new(),
            id_prefix: None,
            with: Vec::new(),
            output: Output::default(),
        }
    }

    pub(super) fn generator(&self, stop: &Stop) -> Result<Box<dyn Generator>, Failure> {
        self.recipe.generator(self.quota() > 0, stop.clone()).map_err(Failure::Options)
    }

    /// The job as it is for each step of a ramp. A set without one has a single step. A step that is
    /// known to be unfillable is refused.
    pub(super) fn steps(&self, stop: &Stop) -> Result<Vec<Arc<Self>>, Failure> {
        if !self.ramp {
            return Ok(vec![self.clone().into()]);
        }
        let step = |recipe| {
            let step = Self { recipe, ..self.clone() };
            step.check(&*step.generator(stop)?).map(|()| step.into())
        };
        self.recipe.ramp().map_err(Failure::Options)?.into_iter().map(step).collect()
    }

    /// How many boards are impossible.
    pub(super) fn quota(&self) -> u64 {
        ((self.impossible * self.count as f64).round() as u64).min(self.count)
    }

    /// The job with the seed that its streams start from. Different requests get unrelated seeds.
    pub(super) fn with_own_seed(&self, generator: &dyn Generator) -> Self {
        let mut request =
            [generator.numbers(), vec![self.count, self.quota()], self.recipe.later_numbers()]
                .concat();
        request.extend(self.ramp.then_some(1));
        let seed = Random::seed_of_request(self.seed, &self.recipe.variant.name(), &request);
        Self { seed, ..self.clone() }
    }

    /// Refuses a request that is known to be unfillable.
    pub(super) fn check(&self, generator: &dyn Generator) -> Result<(), Failure> {
        if !(0.0..=1.0).contains(&self.impossible) {
            return Err(Failure::Options("--impossible is a fraction, from 0 to 1".into()));
        }
        if self.quota() > 0 {
            generator.allows_impossible().map_err(Failure::Options)?;
        }
        Ok(())
    }
}
