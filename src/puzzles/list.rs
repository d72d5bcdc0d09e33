//! The list of puzzles. To add one, give it a folder and a line at the end of this file.

use std::fmt;

use super::common::descriptor::{Descriptor, Puzzle};
use super::common::generator::{Generator, Order};
use crate::report::words::Flaw;
use crate::work::stop::Stop;

/// Makes the types that have a case or a field for each puzzle.
macro_rules! puzzles {
    ($($(#[$doc:meta])* $variant:ident($field:ident: $puzzle:ty),)+) => {
        /// Which puzzle a board belongs to.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Kind {
            $($(#[$doc])* $variant,)+
        }

        impl Kind {
            /// Every puzzle.
            pub const ALL: &'static [Self] = &[$(Self::$variant),+];
        }

        static DESCRIPTORS: [Descriptor; Kind::COUNT] = [$(<$puzzle>::DESCRIPTOR),+];

        /// A puzzle, with its rules.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Ruled {
            $($variant(<$puzzle as Puzzle>::Ruleset),)+
        }

        impl Ruled {
            #[inline(always)]
            pub fn plain(kind: Kind) -> Self {
                match kind {
                    $(Kind::$variant => Self::$variant(Default::default()),)+
                }
            }

            #[inline(always)]
            pub fn kind(self) -> Kind {
                match self {
                    $(Self::$variant(_) => Kind::$variant,)+
                }
            }

            pub fn generator(self, order: &Order, stop: Stop) -> Result<Box<dyn Generator + Send>, Flaw> {
                match self {
                    $(Self::$variant(rules) => <$puzzle>::generator(order, rules, stop),)+
                }
            }
        }

        /// `match` on a [`Ruled`], with one arm that serves every puzzle. It binds the rules, and
        /// that puzzle's part of some [`Facts`] if they are given.
        macro_rules! with_ruleset {
            ($ruled:expr, |$rules:ident| $arm:expr) => {
                match $ruled {
                    $($crate::puzzles::list::Ruled::$variant($rules) => $arm,)+
                }
            };
            ($ruled:expr, $facts:expr, |$rules:ident, $fact:ident| $arm:expr) => {
                match ($ruled, $facts) {
                    $(($crate::puzzles::list::Ruled::$variant($rules), $crate::puzzles::list::Facts { $field: $fact, .. }) => $arm,)+
                }
            };
        }
        pub(super) use with_ruleset;

        /// What each puzzle's check has learned of its latest board.
        #[derive(Clone, Debug, Default)]
        pub struct Facts {
            $(pub $field: $puzzle,)+
        }

        #[derive(Default)]
        pub struct Solvers {
            $(pub $field: <$puzzle as Puzzle>::Solver,)+
        }

        /// `match` on a kind, with one arm that serves every puzzle. It binds that puzzle's part
        /// of some [`Facts`], and of some [`Solvers`] if they are given.
        macro_rules! with_puzzle {
            ($kind:expr, $facts:expr, |$fact:ident| $arm:expr) => {
                match ($kind, $facts) {
                    $(($crate::puzzles::list::Kind::$variant, $crate::puzzles::list::Facts { $field: $fact, .. }) => $arm,)+
                }
            };
            ($kind:expr, $facts:expr, $solvers:expr, |$fact:ident, $solver:ident| $arm:expr) => {
                match ($kind, $facts, $solvers) {
                    $((
                        $crate::puzzles::list::Kind::$variant,
                        $crate::puzzles::list::Facts { $field: $fact, .. },
                        $crate::puzzles::list::Solvers { $field: $solver, .. },
                    ) => $arm,)+
                }
            };
        }
        pub(super) use with_puzzle;
    };
}

impl Kind {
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

puzzles! {
    /// Lights Out with 2 to 10 states: find the fewest presses.
    Clock(clock: super::clock::puzzle::ClockPuzzle),
    /// Shisen-Sho with one bend: find the alphabetically first removal order.
    Shisen(shisen: super::shisen::puzzle::ShisenPuzzle),
    /// Shisen-Sho with two bends and any even number of copies: find the first clearing sequence.
    Onet(onet: super::onet::puzzle::OnetPuzzle),
}
