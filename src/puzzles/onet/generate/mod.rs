//! Deals onet boards: by shuffling where that is often solvable, and else by playing unnamed tiles.
//! `stock` lays the tiles out, and `twin` makes the impossible deals. Start with `make`.
//!
//! What is dealt depends only on facts about boards, and never on how the solver finds them. So a
//! better solver leaves every seed as it is. The exception is which deals of falling tiles are passed
//! over, so the steps of that search are fixed too.

pub mod stock;
pub mod twin;

use std::ops::RangeInclusive;

use self::stock::Stock;
use self::twin::{disguise, spoil};
use super::ruleset::OnetRules;
use super::solve::deal::Deal;
use super::solve::falling::FallingSearch;
use super::solve::relaxed::Relaxed;
use super::solve::search::PairingSearch;
use super::solve::win_rate::RandomPlay;
use super::solve::{first_sequence, quick, rounds_of};
use crate::base::{Flaw, joined};
use crate::puzzles::common::{
    CellCodes, Detail, Effort, Generator, Grid, PATIENCE, Random, Search, SetRequest, found_none,
    numbers_of, out_of_patience,
};

/// With more names than this, few shuffles are solvable. With fewer, `SHUFFLES` of them are tried.
const MOST_SHUFFLED_NAMES: usize = 50;
const SHUFFLES: u64 = 24;
/// Tiles that fall can only be shuffled. A deal that takes more search than this is passed over.
const FALLING_SHUFFLES: u64 = 400;
const FALLING_SEARCH: u64 = 1 << 18;
/// Up to this many tiles, each step toward a twin is checked by the solver.
const MOST_CHECKED_TILES: usize = 160;
/// Up to this many tiles, some boards have no twin. They are then left out of the solvable ones too.
const MOST_TWINLESS_TILES: usize = 64;
/// After this many twins that could not be disguised, the next is taken as it is.
const FUSSY_TWINS: u32 = 8;
/// What one deal counts for, and what solving it does for each tile.
const DEALING_WORK: u64 = 5000;
const SOLVING_WORK: u64 = 2000;
/// This many deals are tried for a band, however costly they are. The exception is a band so low that
/// every deal of a long search has had several times its rounds.
const FEWEST_TRIES: u64 = 2000;
const LONG_SEARCH: u64 = 1 << 26;
const FAR_ABOVE: usize = 3;

pub struct OnetGenerator {
    size: (usize, usize),
    stock: Stock,
    rules: OnetRules,
    has_impossible: bool,
    band: Option<RangeInclusive<usize>>,
    win_rate: Option<RangeInclusive<f64>>,
    effort: Effort,
    original: Grid,
    work: u64,
}

impl OnetGenerator {
    pub fn new(request: &SetRequest, rules: OnetRules) -> Result<Self, Flaw> {
        if rules.fall.is_some() && request.difficulty.is_some() {
            return Err(
                "tiles that fall have no difficulty; give --win-rate in place of --difficulty"
                    .into(),
            );
        }
        let is_share = |band: &RangeInclusive<f64>| {
            0.0 <= *band.start() && band.start() <= band.end() && *band.end() <= 1.0
        };
        if !request.win_rate.as_ref().is_none_or(is_share) {
            return Err("--win-rate is a range within 0..1, with the smaller number first".into());
        }
        let stock = Stock::new(request)?;
        let search = match rules.fall {
            Some(_) => Search { max_search: Some(FALLING_SEARCH), ..Search::default() },
            None => Search::default(),
        };
        Ok(Self {
            size: request.size,
            rules,
            has_impossible: request.has_impossible,
            band: request.band(1..=stock.tiles() / 2, &stock.boards)?,
            win_rate: request.win_rate.clone(),
            stock,
            effort: Effort::new(search, Detail::default(), request.stop.clone()),
            original: Grid::default(),
            work: 0,
        })
    }

    /// `None` if the solver gives up. Such a deal is passed over, as no key could be made of it.
    fn is_solvable(&self, cells: &CellCodes) -> Option<bool> {
        let deal = Deal::new(cells, self.rules.is_inside);
        match self.rules.fall {
            Some(fall) => Some(
                FallingSearch::new(&deal, fall, &self.effort).first_sequence(None).ok()?.is_some(),
            ),
            None => Some(PairingSearch::new(&deal, &self.effort).find(None).ok()?.is_some()),
        }
    }

    /// The rounds of a deal, or `None` unless it is solved. Adds the search's real steps to `steps`.
    fn rounds(&self, cells: &CellCodes, steps: &mut u64) -> Option<usize> {
        let deal = Deal::new(cells, self.rules.is_inside);
        let pairs = quick::play(&deal, &self.effort, &mut 0).ok().or_else(|| {
            let mut search = PairingSearch::new(&deal, &self.effort);
            let found = first_sequence(&deal, &mut search, &[]);
            *steps += search.budget.steps;
            found.ok()?
        })?;
        Some(rounds_of(&deal, pairs) as usize)
    }

