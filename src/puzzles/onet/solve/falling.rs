//! The search for tiles that fall. A removal can now block a pair, so the order of moves matters,
//! and nothing is learned but which positions are dead.

use hashbrown::HashTable;
use twox_hash::XxHash3_128;

use super::budget::{Budget, OutOfSteps};
use super::deal::{Deal, Pair};
use super::game::Game;
use crate::puzzles::common::{Effort, LOWEST_USUAL_SEARCH};
use crate::puzzles::onet::ruleset::Fall;

/// Past this many bytes, the table of dead positions starts afresh.
const MOST_BYTES: usize = 64 << 20;
/// What one position counts for.
const STEPS_A_POSITION: u64 = 4;
/// A step takes about so many times as long as one without falling.
const SLOWDOWN: u64 = 20;

pub struct FallingSearch<'a> {
    deal: &'a Deal,
    pub game: Game<'a>,
    pub budget: Budget<'a>,
    /// A bit for each tile that has gone.
    position: Vec<u8>,
    dead: DeadPositions,
}

/// The moves that are still to be tried in one position.
#[derive(Default)]
struct UntriedMoves {
    /// The next name to look at, and the last one's pairs, last first.
    name: usize,
    pairs: Vec<Pair>,
}

impl<'a> FallingSearch<'a> {
    pub fn new(deal: &'a Deal, fall: Fall, effort: &'a Effort) -> Self {
        Self {
            deal,
            game: Game::new(deal, Some(fall)),
            budget: Budget::new(effort, LOWEST_USUAL_SEARCH),
            position: vec![0; deal.spots.len().div_ceil(8)],
            dead: DeadPositions::default(),
        }
    }

    /// The first sequence that clears the board, of those that start with `opening`. The game is
    /// then back at its start.
    pub fn first_sequence(
        &mut self,
        opening: Option<Pair>,
    ) -> Result<Option<Vec<Pair>>, OutOfSteps> {
        let mut frames = Vec::new();
        frames.resize_with(self.deal.spots.len() / 2 + 1, UntriedMoves::default);
        if let Some(pair) = opening {
            frames[0] = UntriedMoves { name: self.deal.names.len(), pairs: vec![pair] };
        }
        let mut played = Vec::new();
        while !self.game.is_clear() {
            if let Some(pair) = self.next_move(&mut frames[played.len()]) {
                self.budget.steps += STEPS_A_POSITION;
                self.budget.check()?;
                self.flip(pair);
                self.game.remove(pair);
                played.push(pair);
                frames[played.len()].name =
                    if self.is_locked() { self.deal.names.len() } else { 0 };
            } else if let Some(pair) = played.pop() {
                self.dead.insert(&self.position);
                self.flip(pair);
                self.game.undo();
            } else {
                return Ok(None);
            }
        }
        self.position.fill(0);
        self.game.restart();
        Ok(Some(played))
    }

    /// The search's steps so far, as steps without falling would count.
    pub fn cost(&self) -> u64 {
        SLOWDOWN * self.budget.steps
    }

    fn flip(&mut self, pair: Pair) {
        for tile in pair {
            self.position[usize::from(tile / 8)] ^= 1 << (tile % 8);
        }
    }

    /// The next move that does not lead to a position that is known to be dead.
    fn next_move(&mut self, frame: &mut UntriedMoves) -> Option<Pair> {
        loop {
            while let Some(pair) = frame.pairs.pop() {
                self.flip(pair);
                let is_dead = self.dead.contains(&self.position);
                self.flip(pair);
                if !is_dead {
                    return Some(pair);
                }
            }
            if frame.name == self.deal.names.len() {
                return None;
            }
            self.game.list_free(frame.name, &mut frame.pairs);
            self.budget.steps += (self.game.left_of(frame.name).len() as u64 / 8).pow(2);
            frame.pairs.reverse();
            frame.name += 1;
        }
    }

    /// Whether the last two tiles of two names lie crosswise on the floor. None of the four can move
    /// or be joined, whatever else goes.
    ///
    /// ```text
    /// 1 2
    /// 2 1
    /// ```
    fn is_locked(&self) -> bool {
        let name_of = |tile: u16| usize::from(self.deal.name_of[usize::from(tile)]);
        let spots = self.game.view().1;
        self.game.shafts().array_windows().any(|[left, right]| {
            let (&[a, b, ..], &[c, d, ..]) = (&left.tiles[..], &right.tiles[..]) else {
                return false;
            };
            let touch =
                |one: u16, other: u16| spots[usize::from(one)].touches(spots[usize::from(other)]);
            name_of(a) == name_of(d)
                && name_of(b) == name_of(c)
                && [a, b].iter().all(|&tile| self.game.left_of(name_of(tile)).len() == 2)
                && touch(a, c)
                && touch(b, d)
        })
    }
}

/// Whole positions, end to end, so that no live one is ever taken for dead.
#[derive(Default)]
struct DeadPositions {
    bytes: Vec<u8>,
    starts: HashTable<u32>,
}

impl DeadPositions {
    fn contains(&self, position: &[u8]) -> bool {
        let is_same = |&start: &u32| self.bytes[start as usize..].starts_with(position);
        self.starts.find(hash_of(position), is_same).is_some()
    }

    fn insert(&mut self, position: &[u8]) {
        // An entry of the table takes up to 12 bytes.
        if self.bytes.len() + 12 * self.starts.len() > MOST_BYTES {
            self.bytes.clear();
            self.starts.clear();
        }
        let rehash = |&start: &u32| hash_of(&self.bytes[start as usize..][..position.len()]);
        self.starts.insert_unique(hash_of(position), self.bytes.len() as u32, rehash);
        self.bytes.extend_from_slice(position);
    }
}

fn hash_of(position: &[u8]) -> u64 {
    XxHash3_128::oneshot(position) as u64
}
