//! What is assumed, known and learned of the choices: a small clause-learning solver.
//!
//! The solver knows that a tile has one partner, and nothing of paths. The game tells it of each dead end as
//! a clause, and it works out which assumption to take back.

use super::deal::{Choice, Deal, Pair, Tile};

/// A name with more copies gets no clause that each tile needs a partner. The game finds that out.
const MOST_COPIES_FOR_CLAUSES: usize = 12;
/// Past either limit, the worse half of the learned clauses is forgotten.
const MOST_CLAUSES: usize = 6000;
const MOST_LITERALS: usize = 2 << 20;
const DECAY: f32 = 0.8;
/// A choice is contested if it has had a part in so many of the very latest dead ends.
const CONTESTED: f32 = 1.0;

/// The statement that a choice is made, or that it is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Literal(u32);

impl Literal {
    pub fn made(choice: Choice) -> Self {
        Self(2 * choice)
    }

    pub fn is_made(self) -> bool {
        self.0.is_multiple_of(2)
    }

    pub fn choice(self) -> Choice {
        self.0 / 2
    }

    fn index(self) -> usize {
        self.0 as usize
    }
}

impl std::ops::Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

#[derive(Clone, Copy, Default)]
enum Reason {
    #[default]
    Assumed,
    Clause(u32),
    /// Another choice has taken one of the pair's tiles.
    Rival(Choice),
}

#[derive(Clone, Copy, Default)]
struct ChoiceState {
    /// How many assumptions stood when it got its value.
    level: u32,
    reason: Reason,
    is_seen: bool,
    activity: f32,
}

/// At least one of a clause's literals holds. The first two are watched.
struct Clause {
    literals: Vec<Literal>,
    /// How many levels it spanned when it was learned. Fewer is better.
    span: u32,
}

#[derive(Clone, Copy)]
struct Watch {
    clause: u32,
    /// While this holds, the clause need not be looked at.
    other: Literal,
}

pub struct Logic<'a> {
    deal: &'a Deal,
    /// By choice.
    pub pairs: Vec<Pair>,
    statuses: Vec<ChoiceState>,
    /// By literal.
    holds: Vec<bool>,
    watches: Vec<Vec<Watch>>,
    clauses: Vec<Clause>,
    most_clauses: usize,
    literal_count: usize,
    /// What holds, in order; where each assumption stands in that; and how far its effects are followed.
    trail: Vec<Literal>,
    assumptions: Vec<usize>,
    followed: usize,
    /// By tile: the partner that it had last.
    pub partners: Vec<Tile>,
    bump: f32,
    /// The work that has not yet been charged.
    pub steps: u64,
}

impl<'a> Logic<'a> {
    pub fn new(deal: &'a Deal) -> Self {
        let mut pairs = vec![[0; 2]; deal.choices];
        for name in &deal.names {
            for pair in name.pairs() {
                pairs[name.choice(pair) as usize] = pair;
            }
        }
        let mut logic = Self {
            deal,
            pairs,
            statuses: vec![ChoiceState::default(); deal.choices],
            holds: vec![false; 2 * deal.choices],
            watches: vec![Vec::new(); 2 * deal.choices],
            clauses: Vec::new(),
            most_clauses: MOST_CLAUSES + deal.spots.len(),
            literal_count: 0,
            trail: Vec::new(),
            assumptions: Vec::new(),
            followed: 0,
            partners: deal.tiles().collect(),
            bump: 1.0,
            steps: deal.choices as u64,
        };
        for name in deal.names.iter().filter(|name| name.tiles.len() <= MOST_COPIES_FOR_CLAUSES) {
            let distinct = if name.tiles.len() <= 4 { 1 } else { name.tiles.len() };
            for tile in name.tiles.clone().take(distinct) {
                match Vec::from_iter(name.choices_of(tile).map(Literal::made)) {
                    only if only.len() == 1 => logic.set(only[0], Reason::Assumed),
                    literals => _ = logic.add_clause(Clause { literals, span: 0 }),
                }
            }
        }
        logic
    }

    #[inline]
    pub fn holds(&self, literal: Literal) -> bool {
        self.holds[literal.index()]
    }

    #[inline]
    pub fn is_ruled_out(&self, choice: Choice) -> bool {
        self.holds(!Literal::made(choice))
    }

    /// How much it has had to do with recent dead ends.
    pub fn activity(&self, choice: Choice) -> f32 {
        self.statuses[choice as usize].activity
    }

    pub fn has_learned(&self) -> bool {
        self.bump != 1.0
    }

