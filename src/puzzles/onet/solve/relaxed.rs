//! The relaxed game, in which a tile may go with a partner that has already gone. What it cannot
//! remove, no pairing can.
//!
//! The game is played in rounds that test every allowed pair. Few are open, so all that a test needs is
//! kept ready: how far each tile sees, and what is taken in the lines between two.
//!
//! The latter takes two look-ups. A table has the union of each run of 1, 2, 4, 8 and 16 lines, and
//! two runs of one length cover any stretch.
//!
//! ```text
//! lines     3 4 5 6 7 8
//! first     3 4 5 6
//! second        5 6 7 8
//! ```

use super::deal::{Deal, Name, Pair, Tile};
use super::paths::{Lines, MAX_SIDE, Occupancy, Sight, Spot};
use crate::base::bits;

#[derive(Clone)]
pub struct Relaxed<'a> {
    deal: &'a Deal,
    pub field: Occupancy,
    /// By cell. Only those of tiles, gone or not, are right.
    reaches: Vec<Reach>,
    /// The allowed pairs that may still have a tile.
    links: Vec<Link>,
    tiles_left: usize,
}

/// How far a path can run straight from a cell, as in a [`Sight`].
#[derive(Clone, Copy, Default)]
struct Reach {
    along_row: u64,
    along_col: u64,
}

/// A pair that may go, with its cells and the lines between them.
#[derive(Clone, Copy)]
struct Link {
    pair: Pair,
    cells: [u16; 2],
    rows: Stretch,
    cols: Stretch,
}

/// The memory of a round.
#[derive(Default)]
pub struct Round {
    rows: Stretches,
    cols: Stretches,
    opened: Vec<Pair>,
}

impl<'a> Relaxed<'a> {
    /// No pair is allowed yet.
    pub fn new(deal: &'a Deal, field: Occupancy) -> Self {
        let reaches = vec![Reach::default(); deal.size.0 * deal.size.1];
        let mut game = Self { deal, field, reaches, links: Vec::new(), tiles_left: 0 };
        for &spot in &deal.spots {
            let Sight { along_row, along_col, .. } = game.field.sight(spot);
            *game.reach(spot) = Reach { along_row, along_col };
            game.tiles_left += usize::from(game.field.is_taken(spot));
        }
        game
    }

    /// The game after all that any choice can remove.
    pub fn played_out(deal: &'a Deal, steps: &mut u64) -> Self {
        Self::played_out_after(deal, &[], steps)
    }

    /// [`Relaxed::played_out`], found sooner with the help of some legal moves.
    pub fn played_out_after(deal: &'a Deal, moves: &[Pair], steps: &mut u64) -> Self {
        let mut field = deal.field.clone();
        moves.iter().for_each(|&pair| field.clear(deal.ends(pair)));
        let mut game = Self::new(deal, field);
        deal.names.iter().flat_map(Name::pairs).for_each(|pair| game.allow(pair));
        game.clears(&mut Round::default(), |_, _| false, steps);
        game
    }

    pub fn copy_from(&mut self, other: &Self, steps: &mut u64) {
        *steps += 2 + (other.reaches.len() + other.links.len()) as u64 / 48;
        self.field.clone_from(&other.field);
        self.reaches.clone_from(&other.reaches);
        self.links.clone_from(&other.links);
        self.tiles_left = other.tiles_left;
    }

    #[inline(always)]
    fn cell(&self, spot: Spot) -> usize {
        let (row, col) = spot.point();
        row * self.deal.size.1 + col
    }

    #[inline(always)]
    fn reach(&mut self, spot: Spot) -> &mut Reach {
        let cell = self.cell(spot);
        &mut self.reaches[cell]
    }

    #[inline]
    pub fn has(&self, tile: Tile) -> bool {
        self.field.is_taken(self.deal.spot(tile))
    }

    #[inline(always)]
    fn has_either(&self, [a, b]: Pair) -> bool {
        self.has(a) | self.has(b)
    }

