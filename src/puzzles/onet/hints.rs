//! The first moves after which a board can still be cleared.

use super::board::Coded;
use super::budget::{NANOSECONDS_A_STEP, OutOfSteps};
use super::deal::{Deal, Pair};
use super::falling::FallingSearch;
use super::game::Game;
use super::path::best_move;
use super::ruleset::OnetRules;
use super::search::PairingSearch;
use crate::puzzles::common::effort::Effort;
use crate::puzzles::common::grid::Grid;
use crate::puzzles::common::solution::Move;

/// One search answers for every pair, so that what it learns of one serves the next.
pub fn hints(grid: &Grid, rules: OnetRules, effort: &mut Effort) -> Option<Vec<Move>> {
    let deal = Deal::new(&Coded::of(grid.view()).cells, rules.is_inside);
    let mut free = Vec::new();
    Game::new(&deal, rules.fall).free_pairs(&mut free);
    let (are_good, steps): (Result<Vec<_>, _>, _) = match rules.fall {
        Some(fall) => {
            let mut search = FallingSearch::new(&deal, fall, effort);
            let is_good = |&pair: &Pair| Ok(search.first_sequence(Some(pair))?.is_some());
            (free.iter().map(is_good).collect(), search.cost())
        }
        None => {
            let mut search = PairingSearch::new(&deal, effort);
            (are_in_some_pairing(&deal, &free, &mut search), search.budget.steps)
        }
    };
    effort.charge(NANOSECONDS_A_STEP.saturating_mul(steps));
    let good = free.into_iter().zip(are_good.ok()?).filter(|&(_, is_good)| is_good);
    good.map(|(pair, _)| best_move(&deal.field, deal.ends(pair))).collect()
}

/// Each pairing that is found answers for all of its pairs.
fn are_in_some_pairing(
    deal: &Deal,
    pairs: &[Pair],
    search: &mut PairingSearch<'_>,
) -> Result<Vec<bool>, OutOfSteps> {
    let mut are_good = vec![false; pairs.len()];
    for (index, &pair) in pairs.iter().enumerate() {
        if !are_good[index]
            && let Some(partners) = search.find(Some(deal.choice(pair)))?
        {
            for (is_good, &[a, b]) in are_good.iter_mut().zip(pairs) {
                *is_good |= partners[usize::from(a)] == b;
            }
        }
    }
    Ok(are_good)
}
