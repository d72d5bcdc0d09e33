//! Deals onet boards: by shuffling where that is often solvable, and else by playing unnamed tiles.
//!
//! What is dealt depends only on facts about boards, and never on how the solver finds them. So a
//! better solver leaves every seed as it is. The exception is which deals of falling tiles are passed
//! over, so the steps of that search are fixed too.

use std::ops::RangeInclusive;

use super::deal::Deal;
use super::falling::FallingSearch;
use super::field::Spot;
use super::ruleset::OnetRules;
use super::search::PairingSearch;
use super::solve::{first_sequence, rounds_of};
use super::twin::spoil;
use crate::puzzles::common::effort::Effort;
use crate::puzzles::common::fingerprint::{Essence, FIRST_NAME};
use crate::puzzles::common::generator::{
    Generator, Order, PATIENCE, found_none, numbers_of, out_of_patience,
};
use crate::puzzles::common::grid::Grid;
use crate::puzzles::common::names::{EMPTY, WALL};
use crate::puzzles::common::random::Random;
use crate::puzzles::common::solution::{Detail, Search};
use crate::report::words::{Flaw, counted};
use crate::work::stop::Stop;

const USUAL_COPIES: usize = 4;
/// With more names, few shuffles are solvable. With fewer, so many are tried.
const MOST_SHUFFLED_NAMES: usize = 50;
const SHUFFLES: u64 = 24;
/// Tiles that fall can only be shuffled. A deal that takes more search than this is passed over.
const FALLING_SHUFFLES: u64 = 400;
const FALLING_SEARCH: u64 = 1 << 18;
/// Neighbours are always free, and would make up much of a played deal. One in so many is taken.
const TOUCHING_ODDS: u64 = 8;
/// Up to so many tiles, each step toward a twin is checked by the solver.
const MOST_CHECKED_TILES: usize = 160;
/// Up to so many, some boards have no twin. They are then left out of the solvable ones too.
const MOST_TWINLESS_TILES: usize = 64;
/// What solving counts for, by tile.
const SOLVING_WORK: u64 = 2000;
/// However costly they are, so many deals are tried for a band.
const FEWEST_TRIES: u64 = 2000;

pub struct OnetGenerator {
    size: (usize, usize),
    names: usize,
    copies: usize,
    walls: usize,
    rules: OnetRules,
    has_impossible: bool,
    band: Option<RangeInclusive<usize>>,
    /// The order in words.
    boards: String,
    effort: Effort,
    original: Grid,
    work: u64,
}

impl OnetGenerator {
    pub fn new(order: &Order, rules: OnetRules, stop: Stop) -> Result<Self, Flaw> {
        if rules.fall.is_some() && order.difficulty.is_some() {
            return Err("tiles that fall have no difficulty; leave --difficulty out".into());
        }
        let (rows, cols) = order.size;
        let walls = order.wall_count()?;
        let copies = order.copies.unwrap_or(USUAL_COPIES);
        if copies == 0 || copies % 2 == 1 {
            return Err(format!(
                "--copies is {copies}, but tiles go in pairs; give 2, 4, 6 or so on"
            ));
        }
        let room = rows * cols - walls;
        if copies > room {
            return Err(format!(
                "{copies} copies of a tile need as many cells, but only {room} are free"
            ));
        }
        let boards = format!(
            "{rows}x{cols} onet board with {copies} copies and {}",
            counted(walls, "wall", "walls")
        );
        let names = room / copies;
        let search = match rules.fall {
            Some(_) => Search { max_search: FALLING_SEARCH, ..Search::default() },
            None => Search::default(),
        };
        Ok(Self {
            size: order.size,
            names,
            copies,
            walls,
            rules: OnetRules { is_inside: rules.is_inside || order.inside, ..rules },
            has_impossible: order.has_impossible,
            band: order.band(1..=names * copies / 2, &boards)?,
            boards,
            effort: Effort::new(search, Detail::default(), stop),
            original: Grid::default(),
            work: 0,
        })
    }

    fn tiles(&self) -> usize {
        self.names * self.copies
    }

