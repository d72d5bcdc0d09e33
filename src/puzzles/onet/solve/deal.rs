//! A board's tiles by name, and the choices of how to pair them.

use std::ops::Range;

use super::paths::{Occupancy, Spot};
use crate::puzzles::common::{CellCodes, EMPTY, FIRST_NAME};

/// An index among all tiles, which are in the order of their names and then in reading order.
pub type Tile = u16;
/// Two tiles of one name, the earlier first.
pub type Pair = [Tile; 2];
/// The decision that some pair goes together. Of four tiles, one pair leaves the other, so they share a choice.
pub type Choice = u32;

#[derive(Clone, Debug)]
pub struct Name {
    pub tiles: Range<Tile>,
    first_choice: Choice,
}

#[derive(Clone, Debug)]
pub struct Deal {
    /// With every tile and wall.
    pub field: Occupancy,
    pub size: (usize, usize),
    pub spots: Vec<Spot>,
    pub names: Vec<Name>,
    /// By tile, an index into `names`.
    pub name_of: Vec<u16>,
    pub choices: usize,
}

impl Name {
    #[inline]
    pub fn pairs(&self) -> impl Iterator<Item = Pair> + use<> {
        let end = self.tiles.end;
        self.tiles.clone().flat_map(move |a| (a + 1..end).map(move |b| [a, b]))
    }

    /// ```text
    /// four tiles    01 23 → 0    02 13 → 1    03 12 → 2
    /// any others    01 → 0    02 12 → 1 2    03 13 23 → 3 4 5    …
    /// ```
    #[inline]
    pub fn choice(&self, [a, b]: Pair) -> Choice {
        let [low, high] = [a.min(b), a.max(b)].map(|tile| u32::from(tile - self.tiles.start));
        let index =
            if self.tiles.len() == 4 { (low ^ high) - 1 } else { high * (high - 1) / 2 + low };
        self.first_choice + index
    }

    /// The choices that give `tile` a partner.
    #[inline]
    pub fn choices_of(&self, tile: Tile) -> impl Iterator<Item = Choice> {
        self.tiles
            .clone()
            .filter(move |&other| other != tile)
            .map(move |other| self.choice([tile, other]))
    }

    /// The pair that goes with `pair`, if it leaves just one.
    #[inline]
    pub fn other_pair(&self, [a, b]: Pair) -> Option<Pair> {
        if self.tiles.len() != 4 {
            return None;
        }
        let mut others = self.tiles.clone().filter(|&tile| tile != a && tile != b);
        Some([others.next()?, others.next()?])
    }
}

impl Deal {
    /// Each name from the first to the last has an even number of tiles.
    pub fn new(cells: &CellCodes, is_inside: bool) -> Self {
        let cols = cells.cols;
        let size = (cells.codes.len() / cols, cols);
        let mut field = Occupancy::new(size, is_inside);
        let mut tiles = Vec::with_capacity(cells.codes.len());
        for (codes, row) in cells.codes.chunks(cols).zip(1..) {
            for (&code, col) in codes.iter().zip(1..).filter(|&(&code, _)| code != u16::from(EMPTY))
            {
                field.put(Spot { row, col });
                tiles.extend(code.checked_sub(FIRST_NAME).map(|name| (name, Spot { row, col })));
            }
        }
        tiles.sort_by_key(|&(name, _)| name);

        let mut names = Vec::new();
        let mut first = 0;
        let mut choices = 0;
        for copies in tiles.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len) {
            names.push(Name {
                tiles: first..first + copies as Tile,
                first_choice: choices as Choice,
            });
            first += copies as Tile;
            choices += if copies == 4 { 3 } else { copies * (copies - 1) / 2 };
        }
        let (name_of, spots) = tiles.into_iter().unzip();
        Self { field, size, spots, names, name_of, choices }
    }

    /// The field once every tile has gone.
    pub fn walls(&self) -> Occupancy {
        let mut walls = self.field.clone();
        for &spot in &self.spots {
            walls.clear([spot, spot]);
        }
        walls
    }

    #[inline]
    pub fn ends(&self, pair: Pair) -> [Spot; 2] {
        pair.map(|tile| self.spot(tile))
    }

    #[inline]
    pub fn spot(&self, tile: Tile) -> Spot {
        self.spots[usize::from(tile)]
    }

    #[inline]
    pub fn name(&self, tile: Tile) -> &Name {
        &self.names[usize::from(self.name_of[usize::from(tile)])]
    }

    #[inline]
    pub fn choice(&self, pair: Pair) -> Choice {
        self.name(pair[0]).choice(pair)
    }

    pub fn tiles(&self) -> Range<Tile> {
        0..self.spots.len() as Tile
    }
}
