//! A puzzle with its rules, as a `kind` spells it.

use std::borrow::Cow;
use std::fmt;

use super::list::{Kind, Ruled, with_ruleset};
use crate::base::{Flaw, excerpt, joined};
use crate::puzzles::common::{GridView, Ruleset, Search};

/// A puzzle with its rules, such as `clock+wrap` or `onet+inside+fall`. It parses from that text,
/// and prints as keys spell it.
///
/// ```
/// use puzzlekey::{Board, Kind, ReadOptions, Variant};
///
/// let torus: Variant = "clock+wrap".parse()?;
/// assert_eq!(torus.kind(), Kind::Clock);
///
/// let mut options = ReadOptions::default();
/// options.puzzle = Some(torus);
/// options.states = Some(2);
/// assert_eq!(Board::parse_with("111/111/111", &options)?.solve().answer(), "3");
/// # Ok::<(), puzzlekey::BoardError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Variant(pub(super) Ruled);

impl Variant {
    /// The puzzle, without its rules.
    #[inline(always)]
    pub fn kind(self) -> Kind {
        self.0.kind()
    }

    #[inline(always)]
    pub(crate) fn is_plain(self) -> bool {
        self == self.kind().into()
    }

    pub(crate) fn parse(text: &str) -> Result<Self, Flaw> {
        let Some(kind) = Kind::named(text) else {
            let ours = joined(&Vec::from_iter(Kind::ALL.iter().map(|kind| kind.name())), "or");
            return Err(format!(
                "the kind {} is not {ours}, with a + before each rule",
                excerpt(text.as_bytes())
            ));
        };
        let mut variant = Self::from(kind);
        for rule in text.split('+').skip(1) {
            variant
                .add(&rule.to_ascii_lowercase())
                .map_err(|cause| format!("in the kind {}, {cause}", excerpt(text.as_bytes())))?;
        }
        Ok(variant)
    }

    fn add(&mut self, rule: &str) -> Result<(), Flaw> {
        let (rule, value) =
            rule.split_once('=').map_or((rule, None), |(rule, value)| (rule, Some(value.trim())));
        with_ruleset!(&mut self.0, |rules| rules.add(rule.trim(), value))
    }

    /// With the rule `inside` if `--inside` is given.
    pub(crate) fn under_inside_flag(mut self, is_given: bool) -> Self {
        if is_given {
            // The flag does not concern a puzzle that has no such rule.
            let _ = self.add("inside");
        }
        self
    }

    /// The limit that `search` sets for a board of this kind.
    #[inline(always)]
    pub(crate) fn limit_under(self, search: Search) -> u64 {
        search.max_search.unwrap_or_else(|| with_ruleset!(self.0, |rules| rules.usual_search()))
    }

    /// Whether `*` is a missing cell, in a puzzle that else has no such cell.
    pub(crate) fn has_holes(self) -> bool {
        with_ruleset!(self.0, |rules| rules.has_holes())
    }

    #[inline(always)]
    pub(crate) fn name(self) -> Cow<'static, str> {
        if self.is_plain() { self.kind().name().into() } else { self.to_string().into() }
    }

    /// `states` is 0 for a puzzle without any.
    pub(crate) fn fingerprint(self, grid: GridView<'_>, states: u8) -> u128 {
        let symmetries = with_ruleset!(self.0, |rules| rules.symmetries((grid.rows(), grid.cols)));
        (self.kind().descriptor().cell_codes)(grid).fingerprint(&self.name(), states, symmetries)
    }
}

impl From<Kind> for Variant {
    #[inline(always)]
    fn from(kind: Kind) -> Self {
        Self(Ruled::plain(kind))
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.kind().name())?;
        with_ruleset!(self.0, |rules| fmt::Display::fmt(&rules, f))
    }
}

impl fmt::Debug for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Variant({self})")
    }
}