    fn has_win_rate(&mut self, cells: &CellCodes) -> bool {
        let Some(band) = &self.win_rate else { return true };
        let deal = Deal::new(cells, self.rules.is_inside);
        let mut play = RandomPlay::new(cells, &deal, self.rules.fall);
        let rate = play.rate_near(band, &self.effort.stop);
        self.work += play.work;
        rate.is_some_and(|rate| band.contains(&rate))
    }

    fn play_unnamed(&mut self, random: &mut Random) -> Option<CellCodes> {
        self.stock.play_unnamed(self.rules.is_inside, random, &mut self.work)
    }

    fn deal_solvable(&mut self, random: &mut Random) -> Result<CellCodes, Flaw> {
        if self.band.is_some() || self.win_rate.is_some() {
            return self.deal_in_bands(random);
        }
        let shuffles = match self.rules.fall {
            Some(_) => FALLING_SHUFFLES,
            None if self.stock.names.len() <= MOST_SHUFFLED_NAMES => SHUFFLES,
            None => 0,
        };
        let (mut tries, mut undecided) = (0, 0);
        while tries < shuffles && !self.effort.stop.is_set() {
            tries += 1;
            let cells = self.stock.shuffle(random);
            self.work += SOLVING_WORK * self.stock.tiles() as u64;
            match self.is_solvable(&cells) {
                Some(true) => return Ok(cells),
                outcome => undecided += u64::from(outcome.is_none()),
            }
        }
        let limit = self.work + PATIENCE;
        while self.rules.fall.is_none() && self.work < limit && !self.effort.stop.is_set() {
            tries += 1;
            if let Some(cells) = self.play_unnamed(random) {
                return Ok(cells);
            }
        }
        let cause = found_none("solvable", &self.stock.boards, tries);
        Err(match undecided {
            0 => cause,
            _ => format!(
                "{cause}; {undecided} of those deals took too long to solve, so try a smaller --size"
            ),
        })
    }

    /// One deal, if it has the win rate that is asked for. Shuffled and played deals have their
    /// difficulties in different ranges, so every fourth try is played.
    fn deal_with_win_rate(&mut self, tries: u64, random: &mut Random) -> Option<CellCodes> {
        self.work += DEALING_WORK;
        let is_played = tries.is_multiple_of(4) && self.rules.fall.is_none();
        let cells = if is_played { self.play_unnamed(random)? } else { self.stock.shuffle(random) };
        self.has_win_rate(&cells).then_some(())?;
        self.work += SOLVING_WORK * self.stock.tiles() as u64;
        Some(cells)
    }

    /// Deals until a solvable board has the win rate and the difficulty that are asked for.
    fn deal_in_bands(&mut self, random: &mut Random) -> Result<CellCodes, Flaw> {
        let limit = self.work + PATIENCE;
        let fewest_tries = if self.win_rate.is_some() { 0 } else { FEWEST_TRIES };
        let (mut tries, mut steps, mut fewest_rounds) = (0, 0, None::<usize>);
        while (self.work < limit || tries < fewest_tries) && !self.effort.stop.is_set() {
            tries += 1;
            let Some(cells) = self.deal_with_win_rate(tries, random) else { continue };
            let Some(band) = &self.band else {
                if self.is_solvable(&cells) == Some(true) {
                    return Ok(cells);
                }
                continue;
            };
            let rounds = self.rounds(&cells, &mut steps);
            if rounds.is_some_and(|rounds| band.contains(&rounds)) {
                return Ok(cells);
            }
            fewest_rounds = fewest_rounds.into_iter().chain(rounds).min();
            let is_far_above = fewest_rounds > Some(FAR_ABOVE * band.end());
            if is_far_above && steps > LONG_SEARCH && tries > SHUFFLES {
                break;
            }
        }
        Err(match &self.band {
            Some(band) if self.win_rate.is_none() => {
                out_of_patience(band, &self.stock.boards, tries)
            }
            _ => found_none("such", &self.stock.boards, tries) + "; change --win-rate",
        })
    }

