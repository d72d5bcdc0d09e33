//! Makes shisen boards: a [`Patch`] of pairs, spread over the board. The `dealer` reaches the
//! boards that patches miss, and `twin` makes the impossible ones. Start with `make`.
//!
//! Putting empty rows and columns between the patch's own changes no path's blockers, so a large
//! board is as tangled as a small one. With a dense patch it is also the same puzzle, so a roomy
//! patch is taken where the board has room.

pub mod dealer;
pub mod patch;
pub mod twin;

use std::ops::RangeInclusive;

use self::dealer::{Dealer, Measurer};
use self::patch::Patch;
use self::twin::{Likeness, ShisenTwin};
use super::board::LETTERS;
use crate::base::{Flaw, Stop, counted};
use crate::puzzles::common::{
    EMPTY, Generator, Grid, PATIENCE, Point, Random, SetRequest, WALL, cells_along, found_none,
    numbers_of, out_of_patience,
};

/// Marks a cell that some pair's path needs, while walls are placed.
const RESERVED: u8 = b'+';

/// After this many roomy patches, or so many whose paths left the walls no room, a dense one is taken.
const ROOMY_TRIES: u64 = 200;
const MISFITS: u32 = 3;
/// How many solvable boards are tried for one that has an exact twin.
const FUSSY_TRIES: u64 = 12;
/// With this many pairs and more than one line, nearly every board that could have an exact twin has one.
const PAIRS_FOR_SURE_TWINS: usize = 4;

pub struct ShisenGenerator {
    /// Whether boards are made as twins, of which one is kept.
    makes_twins: bool,
    original: Grid,
    size: (usize, usize),
    pairs: usize,
    walls: usize,
    band: Option<RangeInclusive<usize>>,
    /// The request in words.
    boards: String,
    patch: Patch,
    /// The dense patch while the roomy one is in use, and the other way round.
    spare: Option<Patch>,
    /// The patch's rows and columns on the board.
    lines: [Vec<usize>; 2],
    measurer: Measurer,
    /// Takes the patch's place for a given layout, or once the patch's boards have run out.
    dealer: Option<Dealer>,
    stop: Stop,
    work: u64,
}

impl ShisenGenerator {
    pub fn new(request: &SetRequest) -> Result<Self, Flaw> {
        let (rows, cols) = request.size;
        let cells = rows * cols;
        let count_of = |is_wanted: fn(&&u8) -> bool| {
            Some(request.like.as_ref()?.cells().iter().filter(is_wanted).count())
        };
        let walls = count_of(|&&cell| cell == WALL).unwrap_or(request.wall_count()?);
        let given_pairs = count_of(|cell| cell.is_ascii_uppercase()).map(|tiles| tiles / 2);
        if given_pairs == Some(0) {
            return Err("--like has no tiles".into());
        }
        let pairs =
            given_pairs.or(request.pairs).unwrap_or(((cells - walls) / 2).clamp(1, LETTERS));
        let content =
            format!("{} and {}", counted(pairs, "pair", "pairs"), counted(walls, "wall", "walls"));
        if pairs > LETTERS {
            return Err(format!("--pairs is {pairs}, but there are only {LETTERS} letters"));
        }
        if 2 * pairs + walls > cells {
            return Err(format!(
                "{content} need {} cells, but a {rows}x{cols} board has {cells}",
                2 * pairs + walls
            ));
        }
        let boards = format!("{rows}x{cols} shisen board with {content}");
        let band = request.band(pairs.min(1)..=pairs, &boards)?;
        let patch = Patch::dense(request.size, pairs, walls);
        let roomy = Patch::roomy(request.size, pairs, walls);
        // The paths of a roomy patch cross about half of the board.
        let has_room =
            roomy.len() > patch.len() && (walls == 0 || 2 * (walls + 2 * pairs) <= cells);
        let mut generator = Self {
            makes_twins: request.has_impossible,
            original: Grid::default(),
            spare: has_room.then_some(roomy),
            size: request.size,
            pairs,
            walls,
            band,
            boards,
            patch,
            lines: Default::default(),
            measurer: Measurer::default(),
            dealer: None,
            stop: request.stop.clone(),
            work: 0,
        };
        generator.dealer = request.like.clone().map(|model| generator.dealer_of(model, false));
        Ok(generator)
    }