    pub fn tiles(&self) -> impl Iterator<Item = Tile> {
        self.deal.tiles().filter(|&tile| self.has(tile))
    }

    #[inline(always)]
    pub fn allow(&mut self, pair: Pair) {
        if self.has_either(pair) {
            let [a, b] = self.deal.ends(pair);
            self.links.push(Link {
                pair,
                cells: [self.cell(a) as u16, self.cell(b) as u16],
                rows: Stretch::between(a.row, b.row),
                cols: Stretch::between(a.col, b.col),
            });
        }
    }

    /// Whether the pair would remove a tile.
    #[inline(always)]
    pub fn is_open(&self, pair: Pair) -> bool {
        let [a, b] = self.deal.ends(pair);
        self.has_either(pair) && self.field.joins(a, b)
    }

    #[inline]
    pub fn remove(&mut self, pair: Pair) {
        for spot in self.deal.ends(pair) {
            if self.field.is_taken(spot) {
                self.take_off(spot);
            }
        }
    }

    /// The cells that the tile sees, and those that stop its sight, now see as far as it does.
    ///
    /// ```text
    /// # a . x . b #     x's reach    0 0 1 1 1 0 0
    ///                   with ends    0 1 1 1 1 1 0
    /// ```
    #[inline]
    fn take_off(&mut self, spot: Spot) {
        self.field.clear([spot, spot]);
        self.tiles_left -= 1;
        let (rows, cols) = self.deal.size;
        let Reach { along_row, along_col } = *self.reach(spot);
        let with_ends = |reach: u64, side: usize| {
            let on_board = (2 << side) - 2;
            bits((reach << 1 | reach | reach >> 1) & on_board).map(|line| line as u8)
        };
        for col in with_ends(along_row, cols) {
            self.reach(Spot { col, ..spot }).along_row |= along_row;
        }
        for row in with_ends(along_col, rows) {
            self.reach(Spot { row, ..spot }).along_col |= along_col;
        }
    }

    /// Whether a path joins `tile` to another of its name, gone or not.
    pub fn is_free(&self, tile: Tile) -> bool {
        let mut others = self.deal.name(tile).tiles.clone().filter(|&other| other != tile);
        others.any(|other| self.field.joins(self.deal.spot(tile), self.deal.spot(other)))
    }

    /// Removes all that the allowed pairs can, and returns whether that is every tile. It stops
    /// early, and says so too, once the loss of a tile `is_decisive`.
    #[inline(always)]
    pub fn clears(
        &mut self,
        round: &mut Round,
        is_decisive: impl Fn(&Self, Tile) -> bool,
        steps: &mut u64,
    ) -> bool {
        let tiles_before = self.tiles_left;
        while self.tiles_left > 0 {
            *steps += 6 + self.links.len() as u64 / 6;
            self.take_open_pairs(round);
            if round.opened.is_empty() {
                // Dropping links takes as long as a round, so it pays only after many tiles have gone.
                if tiles_before - self.tiles_left > self.tiles_left / 16 {
                    self.drop_spent_links();
                }
                return false;
            }
            for &pair in &round.opened {
                *steps += 2;
                self.remove(pair);
                if is_decisive(self, pair[0]) || is_decisive(self, pair[1]) {
                    return true;
                }
            }
        }
        true
    }

    /// Moves the pairs that are open from the links to the round.
    #[inline(never)]
    fn take_open_pairs(&mut self, Round { rows, cols, opened }: &mut Round) {
        rows.fill(&self.field.by_row, self.deal.size.0);
        cols.fill(&self.field.by_col, self.deal.size.1);
        let reaches = &self.reaches[..];
        let is_open = |link: &Link| {
            let [a, b] = link.cells.map(|cell| &reaches[usize::from(cell)]);
            let free_cols = a.along_row & b.along_row & !rows.taken(link.rows);
            let free_rows = a.along_col & b.along_col & !cols.taken(link.cols);
            free_cols | free_rows != 0
        };
        opened.clear();
        let mut tested = 0;
        while let Some(shut) = self.links[tested..].iter().position(is_open) {
            tested += shut;
            opened.push(self.links.swap_remove(tested).pair);
        }
    }

