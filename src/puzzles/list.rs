//! The list of puzzles. Each type and macro here has one line for each puzzle.
//!
//! A [`Puzzle`] has generic methods for vector code, so it cannot be a trait object. The two macros
//! stand in for one: each is a `match` whose arms all hold the same code.

use std::fmt;

use super::clock::ClockPuzzle;
use super::onet::OnetPuzzle;
use super::shisen::ShisenPuzzle;
use crate::base::Flaw;
use crate::puzzles::common::{Descriptor, Generator, Puzzle, SetRequest};

/// Which puzzle a board belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// Lights Out with 2 to 10 states: find the fewest presses.
    Clock,
    /// Shisen-Sho with one bend: find the alphabetically first removal order.
    Shisen,
    /// Shisen-Sho with two bends and any even number of copies: find the first clearing sequence.
    Onet,
}

static DESCRIPTORS: [Descriptor; Kind::COUNT] =
    [ClockPuzzle::DESCRIPTOR, ShisenPuzzle::DESCRIPTOR, OnetPuzzle::DESCRIPTOR];

/// A puzzle, with its rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ruled {
    Clock(<ClockPuzzle as Puzzle>::Ruleset),
    Shisen(<ShisenPuzzle as Puzzle>::Ruleset),
    Onet(<OnetPuzzle as Puzzle>::Ruleset),
}

/// What each puzzle's check has learned of its latest board.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    pub clock: ClockPuzzle,
    pub shisen: ShisenPuzzle,
    pub onet: OnetPuzzle,
}

#[derive(Default)]
pub struct Solvers {
    pub clock: <ClockPuzzle as Puzzle>::Solver,
    pub shisen: <ShisenPuzzle as Puzzle>::Solver,
    pub onet: <OnetPuzzle as Puzzle>::Solver,
}

/// Runs `$arm` with the rules that a [`Ruled`] holds, and with that puzzle's field of some [`Facts`].
macro_rules! with_ruleset {
    ($ruled:expr, $($facts:ident,)? |$rules:ident $(, $puzzle:ident)?| $arm:expr) => {{
        use $crate::puzzles::list::Ruled;
        match $ruled {
            Ruled::Clock($rules) => { $(let $puzzle = &mut $facts.clock;)? $arm }
            Ruled::Shisen($rules) => { $(let $puzzle = &mut $facts.shisen;)? $arm }
            Ruled::Onet($rules) => { $(let $puzzle = &mut $facts.onet;)? $arm }
        }
    }};
}

/// Runs `$arm` with one kind's field of some [`Facts`], and with its field of some [`Solvers`].
macro_rules! with_puzzle {
    ($kind:expr, $facts:expr, $($solvers:ident,)? |$puzzle:ident $(, $solver:ident)?| $arm:expr) => {{
        use $crate::puzzles::list::Kind;
        match $kind {
            Kind::Clock => { let $puzzle = &$facts.clock; $(let $solver = &mut $solvers.clock;)? $arm }
            Kind::Shisen => { let $puzzle = &$facts.shisen; $(let $solver = &mut $solvers.shisen;)? $arm }
            Kind::Onet => { let $puzzle = &$facts.onet; $(let $solver = &mut $solvers.onet;)? $arm }
        }
    }};
}
pub(super) use {with_puzzle, with_ruleset};

impl Ruled {
    #[inline(always)]
    pub fn plain(kind: Kind) -> Self {
        match kind {
            Kind::Clock => Self::Clock(Default::default()),
            Kind::Shisen => Self::Shisen(Default::default()),
            Kind::Onet => Self::Onet(Default::default()),
        }
    }

    #[inline(always)]
    pub fn kind(self) -> Kind {
        match self {
            Self::Clock(_) => Kind::Clock,
            Self::Shisen(_) => Kind::Shisen,
            Self::Onet(_) => Kind::Onet,
        }
    }

    pub fn generator(self, request: &SetRequest) -> Result<Box<dyn Generator>, Flaw> {
        match self {
            Self::Clock(rules) => ClockPuzzle::generator(request, rules),
            Self::Shisen(rules) => ShisenPuzzle::generator(request, rules),
            Self::Onet(rules) => OnetPuzzle::generator(request, rules),
        }
    }
}

impl Kind {
    /// Every puzzle.
    pub const ALL: &'static [Self] = &[Self::Clock, Self::Shisen, Self::Onet];

    pub(crate) const COUNT: usize = Self::ALL.len();

    /// The name that flags and the `kind` column give it, such as `clock`.
    #[inline(always)]
    pub fn name(self) -> &'static str {
        self.descriptor().name
    }

    #[inline(always)]
    pub(crate) fn descriptor(self) -> &'static Descriptor {
        &DESCRIPTORS[self as usize]
    }

    /// The puzzle of this name, in any letter case and whatever rules follow it.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let name = name.split('+').next()?;
        Self::ALL.iter().copied().find(|kind| kind.name().eq_ignore_ascii_case(name.trim()))
    }

    /// A puzzle whose name is anywhere in `text`. Such a text is meant as one of our kinds, even
    /// if it is misspelt.
    pub(crate) fn mentioned_in(text: &str) -> Option<Self> {
        let is_in_text = |kind: &Self| {
            let name = kind.name().as_bytes();
            text.as_bytes().windows(name.len()).any(|part| part.eq_ignore_ascii_case(name))
        };
        Self::named(text).or_else(|| Self::ALL.iter().copied().find(is_in_text))
    }

    /// The first puzzle that has such a cell.
    #[inline]
    pub(crate) fn of_cell(cell: u8) -> Option<Self> {
        let has_cell =
            |kind: &Self| kind.descriptor().cells.ranges.iter().any(|range| range.contains(&cell));
        Self::ALL.iter().copied().find(has_cell)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
