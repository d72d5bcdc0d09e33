//! What a user asks of a generator.

use std::ops::RangeInclusive;

use super::board::Board;
use super::list::Kind;
use super::variant::Variant;
use crate::base::{Flaw, Stop, joined};
use crate::puzzles::common::{EMPTY, Generator, SetRequest, WALL};

/// A ramp falls through a range of win rates in this many equal bands.
const RAMP_BANDS: u8 = 5;

/// The boards to generate.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Recipe {
    /// The puzzle, with its rules.
    pub variant: Variant,
    /// `(rows, columns)`; 8×8 by default, and 8×18 for onet.
    pub size: (usize, usize),
    /// The solver's measure of each solvable board must lie in this range.
    pub difficulty: Option<RangeInclusive<u32>>,
    /// Clock only: the states of a hand; 4 by default.
    pub states: Option<u8>,
    /// Shisen only: the pairs on each board; by default as many as fit, up to 26.
    pub pairs: Option<usize>,
    /// The fraction of the cells that are walls, or a clock's holes; none by default.
    pub walls: Option<f64>,
    /// Onet only: the tiles of each name; 4 by default.
    pub copies: Option<usize>,
    /// In place of the size, the walls and the tiles: this board's shape, walls, holes and empty cells,
    /// and its very tiles, dealt anew. With `copies`, the tiles are new ones.
    pub like: Option<Board>,
    /// Onet only: the [win rate](crate::Solver::win_rate) of each solvable board must lie in this range.
    pub win_rate: Option<RangeInclusive<f64>>,
}

impl Recipe {
    pub(crate) fn new(variant: Variant) -> Self {
        Self {
            variant,
            size: variant.kind().descriptor().usual_size,
            difficulty: None,
            states: None,
            pairs: None,
            walls: None,
            copies: None,
            like: None,
            win_rate: None,
        }
    }

    /// Whether its solvable boards take a search, which can run out.
    pub(crate) fn may_fail(&self) -> bool {
        self.difficulty.is_some()
            || self.win_rate.is_some()
            || self.like.is_some()
            || !self.variant.is_plain()
    }

    /// The recipe of each step of a ramp, from the easiest to the hardest.
    pub(crate) fn ramp(&self) -> Result<Vec<Self>, Flaw> {
        // This refuses a range that is empty, or that no board reaches.
        self.generator(false, Stop::default())?;
        match (self.difficulty.clone(), self.win_rate.clone().map(RangeInclusive::into_inner)) {
            (Some(range), None) if *range.end() < u32::MAX => {
                let step = |value| Self { difficulty: Some(value..=value), ..self.clone() };
                step(*range.end()).generator(false, Stop::default())?;
                Ok(range.map(step).collect())
            }
            (None, Some((low, high))) => {
                let edge = |band: u8| {
                    (low + (high - low) * f64::from(band) / f64::from(RAMP_BANDS)).min(high)
                };
                let step =
                    |band| Self { win_rate: Some(edge(band)..=edge(band + 1)), ..self.clone() };
                Ok((0..RAMP_BANDS).rev().map(step).collect())
            }
            _ => {
                Err("--ramp goes through one range; give --difficulty MIN..MAX, or else --win-rate"
                    .into())
            }
        }
    }

    pub(crate) fn real_size(&self) -> (usize, usize) {
        self.like.as_ref().map_or(self.size, |board| board.grid().size())
    }

    /// What the boards are like, as numbers for the seed. The places of the tiles, and hands, do not count.
    pub(crate) fn later_numbers(&self) -> Vec<u64> {
        let cells = self.like.iter().flat_map(Board::cells);
        let layout = cells.map(|&cell| if matches!(cell, EMPTY | WALL) { cell.into() } else { 0 });
        layout
            .chain(
                self.win_rate
                    .iter()
                    .flat_map(|band| [band.start().to_bits(), band.end().to_bits()]),
            )
            .collect()
    }

    /// The error says why no board fits the recipe.
    pub(crate) fn generator(
        &self,
        has_impossible: bool,
        stop: Stop,
    ) -> Result<Box<dyn Generator>, Flaw> {
        let Self { variant, difficulty, states, pairs, walls, copies, like, win_rate, .. } =
            self.clone();
        let kind = variant.kind();
        let flags = [
            ("--states", states.is_some()),
            ("--pairs", pairs.is_some()),
            ("--walls", walls.is_some() && !variant.has_holes()),
            ("--copies", copies.is_some()),
            ("--win-rate", win_rate.is_some()),
        ];
        for (flag, is_given) in flags {
            if is_given && !kind.descriptor().recipe_flags.contains(&flag) {
                return Err(foreign_flag(flag));
            }
        }
        if let Some(board) = &like {
            if pairs.is_some() || walls.is_some() {
                return Err(
                    "--like gives the walls and the tiles; leave out --walls and --pairs".into()
                );
            }
            if board.kind() != kind || board.variant().has_holes() && !variant.has_holes() {
                return Err(format!(
                    "--like is a {} board, but the set is of {variant}",
                    board.variant()
                ));
            }
        }
        let size = self.real_size();
        kind.descriptor().check_size(size)?;
        let like = like.map(|board| board.grid().clone());
        variant.0.generator(&SetRequest {
            has_impossible,
            size,
            difficulty,
            states,
            pairs,
            walls,
            copies,
            like,
            win_rate,
            stop,
        })
    }
}

/// Says which puzzle `flag` is for.
fn foreign_flag(flag: &str) -> Flaw {
    let owner = |kind: &Kind| match kind.descriptor() {
        descriptor if descriptor.recipe_flags.contains(&flag) => Some(descriptor.name),
        descriptor => descriptor.cells.kind_with_holes.filter(|_| flag == "--walls"),
    };
    let owners = Vec::from_iter(Kind::ALL.iter().filter_map(owner));
    format!("{flag} is for {} boards", joined(&owners, "and"))
}