    /// The cells that no whole name can fill stay empty.
    fn shuffle(&self, random: &mut Random) -> Essence {
        let names = (FIRST_NAME..).take(self.names);
        let mut codes: Vec<_> =
            names.flat_map(|name| std::iter::repeat_n(name, self.copies)).collect();
        codes.resize(self.tiles() + self.walls, WALL.into());
        codes.resize(self.size.0 * self.size.1, EMPTY.into());
        random.shuffle(&mut codes);
        Essence { codes, cols: self.size.1 }
    }

    /// Takes any two solid cells that a path joins, again and again, and names them. Those that are
    /// left become the walls.
    fn play_unnamed(&mut self, random: &mut Random) -> Essence {
        let mut cells = self.shuffle(random);
        let mut field = Deal::new(&cells, self.rules.is_inside).field;
        let mut solid: Vec<_> =
            (0..cells.codes.len()).filter(|&cell| cells.codes[cell] != u16::from(EMPTY)).collect();
        let names = (FIRST_NAME..).take(self.names);
        let mut pairs: Vec<_> =
            names.flat_map(|name| std::iter::repeat_n(name, self.copies / 2)).collect();
        random.shuffle(&mut pairs);
        while let Some(&name) = pairs.last() {
            self.work += 30;
            let picks = [(); 2].map(|()| random.index(solid.len()));
            let [a, b] = picks.map(|pick| Spot::of(solid[pick], cells.cols));
            let is_wanted =
                picks[0] < picks[1] && (!a.touches(b) || random.below(TOUCHING_ODDS) == 0);
            if is_wanted && field.joins(a, b) {
                field.clear([a, b]);
                cells.codes[solid.swap_remove(picks[1])] = name;
                cells.codes[solid.swap_remove(picks[0])] = name;
                pairs.pop();
            }
        }
        for cell in solid {
            cells.codes[cell] = WALL.into();
        }
        cells
    }

    /// `None` if the solver gives up. Such a deal is passed over, as no key could be made of it.
    fn is_solvable(&self, cells: &Essence) -> Option<bool> {
        let deal = Deal::new(cells, self.rules.is_inside);
        if let Some(fall) = self.rules.fall {
            let found = FallingSearch::new(&deal, fall, &self.effort).first_sequence(None);
            return found.ok().map(|pairs| pairs.is_some());
        }
        let found = PairingSearch::new(&deal, &self.effort).find(None);
        found.ok().map(|pairing| pairing.is_some())
    }

    fn is_in_band(&self, cells: &Essence, band: &RangeInclusive<usize>) -> bool {
        let deal = Deal::new(cells, self.rules.is_inside);
        let found = first_sequence(&deal, &mut PairingSearch::new(&deal, &self.effort));
        found.ok().flatten().is_some_and(|pairs| band.contains(&(rounds_of(&deal, pairs) as usize)))
    }

    fn deal_solvable(&mut self, random: &mut Random) -> Result<Essence, Flaw> {
        if let Some(band) = self.band.clone() {
            return self.deal_in_band(&band, random);
        }
        let stop = self.effort.stop.clone();
        let shuffles = match self.rules.fall {
            Some(_) => FALLING_SHUFFLES,
            None if self.names <= MOST_SHUFFLED_NAMES => SHUFFLES,
            None => 0,
        };
        for _ in (0..shuffles).take_while(|_| !stop.is_set()) {
            let cells = self.shuffle(random);
            self.work += SOLVING_WORK * self.tiles() as u64;
            if self.is_solvable(&cells) == Some(true) {
                return Ok(cells);
            }
        }
        if self.rules.fall.is_some() {
            return Err(found_none("solvable", &self.boards, shuffles)
                + ", so try more --copies or fewer --walls");
        }
        Ok(self.play_unnamed(random))
    }

    /// Shuffled and played deals have their difficulties in different ranges, so both are tried.
    fn deal_in_band(
        &mut self,
        band: &RangeInclusive<usize>,
        random: &mut Random,
    ) -> Result<Essence, Flaw> {
        let limit = self.work + PATIENCE;
        let mut tries = 0;
        while (self.work < limit || tries < FEWEST_TRIES) && !self.effort.stop.is_set() {
            tries += 1;
            let cells =
                if tries % 4 == 0 { self.play_unnamed(random) } else { self.shuffle(random) };
            self.work += 5000 + SOLVING_WORK * self.tiles() as u64;
            if self.is_in_band(&cells, band) {
                return Ok(cells);
            }
        }
        Err(out_of_patience(band, &self.boards, tries))
    }

