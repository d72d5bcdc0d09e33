//! Explains a dead end by a few choices that were ruled out.
//!
//! If some tiles are stuck even in the relaxed game, then the first of them to go must take a choice
//! that is now ruled out. Each such choice is released in turn, the latest first. If tiles are still
//! stuck, it was not to blame and stays released. Those that are left are the explanation.

use super::budget::{Budget, OutOfSteps};
use super::deal::{Choice, Deal, Pair, Tile};
use super::field::Field;
use super::logic::{Literal, Logic};
use super::relaxed::Relaxed;

pub struct DeadEnds<'a> {
    deal: &'a Deal,
    /// By choice.
    is_released: Vec<bool>,
    /// By tile: another, such that the board clears once both have gone.
    decisive: Vec<Option<Tile>>,
}

impl<'a> DeadEnds<'a> {
    pub fn new(deal: &'a Deal) -> Self {
        Self {
            deal,
            is_released: vec![false; deal.choices],
            decisive: vec![None; deal.spots.len()],
        }
    }

    /// Choices of which every solution has one. No pair that `logic` allows is free on `field`.
    pub fn explain(
        &mut self,
        field: &Field,
        logic: &Logic<'_>,
        budget: &mut Budget<'_>,
    ) -> Result<Vec<Literal>, OutOfSteps> {
        let mut stuck = Relaxed::new(self.deal, field.clone());
        let mut trial = stuck.clone();
        let mut blamed = Vec::new();
        let ruled_out = || {
            logic
                .assumed()
                .iter()
                .rev()
                .filter(|literal| !literal.is_made())
                .map(|literal| literal.choice())
        };
        self.decisive.fill(None);
        for choice in ruled_out() {
            budget.steps += 1;
            self.is_released[choice as usize] = true;
            let pair = logic.pairs[choice as usize];
            let mut pairs = [pair].into_iter().chain(self.deal.name(pair[0]).other_pair(pair));
            let Some(open) = pairs.find(|&pair| stuck.is_open(pair)) else { continue };

            budget.check()?;
            trial.copy_from(&stuck);
            trial.remove(open);
            if self.clears(&mut trial, open, logic, budget) {
                self.is_released[choice as usize] = false;
                self.note_decisive(open, &stuck);
                blamed.push(Literal::made(choice));
            } else {
                std::mem::swap(&mut stuck, &mut trial);
            }
        }
        for choice in ruled_out() {
            self.is_released[choice as usize] = false;
        }
        Ok(blamed)
    }

    /// A wrong "yes" would only make the explanation longer.
    fn clears(
        &self,
        game: &mut Relaxed<'_>,
        removed: Pair,
        logic: &Logic<'_>,
        budget: &mut Budget<'_>,
    ) -> bool {
        let is_allowed =
            |choice: Choice| !logic.is_ruled_out(choice) || self.is_released[choice as usize];
        let is_decisive = |game: &Relaxed<'_>, tile: Tile| {
            self.decisive[usize::from(tile)].is_some_and(|other| !game.has(other))
        };
        budget.steps += 2;
        removed.iter().any(|&tile| is_decisive(game, tile))
            || game.clears(is_allowed, is_decisive, &mut budget.steps)
    }

    fn note_decisive(&mut self, [a, b]: Pair, stuck: &Relaxed<'_>) {
        for [tile, other] in [[a, b], [b, a]] {
            let known = &mut self.decisive[usize::from(tile)];
            // A partner that has gone already says more.
            if stuck.has(tile) && known.is_none_or(|known| stuck.has(known)) {
                *known = Some(other);
            }
        }
    }
}
