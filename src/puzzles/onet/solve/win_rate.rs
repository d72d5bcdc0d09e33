//! How often play without any thought clears a deal. Users store it, so the draws must never change.

use std::ops::RangeInclusive;

use fearless_simd::Level;

use super::deal::Deal;
use super::free_pairs::{FreePairs, LONGEST_SIDE};
use super::game::Game;
use crate::base::{Stop, dispatch};
use crate::puzzles::common::{CellCodes, Random};
use crate::puzzles::onet::ruleset::Fall;

const GAMES: u32 = 200;
/// How many games are played before a deal can look hopeless for a band.
const FIRST_GAMES: u32 = 6;

/// What each game begins with.
enum Start<'a> {
    /// The free pairs are found anew after each move.
    Plain(Box<Game<'a>>),
    Tracked(Box<FreePairs>),
}

pub struct RandomPlay<'a> {
    deal: &'a Deal,
    start: Start<'a>,
    random: Random,
    /// In rough nanoseconds.
    pub work: u64,
    work_of_move: u64,
}

impl<'a> RandomPlay<'a> {
    /// The names of `cells` are numbered in the answer's order.
    pub fn new(cells: &CellCodes, deal: &'a Deal, fall: Option<Fall>) -> Self {
        let numbers = Vec::from_iter(cells.codes.iter().map(|&code| u64::from(code)));
        let seed = Random::seed_of_request(cells.cols as u64, "onet", &numbers);
        let pairs: usize = deal.names.iter().map(|name| name.tiles.len().pow(2)).sum();
        let work_of_move = (100 + 2 * pairs) as u64;
        let start = match fall {
            None if deal.size.0.max(deal.size.1) <= LONGEST_SIDE => {
                Start::Tracked(FreePairs::new(deal).into())
            }
            _ => Start::Plain(Game::new(deal, fall).into()),
        };
        Self { deal, start, random: Random::new(seed, 0, 0), work: 0, work_of_move }
    }

    /// The work if every game is played to its end.
    pub fn most_work(&self) -> u64 {
        u64::from(GAMES) * self.deal.spots.len() as u64 / 2 * self.work_of_move
    }

    fn wins(&mut self) -> bool {
        let mut moves = 0;
        let mut draw =
            |count: usize| (count > 0).then(|| self.random.index(count)).inspect(|_| moves += 1);
        match &mut self.start {
            Start::Plain(game) => {
                let mut free = Vec::new();
                game.restart();
                while let Some(index) = draw(game.free_pairs(&mut free)) {
                    game.remove(free[index]);
                }
            }
            Start::Tracked(start) => dispatch!(Level::new(), simd => {
                let mut free = FreePairs::clone(start);
                while let Some(pair) = free.pick(&mut draw) {
                    free.remove(simd, self.deal, pair);
                }
            }),
        }
        self.work += (moves as u64 + 1) * self.work_of_move;
        2 * moves == self.deal.spots.len()
    }

    /// The share of the games that are won. It gives up with `None` once that is two standard
    /// deviations of a coin from `band`, which spares most games of most deals.
    pub fn rate_near(&mut self, band: &RangeInclusive<f64>, stop: &Stop) -> Option<f64> {
        let mut wins = 0;
        for games in (1..=GAMES).take_while(|_| !stop.is_set()) {
            wins += u32::from(self.wins());
            let rate = f64::from(wins) / f64::from(games);
            let distance = (band.start() - rate).max(rate - band.end()).max(0.0);
            if games >= FIRST_GAMES && distance * distance * f64::from(games) > 1.0 {
                return None;
            }
        }
        Some(f64::from(wins) / f64::from(GAMES))
    }
}
