//! What a user can ask of `generate`.

use std::path::PathBuf;

use crate::error::Error;
use crate::puzzles::common::generator::Generator;
use crate::puzzles::list::Kind;
use crate::puzzles::recipe::Recipe;
use crate::stop::Stop;
use crate::write::options::Output;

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

    pub(super) fn generator(&self, stop: &Stop) -> Result<Box<dyn Generator + Send>, Error> {
        self.recipe.generator(stop.clone()).map_err(Error::Options)
    }

    /// Refuses an order that is known to be unfillable, and returns the quota of impossible boards.
    pub(super) fn check(&self, generator: &dyn Generator) -> Result<u64, Error> {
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
}
