//! Turns a solvable clock board into an impossible one that looks the same.
//!
//! A board is solvable exactly if each of its shape's grids of weights sums it to 0. So what a swap
//! does is known from two weights, with no solving.

use crate::puzzles::clock::board::Shape;
use crate::puzzles::common::{Random, WALL, swap_counting};

/// For this many tries, only a single swap that keeps the equal neighbours will do.
const EXACT_TRIES: u32 = 48;
const MOST_TRIES: u32 = 400;
/// Being solvable is as bad as a count of equal neighbours that is this far off.
const SOLVABLE: u32 = 5;

pub struct ClockTwins {
    shape: Shape,
    weights: Vec<Vec<u8>>,
    /// Each grid of weights' sum over the hands.
    sums: Vec<u8>,
    /// The cells to be swapped.
    candidates: Vec<u16>,
}

impl ClockTwins {
    pub fn new(shape: Shape, weights: Vec<Vec<u8>>) -> Self {
        Self { shape, sums: vec![0; weights.len()], weights, candidates: Vec::new() }
    }

    /// `hands` are those of a solvable board, of a shape that has impossible ones. Returns the work.
    pub fn spoil(&mut self, hands: &mut [u8], random: &mut Random) -> u64 {
        self.list_candidates(hands);
        self.candidates.retain(|&cell| hands[usize::from(cell)] != WALL);
        self.sums.fill(0);
        let mut drift = 0i32;
        let mut badness = SOLVABLE;
        let mut tries = 0;
        while badness > 0 && tries < MOST_TRIES && !self.candidates.is_empty() {
            tries += 1;
            let [a, b] =
                [(); 2].map(|()| self.candidates[random.index(self.candidates.len())].into());
            if hands[a] == hands[b] {
                continue;
            }
            let gain = (hands[b] + self.shape.states - hands[a]) % self.shape.states;
            let new_drift = drift + swap_counting(hands, self.shape.cols, a, b);
            let is_allowed = |new: u32| new == 0 || tries > EXACT_TRIES && new <= badness;
            let mut new_badness = new_drift.unsigned_abs();
            if is_allowed(new_badness) && self.sums_after(a, b, gain).all(|sum| sum == 0) {
                new_badness += SOLVABLE;
            }
            if !is_allowed(new_badness) {
                hands.swap(a, b);
                continue;
            }
            drift = new_drift;
            badness = new_badness;
            if badness > 0 {
                self.sums = self.sums_after(a, b, gain).collect();
            }
        }
        if badness > 0 && self.sums.iter().all(|&sum| sum == 0) {
            self.turn_one(hands, random);
        }
        hands.len() as u64 + 20 * u64::from(tries)
    }

    /// On a nearly blank board, only cells beside another hand can be swapped unnoticed.
    fn list_candidates(&mut self, hands: &[u8]) {
        let cols = self.shape.cols;
        self.candidates.clear();
        let blanks = hands.iter().filter(|&&hand| hand == b'0').count();
        if 4 * blanks < 3 * hands.len() {
            return self.candidates.extend(0..hands.len() as u16);
        }
        for (cell, _) in hands.iter().enumerate().filter(|&(_, &hand)| hand != b'0') {
            // A row's end is taken to touch the next row's start, which does no harm.
            let around = [cell.wrapping_sub(cols), cell.wrapping_sub(1), cell + 1, cell + cols];
            let blanks = around.into_iter().filter(|&other| hands.get(other) == Some(&b'0'));
            self.candidates.extend(blanks.chain([cell]).map(|cell| cell as u16));
        }
    }

    /// The sums once the hand at `a` has gained so much, and the one at `b` has lost it.
    fn sums_after(&self, a: usize, b: usize, gain: u8) -> impl Iterator<Item = u8> {
        let states = self.shape.states;
        let sum_after = move |(weights, sum): (&Vec<u8>, &u8)| {
            (sum + gain * (weights[a] + states - weights[b])) % states
        };
        self.weights.iter().zip(&self.sums).map(sum_after)
    }

    /// For a board that no swap makes impossible, such as a blank one.
    fn turn_one(&self, hands: &mut [u8], random: &mut Random) {
        let has_weight = |cell: &usize| self.weights.iter().any(|weights| weights[*cell] != 0);
        let cells: Vec<_> = (0..hands.len()).filter(has_weight).collect();
        let hand = &mut hands[cells[random.index(cells.len())]];
        *hand = b'0' + (*hand - b'0' + 1) % self.shape.states;
    }
}
