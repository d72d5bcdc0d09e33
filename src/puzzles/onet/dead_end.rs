//! Explains a dead end by a few choices that were ruled out.
//!
//! If some tiles are stuck even in the relaxed game, then the first of them to go must take a choice
//! that is now ruled out. Each such choice is released in turn, the latest first. If tiles are still
//! stuck, it was not to blame and stays released. Those that are left are the explanation.
//!
//! ```text
//! released   opens a pair?   then the board clears?   so
//! x          no                                       x stays released
//! y          yes             no                       y too, and fewer tiles are stuck
//! z          yes             yes                      z is to blame, and is ruled out again
//! ```

use super::budget::{Budget, OutOfSteps};
use super::deal::{Choice, Deal, Pair, Tile};
use super::field::Occupancy;
use super::logic::{Literal, Logic};
use super::relaxed::{Relaxed, Round};

pub struct DeadEnds<'a> {
    deal: &'a Deal,
    round: Round,
    /// By tile: another, such that the board clears once both have gone. It ends later trials early.
    decisive: Vec<Option<Tile>>,
}

impl<'a> DeadEnds<'a> {
    pub fn new(deal: &'a Deal) -> Self {
        Self { deal, round: Round::default(), decisive: vec![None; deal.spots.len()] }
    }

    /// Choices of which every solution has one. No pair that `logic` allows is free on `field`.
    pub fn explain(
        &mut self,
        field: &Occupancy,
        logic: &Logic<'_>,
        budget: &mut Budget<'_>,
    ) -> Result<Vec<Literal>, OutOfSteps> {
        let mut stuck = self.game_of(field, logic);
        let mut trial = stuck.clone();
        let mut blamed = Vec::new();
        self.decisive.fill(None);
        budget.steps += (self.deal.choices + self.deal.spots.len()) as u64 / 8;
        for choice in ruled_out(logic) {
            budget.steps += 1;
            let (pair, other) = self.pairs_of(choice, logic);
            let open = Some(pair).filter(|&pair| stuck.is_open(pair));
            let Some(open) = open.or_else(|| other.filter(|&other| stuck.is_open(other))) else {
                self.allow(choice, logic, &mut stuck);
                continue;
            };

            budget.check()?;
            let clears = self.is_known_to_clear(open, &stuck) || {
                trial.copy_from(&stuck, &mut budget.steps);
                trial.remove(open);
                self.allow(choice, logic, &mut trial);
                self.clears(&mut trial, budget)
            };
            if clears {
                self.note_decisive(open, &stuck);
                blamed.push(Literal::made(choice));
            } else {
                // The trial has played on as far as it can, so the next one starts from there.
                std::mem::swap(&mut stuck, &mut trial);
            }
        }
        Ok(blamed)
    }

    /// The relaxed game with the choices that `logic` has not ruled out.
    fn game_of(&self, field: &Occupancy, logic: &Logic<'_>) -> Relaxed<'a> {
        let mut game = Relaxed::new(self.deal, field.clone());
        for choice in (0..self.deal.choices as Choice).filter(|&choice| !logic.is_ruled_out(choice))
        {
            self.allow(choice, logic, &mut game);
        }
        game
    }

    #[inline(always)]
    fn allow(&self, choice: Choice, logic: &Logic<'_>, game: &mut Relaxed<'_>) {
        let (pair, other) = self.pairs_of(choice, logic);
        game.allow(pair);
        if let Some(other) = other {
            game.allow(other);
        }
    }

    /// The pairs of a choice. A name with four tiles has two pairs to each choice.
    #[inline(always)]
    fn pairs_of(&self, choice: Choice, logic: &Logic<'_>) -> (Pair, Option<Pair>) {
        let pair = logic.pairs[choice as usize];
        (pair, self.deal.name(pair[0]).other_pair(pair))
    }

    /// Whether an earlier trial has shown that the board clears once `pair` has gone too.
    /// A wrong "yes" would only make the explanation longer.
    fn is_known_to_clear(&self, pair: Pair, stuck: &Relaxed<'_>) -> bool {
        let mut others = pair.iter().filter_map(|&tile| self.decisive[usize::from(tile)]);
        others.any(|other| pair.contains(&other) || !stuck.has(other))
    }

    fn clears(&mut self, game: &mut Relaxed<'_>, budget: &mut Budget<'_>) -> bool {
        let is_decisive = |game: &Relaxed<'_>, tile: Tile| {
            self.decisive[usize::from(tile)].is_some_and(|other| !game.has(other))
        };
        game.clears(&mut self.round, is_decisive, &mut budget.steps)
    }

    /// Remembers that removing this pair from `stuck` has cleared the board.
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

/// The choices that `logic` has ruled out so far, the latest first.
fn ruled_out(logic: &Logic<'_>) -> impl Iterator<Item = Choice> {
    let latest_first = logic.assumed().iter().rev();
    latest_first.filter(|literal| !literal.is_made()).map(|literal| literal.choice())
}