    fn drop_spent_links(&mut self) {
        let mut links = std::mem::take(&mut self.links);
        links.retain(|link| self.has_either(link.pair));
        self.links = links;
    }
}

const LINES: usize = MAX_SIDE + 2;
const LEVELS: usize = MAX_SIDE.ilog2() as usize;
/// The entry of an empty stretch. It lies past the last level, and stays empty.
const NOTHING: u8 = u8::MAX;

/// Some lines in a row, as their two entries in the table.
#[derive(Clone, Copy)]
pub struct Stretch([u8; 2]);

/// By the logarithm of a run's length, and then by its first line.
pub struct Stretches([u64; 256]);

impl Stretch {
    /// The lines strictly between two of the board's.
    #[inline]
    pub fn between(a: u8, b: u8) -> Self {
        let (first, end) = (a.min(b) + 1, a.max(b));
        match end.saturating_sub(first).checked_ilog2() {
            Some(level) => {
                Self([first, end - (1 << level)].map(|line| level as u8 * LINES as u8 + line))
            }
            None => Self([NOTHING; 2]),
        }
    }
}

impl Default for Stretches {
    fn default() -> Self {
        Self([0; _])
    }
}

impl Stretches {
    /// For a board of `side` lines. No stretch has the first or the last of those.
    #[inline(always)]
    pub fn fill(&mut self, lines: &Lines, side: usize) {
        let levels = &mut self.0.as_chunks_mut::<LINES>().0[..LEVELS];
        levels[0] = lines.0;
        for level in 1..LEVELS {
            let half = 1 << (level - 1);
            let end = (side.min(MAX_SIDE) + 1).saturating_sub(2 * half);
            for first in 2..end {
                levels[level][first] = levels[level - 1][first] | levels[level - 1][first + half];
            }
        }
    }

    #[inline(always)]
    pub fn taken(&self, Stretch([first, second]): Stretch) -> u64 {
        self.0[usize::from(first)] | self.0[usize::from(second)]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::puzzles::common::fingerprint::{CellCodes, FIRST_NAME};
    use crate::puzzles::common::grid::{EMPTY, WALL};
    use crate::puzzles::common::random::Random;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn rounds_leave_the_tiles_that_testing_each_path_does(
            rows in 1..=32usize, cols in 1..=32usize, half_copies in 1..4usize,
            tenths_of_tiles in 1..=10usize, is_inside: bool, seed: u64,
        ) {
            let tiles = rows * cols * tenths_of_tiles / 20 * 2;
            let names = (0..tiles).map(|tile| FIRST_NAME + (tile / (2 * half_copies)) as u16);
            let others = [WALL, EMPTY, EMPTY, EMPTY].map(u16::from).into_iter().cycle();
            let mut codes = Vec::from_iter(names.chain(others).take(rows * cols));
            Random::new(seed, 0, 0).shuffle(&mut codes);
            let deal = Deal::new(&CellCodes { codes, cols }, is_inside);

            let mut plain = deal.field.clone();
            let mut pairs = Vec::from_iter(deal.names.iter().flat_map(Name::pairs).map(|pair| deal.ends(pair)));
            loop {
                let open = Vec::from_iter(pairs.extract_if(.., |&mut [a, b]| plain.joins(a, b)));
                if open.is_empty() {
                    break;
                }
                open.into_iter().for_each(|ends| plain.clear(ends));
            }
            let expected = Vec::from_iter(deal.tiles().filter(|&tile| plain.is_taken(deal.spot(tile))));
            prop_assert_eq!(Vec::from_iter(Relaxed::played_out(&deal, &mut 0).tiles()), expected);
        }
    }
}
