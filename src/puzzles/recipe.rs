//! What a user orders of a generator.

use std::ops::RangeInclusive;

use super::common::descriptor::Descriptor;
use super::common::generator::{Edition, Generator, Order};
use super::common::grid::Grid;
use super::common::symmetry;
use super::list::Kind;
use crate::stop::Stop;
use crate::words::{Flaw, joined};

/// The boards to generate.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Recipe {
    /// The puzzle.
    pub kind: Kind,
    /// The first by default, because seeds are promised. New sets should use the second.
    pub edition: Edition,
    /// `(rows, columns)`; 8×8 by default.
    pub size: (usize, usize),
    /// The solver's measure of each solvable board must lie in this range.
    pub difficulty: Option<RangeInclusive<u32>>,
    /// Clock only: the states of a hand; 4 by default.
    pub states: Option<u8>,
    /// Shisen only: the pairs on each board; by default as many as fit, up to 26.
    pub pairs: Option<usize>,
    /// Shisen only: the fraction of the cells that are walls; none by default.
    pub walls: Option<f64>,
}

impl Recipe {
    pub(crate) fn new(kind: Kind) -> Self {
        Self {
            kind,
            edition: Edition::First,
            size: (8, 8),
            difficulty: None,
            states: None,
            pairs: None,
            walls: None,
        }
    }

    /// A hash that boards share if a set may have only one of them.
    pub(crate) fn class_of(&self, kind: Kind, grid: &Grid, states: u8) -> u64 {
        match self.edition {
            Edition::First => symmetry::class_of(grid),
            // The low half is not biased by being that of the least hash.
            Edition::Second => kind.descriptor().fingerprint(grid.view(), states) as u64,
        }
    }

    /// The error says why no board fits the recipe.
    pub(crate) fn generator(
        &self,
        has_impossible: bool,
        stop: Stop,
    ) -> Result<Box<dyn Generator + Send>, Flaw> {
        let Self { kind, edition, size, difficulty, states, pairs, walls } = self.clone();
        let flags = [
            ("--states", states.is_some()),
            ("--pairs", pairs.is_some()),
            ("--walls", walls.is_some()),
        ];
        for (flag, is_given) in flags {
            if is_given && !kind.descriptor().recipe_flags.contains(&flag) {
                return Err(foreign_flag(flag));
            }
        }
        kind.descriptor().check_size(size)?;
        kind.generator(
            &Order { edition, has_impossible, size, difficulty, states, pairs, walls },
            stop,
        )
    }
}

/// Says which puzzle `flag` is for.
fn foreign_flag(flag: &str) -> Flaw {
    let mut puzzles = Kind::ALL.iter().map(|kind| kind.descriptor());
    match puzzles.find(|puzzle| puzzle.recipe_flags.contains(&flag)) {
        Some(Descriptor { name, recipe_flags: flags @ [_, _, ..], .. }) => {
            format!("{} are for {name} boards", joined(flags, "and"))
        }
        Some(Descriptor { name, .. }) => format!("{flag} is for {name} boards"),
        None => format!("no puzzle takes {flag}"),
    }
}
