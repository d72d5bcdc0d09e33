//! Looks for a pairing that clears the board, by playing it and learning from each dead end.
//!
//! What is learned holds for the board itself, so it serves every later question too.
//!
//! A dead end is explained by a few choices that were ruled out. If some tiles are stuck even in the relaxed game, then the first of them to go must take a choice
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
use super::deal::{Choice, Deal, Name, Pair, Tile};
use super::logic::{Literal, Logic};
use super::paths::Occupancy;
use super::relaxed::{Relaxed, Round};
use crate::puzzles::common::{Effort, USUAL_SEARCH};

/// After this many dead ends, the game is begun again with what has been learned.
const DEAD_ENDS_A_START: u32 = 30;
/// Once some pair is free, no more than so many are looked at for a better one.
const MOST_COMPARED: u64 = 2000;

pub struct PairingSearch<'a> {
    deal: &'a Deal,
    pub(super) logic: Logic<'a>,
    dead_ends: DeadEnds<'a>,
    pub budget: Budget<'a>,
    field: Occupancy,
    /// The pairs that are off the field, each with the assumptions that stood when it went.
    played: Vec<(Pair, usize)>,
    /// The tile that was looked at last.
    cursor: Tile,
    /// Few deals need a second start. Those that do are worth more thought before each move.
    is_hard: bool,
    /// Whether the contested choices have been looked at since the last dead end.
    has_chosen: bool,
}

impl<'a> PairingSearch<'a> {
    pub fn new(deal: &'a Deal, effort: &'a Effort) -> Self {
        Self {
            deal,
            logic: Logic::new(deal),
            dead_ends: DeadEnds::new(deal),
            budget: Budget::new(effort, USUAL_SEARCH),
            field: deal.field.clone(),
            played: Vec::new(),
            cursor: 0,
            is_hard: false,
            has_chosen: false,
        }
    }

    /// By tile, its partner in a solution that has the `wanted` choice and all settled ones.
    pub fn find(&mut self, wanted: Option<Choice>) -> Result<Option<Vec<Tile>>, OutOfSteps> {
        let clears = self.clears(wanted)?;
        let pairing = clears.then(|| self.logic.partners.clone());
        self.back_to(0);
        Ok(pairing)
    }

    /// Makes the next search start with these pairs.
    pub fn try_first(&mut self, pairs: &[Pair]) {
        for &[a, b] in pairs {
            self.logic.partners[usize::from(a)] = b;
            self.logic.partners[usize::from(b)] = a;
        }
    }

    /// Whether it is known that no solution has `choice`.
    pub fn is_ruled_out(&self, choice: Choice) -> bool {
        self.logic.is_ruled_out(choice)
    }

    /// Makes a choice of `solution` for good. The next search starts from that solution.
    pub fn settle(&mut self, choice: Choice, solution: &[Tile]) {
        self.logic.settle(Literal::made(choice));
        let followed = self.logic.follow();
        debug_assert!(followed.is_ok(), "a solution has this choice");
        self.logic.partners.copy_from_slice(solution);
    }

    fn clears(&mut self, wanted: Option<Choice>) -> Result<bool, OutOfSteps> {
        let mut dead_ends = 0;
        loop {
            self.budget.steps += std::mem::take(&mut self.logic.steps);
            self.budget.check()?;
            let broken = match (self.logic.follow(), wanted.map(Literal::made)) {
                (Err(broken), _) => broken,
                (Ok(()), _) if dead_ends >= DEAD_ENDS_A_START || self.logic.is_crowded() => {
                    dead_ends = 0;
                    if !self.start_again() {
                        return Ok(false);
                    }
                    continue;
                }
                (Ok(()), Some(wanted)) if self.logic.holds(!wanted) => return Ok(false),
                (Ok(()), Some(wanted)) if !self.logic.holds(wanted) => {
                    self.logic.assume(wanted);
                    continue;
                }
                _ if self.choose_contested() || self.play_on() => continue,
                _ if 2 * self.played.len() == self.deal.spots.len() => return Ok(true),
                _ => self.dead_ends.explain(&self.field, &self.logic, &mut self.budget)?,
            };
            dead_ends += 1;
            if !self.logic.learn(broken) {
                return Ok(false);
            }
            self.back_to(self.logic.level());
        }
    }

