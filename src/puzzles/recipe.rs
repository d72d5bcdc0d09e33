//! What a user orders of a generator.

use std::ops::RangeInclusive;

use super::common::generator::{Edition, Generator, Order};
use super::common::grid::Grid;
use super::common::symmetry;
use super::list::Kind;
use crate::report::words::{Flaw, joined};
use crate::work::stop::Stop;

/// The boards to generate.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Recipe {
    /// The puzzle.
    pub kind: Kind,
    /// The first by default, because seeds are promised. New sets should use the second.
    pub edition: Edition,
    /// `(rows, columns)`; 8×8 by default, and 8×18 for onet.
    pub size: (usize, usize),
    /// The solver's measure of each solvable board must lie in this range.
    pub difficulty: Option<RangeInclusive<u32>>,
    /// Clock only: the states of a hand; 4 by default.
    pub states: Option<u8>,
    /// Shisen only: the pairs on each board; by default as many as fit, up to 26.
    pub pairs: Option<usize>,
    /// Shisen and onet: the fraction of the cells that are walls; none by default.
    pub walls: Option<f64>,
    /// Onet only: the tiles of each name; 4 by default.
    pub copies: Option<usize>,
    /// Onet only: paths must stay on the board.
    pub inside: bool,
}

impl Recipe {
    pub(crate) fn new(kind: Kind) -> Self {
        Self {
            kind,
            edition: Edition::First,
            size: kind.descriptor().usual_size,
            difficulty: None,
            states: None,
            pairs: None,
            walls: None,
            copies: None,
            inside: false,
        }
    }

    /// A puzzle that came later has one generator under the earlier editions too.
    pub(crate) fn real_edition(&self) -> Edition {
        self.edition.max(self.kind.descriptor().earliest_edition)
    }

    /// A hash that boards share if a set may have only one of them.
    pub(crate) fn class_of(&self, kind: Kind, grid: &Grid, states: u8) -> u64 {
        match self.real_edition() {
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
        let edition = self.real_edition();
        let Self { kind, size, difficulty, states, pairs, walls, copies, inside, .. } =
            self.clone();
        let flags = [
            ("--states", states.is_some()),
            ("--pairs", pairs.is_some()),
            ("--walls", walls.is_some()),
            ("--copies", copies.is_some()),
            ("--inside", inside),
        ];
        for (flag, is_given) in flags {
            if is_given && !kind.descriptor().recipe_flags.contains(&flag) {
                return Err(foreign_flag(flag));
            }
        }
        kind.descriptor().check_size(size)?;
        kind.generator(
            &Order {
                edition,
                has_impossible,
                size,
                difficulty,
                states,
                pairs,
                walls,
                copies,
                inside,
            },
            stop,
        )
    }
}

/// Says which puzzle `flag` is for.
fn foreign_flag(flag: &str) -> Flaw {
    let owners = Kind::ALL.iter().filter(|kind| kind.descriptor().recipe_flags.contains(&flag));
    format!(
        "{flag} is for {} boards",
        joined(&Vec::from_iter(owners.map(|kind| kind.name())), "and")
    )
}