    /// Of the open choices whose tiles went together last time, the liveliest, if it is contested.
    pub fn most_contested(&self) -> Option<Choice> {
        let partner = |tile: Tile| self.partners[usize::from(tile)];
        let pairs = self.deal.tiles().map(|tile| [tile, partner(tile)]);
        let familiar = pairs.filter(|&[a, b]| a < b && partner(b) == a);
        familiar
            .map(|pair| self.deal.choice(pair))
            .filter(|&choice| self.activity(choice) > CONTESTED * self.bump)
            .filter(|&choice| !self.holds(Literal::made(choice)) && !self.is_ruled_out(choice))
            .max_by(|&a, &b| self.activity(a).total_cmp(&self.activity(b)))
    }

    pub fn level(&self) -> usize {
        self.assumptions.len()
    }

    /// What holds only under the assumptions, in order.
    pub fn assumed(&self) -> &[Literal] {
        &self.trail[self.assumptions.first().copied().unwrap_or(self.trail.len())..]
    }

    pub fn assume(&mut self, literal: Literal) {
        self.assumptions.push(self.trail.len());
        self.set(literal, Reason::Assumed);
    }

    /// Makes `literal` hold for good. No assumption may stand.
    pub fn settle(&mut self, literal: Literal) {
        debug_assert!(self.level() == 0 && !self.holds(!literal));
        if !self.holds(literal) {
            self.set(literal, Reason::Assumed);
        }
    }

    pub fn back_to(&mut self, level: usize) {
        let Some(&length) = self.assumptions.get(level) else { return };
        for literal in self.trail.drain(length..) {
            self.holds[literal.index()] = false;
        }
        self.assumptions.truncate(level);
        self.followed = length;
    }

    #[inline]
    fn set(&mut self, literal: Literal, reason: Reason) {
        self.holds[literal.index()] = true;
        let status = &mut self.statuses[literal.choice() as usize];
        status.level = self.assumptions.len() as u32;
        status.reason = reason;
        self.trail.push(literal);
    }

    fn add_clause(&mut self, clause: Clause) -> u32 {
        let index = self.clauses.len() as u32;
        let [a, b] = [clause.literals[0], clause.literals[1]];
        self.watches[a.index()].push(Watch { clause: index, other: b });
        self.watches[b.index()].push(Watch { clause: index, other: a });
        self.literal_count += clause.literals.len();
        self.clauses.push(clause);
        index
    }

    /// Follows all that has come to hold. The error is a clause of which no literal can hold.
    pub fn follow(&mut self) -> Result<(), Vec<Literal>> {
        while let Some(&literal) = self.trail.get(self.followed) {
            self.followed += 1;
            self.steps += 1;
            if literal.is_made() {
                self.rule_out_rivals(literal.choice())?;
            }
            self.visit_watches(!literal)?;
        }
        Ok(())
    }

    fn rule_out_rivals(&mut self, choice: Choice) -> Result<(), Vec<Literal>> {
        let pair = self.pairs[choice as usize];
        let name = self.deal.name(pair[0]);
        for [a, b] in [pair].into_iter().chain(name.other_pair(pair)) {
            self.partners[usize::from(a)] = b;
            self.partners[usize::from(b)] = a;
        }
        self.steps += name.tiles.len() as u64;
        for tile in pair {
            for rival in name.choices_of(tile).filter(|&rival| rival != choice).map(Literal::made) {
                if self.holds(rival) {
                    return Err(vec![!rival, !Literal::made(choice)]);
                }
                if !self.holds(!rival) {
                    self.set(!rival, Reason::Rival(choice));
                }
            }
        }
        Ok(())
    }

    /// Finds each clause that watches `failed` another literal, or makes its last one hold.
    fn visit_watches(&mut self, failed: Literal) -> Result<(), Vec<Literal>> {
        if self.watches[failed.index()].is_empty() {
            return Ok(());
        }
        let mut watches = std::mem::take(&mut self.watches[failed.index()]);
        let mut outcome = Ok(());
        self.steps += watches.len() as u64 / 2;
        watches.retain_mut(|watch| {
            if self.holds(watch.other) || outcome.is_err() {
                return true;
            }
            let literals = &mut self.clauses[watch.clause as usize].literals;
            if literals[0] == failed {
                literals.swap(0, 1);
            }
            let other = literals[0];
            watch.other = other;
            if self.holds[other.index()] {
                return true;
            }
            self.steps += 1 + literals.len() as u64 / 16;
            if let Some(open) =
                literals[2..].iter().position(|&literal| !self.holds[(!literal).index()])
            {
                literals.swap(1, 2 + open);
                self.watches[literals[1].index()].push(*watch);
                return false;
            }
            if self.holds[(!other).index()] {
                outcome = Err(literals.clone());
            } else {
                self.set(other, Reason::Clause(watch.clause));
            }
            true
        });
        self.watches[failed.index()] = watches;
        outcome
    }