    /// Returns `false` if that shows the board to be impossible.
    fn start_again(&mut self) -> bool {
        self.back_to(0);
        if self.logic.is_crowded() {
            self.logic.forget();
        }
        std::mem::replace(&mut self.is_hard, true) || self.rule_out_walled_off()
    }

    /// Tells the logic of the pairs that walls keep apart. Returns `false` if it needs one of them.
    fn rule_out_walled_off(&mut self) -> bool {
        let walls = self.deal.walls();
        for pair in self.deal.names.iter().flat_map(Name::pairs) {
            let [a, b] = self.deal.ends(pair);
            let made = Literal::made(self.deal.choice(pair));
            self.budget.steps += 1;
            match walls.joins(a, b) {
                true => {}
                false if self.logic.holds(made) => return false,
                false => self.logic.settle(!made),
            }
        }
        true
    }

    /// Assumes a choice that recent dead ends turn on, long before its pair is free. The same dead
    /// ends then come up again in few steps, and what is learned is about them alone.
    fn choose_contested(&mut self) -> bool {
        if !self.is_hard || self.has_chosen {
            return false;
        }
        self.budget.steps += self.deal.spots.len() as u64 / 4;
        let contested = self.logic.most_contested();
        self.has_chosen = contested.is_none();
        contested.map(|choice| self.logic.assume(Literal::made(choice))).is_some()
    }

    fn back_to(&mut self, level: usize) {
        self.has_chosen = false;
        self.logic.back_to(level);
        while let Some((pair, _)) = self.played.pop_if(|(_, assumptions)| *assumptions > level) {
            for spot in self.deal.ends(pair) {
                self.field.put(spot);
            }
        }
    }

    /// Removes pairs until one takes a new assumption. Returns `false` if no pair is free.
    fn play_on(&mut self) -> bool {
        while let Some(pair) = self.familiar_pair().or_else(|| self.liveliest_pair()) {
            let made = Literal::made(self.deal.choice(pair));
            let is_new = !self.logic.holds(made);
            if is_new {
                self.logic.assume(made);
            }
            self.field.clear(self.deal.ends(pair));
            self.played.push((pair, self.logic.level()));
            if is_new {
                return true;
            }
        }
        false
    }

    /// A free pair whose tiles went together last time, which keeps what has worked so far.
    fn familiar_pair(&mut self) -> Option<Pair> {
        let partners = &self.logic.partners;
        for tile in (self.cursor..partners.len() as Tile).chain(0..self.cursor) {
            let pair = [tile, partners[usize::from(tile)]];
            if pair[0] >= pair[1] || !self.field.is_taken(self.deal.spot(tile)) {
                continue;
            }
            self.budget.steps += 2;
            if partners[usize::from(pair[1])] == tile && self.is_free(pair) {
                self.cursor = tile;
                return Some(pair);
            }
        }
        None
    }

    /// The free pair that has had most to do with recent dead ends.
    fn liveliest_pair(&mut self) -> Option<Pair> {
        let mut best: Option<(f32, Pair)> = None;
        let mut compared = 0;
        for tile in self.deal.tiles().filter(|&tile| self.field.is_taken(self.deal.spot(tile))) {
            let name = self.deal.name(tile);
            for pair in (tile + 1..name.tiles.end).map(|other| [tile, other]) {
                let activity = self.logic.activity(name.choice(pair));
                if best.is_none_or(|(most, _)| activity > most) && self.is_free(pair) {
                    best = Some((activity, pair));
                }
                compared += 1;
            }
            if best.is_some() && (compared > MOST_COMPARED || !self.logic.has_learned()) {
                break;
            }
        }
        self.budget.steps += compared;
        best.map(|(_, pair)| pair)
    }

    /// A tile that has gone has all its other choices ruled out.
    #[inline]
    fn is_free(&self, pair: Pair) -> bool {
        let [a, b] = self.deal.ends(pair);
        !self.logic.is_ruled_out(self.deal.choice(pair)) && self.field.joins(a, b)
    }
}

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
