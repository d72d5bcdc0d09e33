//! The tiles and walls of a request, and the ways to lay them out.

use crate::base::{Flaw, counted};
use crate::puzzles::common::{CellCodes, EMPTY, FIRST_NAME, Grid, NAMED, Random, SetRequest, WALL};
use crate::puzzles::onet::board::Coded;
use crate::puzzles::onet::solve::deal::Deal;
use crate::puzzles::onet::solve::paths::Spot;

const USUAL_COPIES: usize = 4;
/// Neighbours are always free, and would make up much of a played deal. One in so many is taken.
const TOUCHING_ODDS: u64 = 8;
/// With fixed walls, play has failed after so many draws for each pair of tiles that is left.
const DRAWS_A_PAIR: usize = 64;

pub struct Stock {
    /// Every tile in the order of the names, the walls, and then the empty cells; or the given layout.
    model: CellCodes,
    /// Whether walls and empty cells stay where they are.
    pub is_fixed: bool,
    pub names: Vec<String>,
    /// By name.
    pub copies: Vec<usize>,
    pub walls: usize,
    /// The request in words.
    pub boards: String,
}

impl Stock {
    pub fn new(request: &SetRequest) -> Result<Self, Flaw> {
        match (&request.like, request.copies) {
            (_, Some(copies)) if copies == 0 || copies % 2 == 1 => {
                Err(format!("--copies is {copies}, but tiles go in pairs; give 2, 4, 6 or so on"))
            }
            (Some(grid), Some(copies)) => Self::like(&renamed(grid, copies)?),
            (Some(grid), None) => Self::like(grid),
            (None, _) => Self::filling(request),
        }
    }

    /// Names are the numbers from 1. The cells that no whole name can fill stay empty.
    fn filling(request: &SetRequest) -> Result<Self, Flaw> {
        let (rows, cols) = request.size;
        let walls = request.wall_count()?;
        let copies = request.copies.unwrap_or(USUAL_COPIES);
        let room = rows * cols - walls;
        if copies > room {
            return Err(format!(
                "{copies} copies of a tile need as many cells, but only {room} are free"
            ));
        }
        let names = room / copies;
        let mut codes = Vec::from_iter(
            (FIRST_NAME..).take(names).flat_map(|name| std::iter::repeat_n(name, copies)),
        );
        codes.resize(codes.len() + walls, WALL.into());
        codes.resize(rows * cols, EMPTY.into());
        Ok(Self {
            model: CellCodes { codes, cols },
            is_fixed: false,
            names: (1..=names).map(|name| name.to_string()).collect(),
            copies: vec![copies; names],
            walls,
            boards: format!(
                "{rows}x{cols} onet board with {copies} copies and {}",
                counted(walls, "wall", "walls")
            ),
        })
    }

    fn like(grid: &Grid) -> Result<Self, Flaw> {
        let Coded { cells, names } = Coded::of(grid.view());
        if names.is_empty() {
            return Err("--like has no tiles".into());
        }
        let count_of = |wanted: u16| cells.codes.iter().filter(|&&code| code == wanted).count();
        Ok(Self {
            is_fixed: true,
            copies: (FIRST_NAME..).take(names.len()).map(count_of).collect(),
            names: names.into_iter().map(String::from).collect(),
            walls: count_of(WALL.into()),
            boards: format!("{}x{} onet board like the one given", grid.rows(), grid.cols()),
            model: cells,
        })
    }

    pub fn tiles(&self) -> usize {
        self.copies.iter().sum()
    }

    /// Each name's code, once for every so many of its tiles.
    fn codes(&self, tiles_each: usize) -> Vec<u16> {
        let names = (FIRST_NAME..).zip(&self.copies);
        names.flat_map(|(name, copies)| std::iter::repeat_n(name, copies / tiles_each)).collect()
    }

    pub fn shuffle(&self, random: &mut Random) -> CellCodes {
        let mut codes = self.model.codes.clone();
        if self.is_fixed {
            let mut tiles = self.codes(1);
            random.shuffle(&mut tiles);
            for (code, tile) in codes.iter_mut().filter(|code| **code >= FIRST_NAME).zip(tiles) {
                *code = tile;
            }
        } else {
            random.shuffle(&mut codes);
        }
        CellCodes { codes, cols: self.model.cols }
    }

    /// Takes any two solid cells that a path joins, again and again, and names them. Those that are
    /// left become the walls. Walls that are fixed instead may leave no pair to take.
    pub fn play_unnamed(
        &self,
        is_inside: bool,
        random: &mut Random,
        work: &mut u64,
    ) -> Option<CellCodes> {
        let mut cells = self.shuffle(random);
        let mut field = Deal::new(&cells, is_inside).field;
        let is_solid =
            |code: u16| if self.is_fixed { code >= FIRST_NAME } else { code != u16::from(EMPTY) };
        let mut solid =
            Vec::from_iter((0..cells.codes.len()).filter(|&cell| is_solid(cells.codes[cell])));
        let mut pairs = self.codes(2);
        random.shuffle(&mut pairs);
        let mut draws = 0;
        while let Some(&name) = pairs.last() {
            *work += 30;
            draws += 1;
            if self.is_fixed && draws > DRAWS_A_PAIR * solid.len().pow(2) {
                return None;
            }
            let picks = [(); 2].map(|()| random.index(solid.len()));
            let [a, b] = picks.map(|pick| Spot::of(solid[pick], cells.cols));
            let is_wanted =
                picks[0] < picks[1] && (!a.touches(b) || random.below(TOUCHING_ODDS) == 0);
            if is_wanted && field.joins(a, b) {
                field.clear([a, b]);
                cells.codes[solid.swap_remove(picks[1])] = name;
                cells.codes[solid.swap_remove(picks[0])] = name;
                pairs.pop();
                draws = 0;
            }
        }
        for cell in solid {
            cells.codes[cell] = WALL.into();
        }
        Some(cells)
    }

    pub fn grid_of(&self, cells: &CellCodes) -> Grid {
        let word = |&code: &u16| match code.checked_sub(FIRST_NAME) {
            Some(name) => &*self.names[usize::from(name)],
            None if code == u16::from(WALL) => "*",
            None => ".",
        };
        Grid::of_words(cells.cols, cells.codes.iter().map(word))
    }
}

/// The outline of `grid`, filled with so many copies of each number from 1.
fn renamed(grid: &Grid, copies: usize) -> Result<Grid, Flaw> {
    let tiles = Vec::from_iter((0..grid.len()).filter(|&cell| grid.cells()[cell] == NAMED));
    if !tiles.len().is_multiple_of(copies) {
        return Err(format!(
            "--like has {} tiles, which is no multiple of --copies {copies}",
            tiles.len()
        ));
    }
    let mut words = Vec::from_iter((0..grid.len()).map(|cell| grid.view().word(cell).to_owned()));
    for (index, cell) in tiles.into_iter().enumerate() {
        words[cell] = (1 + index / copies).to_string();
    }
    Ok(Grid::of_words(grid.cols(), words.iter().map(String::as_str)))
}