    fn dealer_of(&self, model: Grid, moves_all: bool) -> Dealer {
        let (band, boards, stop) = (self.band.clone(), self.boards.clone(), self.stop.clone());
        Dealer { model, moves_all, band, boards, measurer: Measurer::default(), stop }
    }

    /// The difficulty of `grid`, or `None` if it is impossible.
    fn measure(&mut self, grid: &Grid) -> Option<usize> {
        self.measurer.measure(grid, self.pairs)
    }

    /// Whether tiles and walls fill the board, but for the one cell that an odd size leaves over.
    fn is_full(&self) -> bool {
        2 * self.pairs + self.walls + 1 >= self.size.0 * self.size.1
    }

    fn is_in_band(&mut self, grid: &Grid) -> bool {
        self.band
            .clone()
            .is_none_or(|band| self.measure(grid).is_some_and(|depth| band.contains(&depth)))
    }

    /// Lays the patch on the board and adds the other walls. Fails if they would not fit beside
    /// the paths; they always do without gaps.
    fn spread(&mut self, random: &mut Random, with_gaps: bool, grid: &mut Grid) -> bool {
        let (rows, cols) = self.size;
        let sides = [(self.patch.grid.rows(), rows), (self.patch.grid.cols(), cols)];
        for (lines, (used, all)) in self.lines.iter_mut().zip(sides) {
            let mut wanted = used as u64;
            let first = random.between(0, all - used);
            lines.clear();
            if with_gaps {
                lines.extend((0..all).filter(|line| random.takes(&mut wanted, (all - line) as u64)))
            } else {
                lines.extend(first..first + used)
            }
        }
        let place = |(row, col): Point| (self.lines[0][row], self.lines[1][col]);
        let cells = &mut grid.reshape(rows, cols)[..rows * cols];
        cells.fill(EMPTY);
        let mut wanted = (self.walls - self.patch.walls) as u64;
        self.work += 500 + cells.len() as u64 * if wanted > 0 { 4 } else { 1 };
        if wanted > 0 {
            for path in &self.patch.paths {
                for (row, col) in cells_along(&path.map(place)) {
                    cells[row * cols + col] = RESERVED;
                }
            }
        }
        for (cell, &content) in self.patch.grid.cells().iter().enumerate() {
            if content != EMPTY {
                let (row, col) = place(self.patch.grid.point(cell));
                cells[row * cols + col] = content;
            }
        }
        if wanted == 0 {
            return true;
        }
        let mut left = cells.iter().filter(|&&cell| cell == EMPTY).count() as u64;
        for cell in cells {
            if *cell == EMPTY {
                *cell = if random.takes(&mut wanted, left) { WALL } else { EMPTY };
                left -= 1;
            } else if *cell == RESERVED {
                *cell = EMPTY;
            }
        }
        wanted == 0
    }

    fn use_patch(&mut self, is_roomy: bool) {
        if let Some(spare) = &mut self.spare
            && (spare.len() > self.patch.len()) == is_roomy
        {
            std::mem::swap(spare, &mut self.patch);
        }
    }

    /// Makes `original`, and its impossible twin if that `is_needed`. Some boards can have none that is
    /// like them, such as those whose pairs all lie side by side. They are left out of the solvable ones too.
    fn make_twin(
        &mut self,
        random: &mut Random,
        is_needed: bool,
        grid: &mut Grid,
    ) -> Result<(), Flaw> {
        let limit = self.work() + PATIENCE;
        let is_twin_sure = self.pairs >= PAIRS_FOR_SURE_TWINS && self.size.0.min(self.size.1) > 1;
        let mut tries = 0;
        while self.work() < limit && !self.stop.is_set() {
            tries += 1;
            self.make_from_patch(random, grid)?;
            self.original.copy_from(grid);
            let cell = |(row, col): Point| self.lines[0][row] * self.size.1 + self.lines[1][col];
            let pairs =
                self.patch.paths.iter().map(|&[from, _, to]| [cell(from), cell(to)]).collect();
            let mut twin = ShisenTwin::new(grid, pairs);
            if tries < FUSSY_TRIES && !twin.could_be_exact() {
                continue;
            }
            if !is_needed && is_twin_sure {
                return Ok(());
            }
            let likeness = twin.spoil(random, |grid| self.measure(grid).is_none());
            self.work += twin.work;
            if likeness == Likeness::Exact || likeness == Likeness::Near && tries >= FUSSY_TRIES {
                return Ok(());
            }
        }
        Err(found_none("impossible", &self.boards, tries))
    }