    fn level_of(&self, literal: Literal) -> usize {
        self.statuses[literal.choice() as usize].level as usize
    }

    /// Learns from a clause of which no literal holds, and takes assumptions back until it can.
    /// Returns `false` if none is to blame, so that the clause can never hold.
    pub fn learn(&mut self, broken: Vec<Literal>) -> bool {
        let level = broken.iter().map(|&literal| self.level_of(literal)).max().unwrap_or(0);
        if level == 0 {
            return false;
        }
        self.back_to(level);
        let mut literals = self.trace_to_one_cause(broken);
        literals.sort_by_key(|&literal| std::cmp::Reverse(self.level_of(literal)));
        let span = literals.chunk_by(|&a, &b| self.level_of(a) == self.level_of(b)).count() as u32;
        let first = literals[0];
        self.back_to(literals.get(1).map_or(0, |&second| self.level_of(second)));
        let reason = match literals.len() {
            1 => Reason::Assumed,
            _ => Reason::Clause(self.add_clause(Clause { literals, span })),
        };
        self.set(first, reason);
        self.age();
        true
    }

    /// Replaces literals of the latest level by their reasons, until only one of that level is left.
    fn trace_to_one_cause(&mut self, mut causes: Vec<Literal>) -> Vec<Literal> {
        let mut earlier = Vec::new();
        let mut untraced = 0;
        let mut place = self.trail.len();
        let last = loop {
            self.steps += causes.len() as u64;
            for cause in causes.drain(..) {
                let status = &mut self.statuses[cause.choice() as usize];
                if status.is_seen || status.level == 0 {
                    continue;
                }
                status.is_seen = true;
                status.activity += self.bump;
                if status.level as usize == self.assumptions.len() {
                    untraced += 1;
                } else {
                    earlier.push(cause);
                }
            }
            place -= 1;
            while !self.statuses[self.trail[place].choice() as usize].is_seen {
                place -= 1;
            }
            let latest = self.trail[place];
            self.statuses[latest.choice() as usize].is_seen = false;
            untraced -= 1;
            if untraced == 0 {
                break !latest;
            }
            causes.extend(self.causes_of(latest.choice()));
        };

        let is_known = |cause: Literal| {
            self.statuses[cause.choice() as usize].is_seen || self.level_of(cause) == 0
        };
        let is_implied = |literal: &Literal| {
            let mut causes = self.causes_of(literal.choice()).peekable();
            causes.peek().is_some() && causes.all(is_known)
        };
        let learned =
            earlier.iter().copied().filter(|literal| !is_implied(literal)).chain([last]).collect();
        for literal in earlier {
            self.statuses[literal.choice() as usize].is_seen = false;
        }
        learned
    }

    /// The literals whose failing gave `choice` its value.
    fn causes_of(&self, choice: Choice) -> impl Iterator<Item = Literal> {
        let (literals, rival) = match self.statuses[choice as usize].reason {
            Reason::Assumed => (&[][..], None),
            Reason::Clause(clause) => (&self.clauses[clause as usize].literals[1..], None),
            Reason::Rival(rival) => (&[][..], Some(!Literal::made(rival))),
        };
        literals.iter().copied().chain(rival)
    }

    /// Makes later dead ends count for more than earlier ones.
    fn age(&mut self) {
        const HUGE: f32 = 1e30;
        self.bump /= DECAY;
        if self.bump > HUGE {
            self.bump /= HUGE;
            for status in &mut self.statuses {
                status.activity /= HUGE;
            }
        }
    }

    pub fn is_crowded(&self) -> bool {
        self.clauses.len() > self.most_clauses || self.literal_count > MOST_LITERALS
    }

    /// Keeps the better half of the clauses. No assumption may stand.
    pub fn forget(&mut self) {
        let mut clauses = std::mem::take(&mut self.clauses);
        self.steps += (self.literal_count + self.watches.len()) as u64 / 4;
        clauses.reverse();
        clauses.sort_by_key(|clause| clause.span);
        let given = clauses.partition_point(|clause| clause.span == 0);
        clauses.truncate(given.midpoint(clauses.len()));
        self.watches.fill(Vec::new());
        self.literal_count = 0;
        for clause in clauses.into_iter().rev() {
            self.add_clause(clause);
        }
    }
}

#[cfg(test)]
mod tests {
    impl super::Logic<'_> {
        /// Makes it forget as soon as it has learned more than so many clauses.
        pub fn forget_after(&mut self, learned: usize) {
            self.most_clauses = self.clauses.len() + learned;
        }

        pub fn clause_count(&self) -> usize {
            self.clauses.len()
        }
    }
}
