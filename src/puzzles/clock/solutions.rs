//! All the solutions of a board, as one of them plus the quiet grids; and which search suits those.

use std::sync::{Arc, OnceLock};

use fearless_simd::Level;

use super::count::BigCount;
use super::digits::QuietGrid;
use super::few_presses::InformationSets;
use crate::puzzles::common::effort::Effort;
use crate::puzzles::common::solution::USUAL_SEARCH;

/// The transform prices fewer solutions than this sooner than information sets could be found.
const MANY: u64 = 1 << 21;
/// Where the transform can answer too, the sets get this share of its work.
const TRIAL_SHARE: u64 = 8;

/// The search for boards of few presses, made when it is first needed.
#[derive(Default)]
pub struct FewPressesSearch(OnceLock<Arc<InformationSets>>);

/// What is known of one board's solutions.
pub struct Solutions<'a> {
    pub quiet: &'a [QuietGrid],
    pub count: BigCount,
    pub states: u8,
}

impl FewPressesSearch {
    /// The best press grid, if there are many and it has few presses. `presses` is any one, and no grid
    /// has fewer than `at_least`.
    pub fn cheapest(
        &self,
        level: Level,
        solutions: &Solutions<'_>,
        (presses, at_least): (&[u8], impl FnOnce() -> u32),
        effort: &mut Effort,
    ) -> Option<Vec<u8>> {
        if solutions.count.within(MANY).is_some() {
            return None;
        }
        let limit = match solutions.count.within(effort.search.limit()) {
            Some(count) => (count / TRIAL_SHARE).min(USUAL_SEARCH),
            None => effort.search.limit(),
        };
        let sets = self.sets(level, solutions);
        sets.reach(limit).filter(|&reach| at_least() <= reach)?;
        sets.cheapest(level, presses, limit, effort)
    }

    /// The most presses that it proves the fewest at the default limit.
    pub fn reach(&self, solutions: &Solutions<'_>) -> Option<u32> {
        self.sets(Level::new(), solutions).reach(USUAL_SEARCH)
    }

    fn sets(&self, level: Level, solutions: &Solutions<'_>) -> &Arc<InformationSets> {
        self.0.get_or_init(|| {
            Arc::new(InformationSets::new(level, solutions.quiet, solutions.states))
        })
    }

    /// Roughly the memory that it may come to hold.
    pub fn bytes(solutions: &Solutions<'_>) -> usize {
        if solutions.count.within(MANY).is_some() {
            0
        } else {
            InformationSets::bytes_for(solutions.quiet)
        }
    }
}

/// No solution has fewer presses, if each turns at most so many of these `hands`, which are digits.
pub fn least_presses(hands: &[u8], states: u8, most_turned: usize) -> u32 {
    let turns = |&hand: &u8| if hand > b'0' { usize::from(b'0' + states - hand) } else { 0 };
    hands.iter().map(turns).sum::<usize>().div_ceil(most_turned) as u32
}