    /// Makes `original`, and returns its impossible twin.
    fn deal_twin(&mut self, random: &mut Random) -> Result<CellCodes, Flaw> {
        let limit = self.work + PATIENCE;
        let (mut tries, mut undisguised) = (0, 0);
        while (self.work < limit || tries < 3) && !self.effort.stop.is_set() {
            tries += 1;
            let original = self.deal_solvable(random)?;
            self.original = self.stock.grid_of(&original);
            let mut work = DEALING_WORK;
            let twin = self.twin_of(&original, random, &mut work);
            undisguised += u32::from(matches!(twin, Some((_, false))));
            let is_last_chance = undisguised > FUSSY_TWINS || self.work + 4 * work >= limit;
            self.work += work * if self.stock.tiles() <= MOST_CHECKED_TILES { 4 } else { 1 };
            if let Some((cells, is_disguised)) = twin
                && (is_disguised || is_last_chance)
            {
                return Ok(cells);
            }
        }
        let twins = format!("{} that looks like a solvable one", self.stock.boards);
        Err(format!("{}; try {}", found_none("impossible", &twins, tries), self.advice()))
    }

    /// Swaps tiles until the deal is impossible, and then until it looks like `original` again.
    /// Also returns whether that disguise has succeeded.
    fn twin_of(
        &self,
        original: &CellCodes,
        random: &mut Random,
        work: &mut u64,
    ) -> Option<(CellCodes, bool)> {
        let mut cells = CellCodes { codes: original.codes.clone(), ..*original };
        let is_checked = self.stock.tiles() <= MOST_CHECKED_TILES;
        let has_no_solution =
            |cells: &CellCodes| is_checked && self.is_solvable(cells) == Some(false);
        let is_spoiled = spoil(&mut cells, self.rules.is_inside, random, work, has_no_solution);
        // A closed neck proves nothing of tiles that fall, so the result is checked.
        let is_impossible = |cells: &CellCodes| self.is_surely_impossible(cells);
        (is_spoiled && is_impossible(&cells)).then_some(())?;
        let is_disguised = disguise(&mut cells, original, random, work, is_impossible);
        Some((cells, is_disguised))
    }

    /// A large deal is not searched, unless nothing else can tell.
    fn is_surely_impossible(&self, cells: &CellCodes) -> bool {
        if self.stock.tiles() <= MOST_CHECKED_TILES || self.rules.fall.is_some() {
            return self.is_solvable(cells) == Some(false);
        }
        Relaxed::played_out(&Deal::new(cells, self.rules.is_inside), &mut 0)
            .tiles()
            .next()
            .is_some()
    }

    /// What would make impossible deals likelier, of what the request leaves room for.
    fn advice(&self) -> String {
        let is_free = !self.stock.is_fixed;
        let ways = [
            ("another --seed", true),
            ("a larger --size", is_free && self.stock.tiles() <= MOST_TWINLESS_TILES),
            ("fewer --copies", is_free && self.stock.copies[0] > 2),
            ("a --like with more names", !is_free),
            ("--inside", !self.rules.is_inside),
        ];
        joined(&Vec::from_iter(ways.into_iter().filter(|way| way.1).map(|way| way.0)), "or")
    }
}

impl Generator for OnetGenerator {
    fn make(&mut self, random: &mut Random, impossible: bool, grid: &mut Grid) -> Result<(), Flaw> {
        if !impossible && self.has_impossible && self.stock.tiles() <= MOST_TWINLESS_TILES {
            self.deal_twin(random)?;
            grid.clone_from(&self.original);
            return Ok(());
        }
        let cells = if impossible { self.deal_twin(random)? } else { self.deal_solvable(random)? };
        *grid = self.stock.grid_of(&cells);
        Ok(())
    }

    fn original(&self) -> Option<&Grid> {
        Some(&self.original)
    }

    fn states(&self) -> Option<u8> {
        None
    }

    fn numbers(&self) -> Vec<u64> {
        let copies = if self.stock.is_fixed { &self.stock.copies } else { &self.stock.copies[..1] };
        let own = [copies, &[self.stock.walls, self.rules.is_inside.into()]].concat();
        numbers_of(self.size, self.band.as_ref(), &own)
    }

    fn allows_impossible(&self) -> Result<(), Flaw> {
        if self.stock.names.len() > 1 {
            return Ok(());
        }
        let advice =
            if self.stock.is_fixed { "more names" } else { "a larger --size or fewer --copies" };
        Err(format!(
            "a {} has one name, so none can be made impossible; try {advice}",
            self.stock.boards
        ))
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
        let request = SetRequest::of_size((8, 18));
        let mut generator = OnetGenerator::new(&request, OnetRules::default()).unwrap();
        let judge = OnetGenerator::new(&request, OnetRules::default()).unwrap();
        generator.effort.search.max_search = Some(0);
        let first_shuffle = generator.stock.shuffle(&mut Random::new(1, 0, 0));
        assert_eq!(generator.is_solvable(&first_shuffle), None);
        let dealt = generator.deal_solvable(&mut Random::new(1, 0, 0)).unwrap();
        assert_eq!(judge.is_solvable(&dealt), Some(true));
    }
}