    fn make_from_patch(&mut self, random: &mut Random, grid: &mut Grid) -> Result<(), Flaw> {
        let limit = self.work() + PATIENCE;
        let depths = self.depths();
        let mut tries = 0;
        // Good patches that gave no good board.
        let mut misfits = 0;
        while self.work() < limit && !self.stop.is_set() {
            tries += 1;
            let depth = random.between(*depths.start(), *depths.end());
            let may_be_roomy = misfits < MISFITS;
            self.use_patch(may_be_roomy && tries <= ROOMY_TRIES);
            if !self.make_good_patch(random, depth) {
                continue;
            }
            if self.spread(random, may_be_roomy, grid) && self.is_in_band(grid) {
                return Ok(());
            }
            misfits += 1;
        }
        Err(match &self.band {
            Some(band) => out_of_patience(band, &self.boards, tries),
            None => found_none("solvable", &self.boards, tries),
        })
    }

    /// The numbers of rounds to aim a patch at.
    fn depths(&self) -> RangeInclusive<usize> {
        match &self.band {
            // One round would put every pair side by side, and such a board has no twin.
            Some(band) if self.makes_twins && self.is_full() && band.contains(&2) => {
                2..=*band.end()
            }
            Some(band) => band.clone(),
            // A third to a half of the pairs in a row make a board worth solving.
            None => self.pairs.div_ceil(3)..=self.pairs.div_ceil(2),
        }
    }

    /// Returns whether the patch came out in the band.
    fn make_good_patch(&mut self, random: &mut Random, depth: usize) -> bool {
        if !self.patch.make(random, depth) {
            return false;
        }
        let patch = std::mem::take(&mut self.patch.grid);
        let is_good = self.is_in_band(&patch);
        self.patch.grid = patch;
        is_good
    }
}

impl Generator for ShisenGenerator {
    fn make(&mut self, random: &mut Random, impossible: bool, grid: &mut Grid) -> Result<(), Flaw> {
        if let Some(dealer) = &mut self.dealer {
            return dealer.deal(random, impossible, &mut self.original, grid);
        }
        if !self.makes_twins {
            return self.make_from_patch(random, grid);
        }
        self.make_twin(random, impossible, grid)?;
        if !impossible {
            grid.copy_from(&self.original);
        }
        Ok(())
    }

    fn original(&self) -> Option<&Grid> {
        self.makes_twins.then_some(&self.original)
    }

    fn numbers(&self) -> Vec<u64> {
        numbers_of(self.size, self.band.as_ref(), &[self.pairs, self.walls])
    }

    fn widen(&mut self) -> bool {
        if self.dealer.is_some() {
            return false;
        }
        let (rows, cols) = self.size;
        let mut cells = Vec::from_iter((b'A'..).take(self.pairs).flat_map(|letter| [letter; 2]));
        cells.resize(cells.len() + self.walls, WALL);
        cells.resize(rows * cols, EMPTY);
        self.dealer = Some(self.dealer_of(Grid::new(rows, cols, &cells), true));
        true
    }

    fn states(&self) -> Option<u8> {
        None
    }

    fn allows_impossible(&self) -> Result<(), Flaw> {
        match (self.pairs, self.walls) {
            (0, _) | (1, 0) => Err(format!(
                "every {} is solvable, so none can be impossible; ask for more --pairs, or for --walls",
                self.boards
            )),
            _ if self.is_full() && self.band == Some(1..=1) => Err(format!(
                "a solvable {} of difficulty 1 has every pair side by side, which would give the \
                 impossible ones away; widen --difficulty",
                self.boards
            )),
            _ => Ok(()),
        }
    }

    fn work(&self) -> u64 {
        let spare = self.spare.as_ref().map_or(0, |spare| spare.work);
        let dealer = self.dealer.as_ref().map_or(0, |dealer| dealer.measurer.work);
        self.work + self.measurer.work + self.patch.work + spare + dealer
    }
}