    /// Makes `original`, and returns its impossible twin.
    fn deal_twin(&mut self, random: &mut Random) -> Result<Essence, Flaw> {
        let limit = self.work + PATIENCE;
        let mut tries = 0;
        while (self.work < limit || tries < 3) && !self.effort.stop.is_set() {
            tries += 1;
            let mut cells = self.deal_solvable(random)?;
            self.original = grid_of(&cells);
            let is_checked = self.tiles() <= MOST_CHECKED_TILES;
            let is_impossible =
                |cells: &Essence| is_checked && self.is_solvable(cells) == Some(false);
            let mut work = 5000;
            let is_spoilt =
                spoil(&mut cells, self.rules.is_inside, random, &mut work, is_impossible);
            self.work += work * if is_checked { 4 } else { 1 };
            // A closed neck proves nothing of tiles that fall.
            if is_spoilt && (self.rules.fall.is_none() || self.is_solvable(&cells) == Some(false)) {
                return Ok(cells);
            }
        }
        let cause = found_none("impossible", &self.boards, tries);
        Err(format!(
            "{cause} that looks like a solvable one, so try --size 6x6 or more, fewer --copies, or --inside"
        ))
    }
}

/// Names are the numbers from 1.
fn grid_of(cells: &Essence) -> Grid {
    let word = |&code: &u16| match code.checked_sub(FIRST_NAME) {
        Some(name) => (name + 1).to_string(),
        None => char::from(code as u8).into(),
    };
    let words: Vec<String> = cells.codes.iter().map(word).collect();
    Grid::of_words(cells.cols, words.iter().map(String::as_str))
}

impl Generator for OnetGenerator {
    fn make(&mut self, random: &mut Random, impossible: bool, grid: &mut Grid) -> Result<(), Flaw> {
        *grid = if impossible {
            grid_of(&self.deal_twin(random)?)
        } else if self.has_impossible && self.tiles() <= MOST_TWINLESS_TILES {
            self.deal_twin(random)?;
            self.original.clone()
        } else {
            grid_of(&self.deal_solvable(random)?)
        };
        Ok(())
    }

    fn original(&self) -> Option<&Grid> {
        Some(&self.original)
    }

    fn states(&self) -> Option<u8> {
        None
    }

    fn numbers(&self) -> Vec<u64> {
        numbers_of(
            self.size,
            self.band.as_ref(),
            &[self.copies, self.walls, self.rules.is_inside.into()],
        )
    }

    fn allows_impossible(&self) -> Result<(), Flaw> {
        if self.names > 1 {
            return Ok(());
        }
        Err(format!(
            "a {} has one name, so none can be made impossible; try a larger --size or fewer --copies",
            self.boards
        ))
    }

    /// The orders of the cells, over those that only swap like cells or names.
    fn most_distinct(&self, _impossible: bool) -> f64 {
        let cells = self.size.0 * self.size.1;
        if cells > 100 {
            return f64::INFINITY;
        }
        let orders = |things: usize| (1..=things).map(|factor| factor as f64).product::<f64>();
        let of_copies: f64 = (0..self.names).map(|_| orders(self.copies)).product();
        let of_others = orders(self.walls) * orders(cells - self.tiles() - self.walls);
        (orders(cells) / of_copies / orders(self.names) / of_others).round()
    }

    fn work(&self) -> u64 {
        self.work
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shuffle_that_the_solver_gives_up_is_passed_over() {
        let order = Order::of_size((8, 18));
        let mut generator =
            OnetGenerator::new(&order, OnetRules::default(), Stop::default()).unwrap();
        let judge = OnetGenerator::new(&order, OnetRules::default(), Stop::default()).unwrap();
        generator.effort.search.max_search = 0;
        let first_shuffle = generator.shuffle(&mut Random::new(1, 0, 0));
        assert_eq!(generator.is_solvable(&first_shuffle), None);
        let dealt = generator.deal_solvable(&mut Random::new(1, 0, 0)).unwrap();
        assert_eq!(judge.is_solvable(&dealt), Some(true));
    }
}
