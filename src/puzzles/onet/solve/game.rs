//! A deal in play, whose tiles may fall. Moves can be taken back.
//!
//! A tile never leaves its *shaft*, a stretch of its column or row between walls or halves, and never passes
//! another. So once anything has been removed, which tiles are left says where each of them is.

use super::deal::{Deal, Pair, Tile};
use super::paths::{Occupancy, Sight, Spot};
use crate::puzzles::onet::ruleset::{Fall, Way};

#[derive(Clone)]
pub struct Game<'a> {
    deal: &'a Deal,
    /// `field` and `spots` are as if the tiles had fallen already, which at the start they have not.
    field: Occupancy,
    spots: Vec<Spot>,
    shafts: Vec<Shaft>,
    /// By tile.
    shaft_of: Vec<u16>,
    /// By name, the tiles that are left.
    left: Vec<Vec<Tile>>,
    /// The tiles that have gone, each with its height in its shaft.
    gone: Vec<(Tile, u8)>,
}

/// The cells of a shaft and the tiles on them. Both lists start at the floor.
#[derive(Clone, Default)]
pub struct Shaft {
    cells: Vec<Spot>,
    pub tiles: Vec<Tile>,
}

impl<'a> Game<'a> {
    pub fn new(deal: &'a Deal, fall: Option<Fall>) -> Self {
        let shafts = match fall {
            Some(fall) => shafts_of(deal, fall),
            None => deal
                .tiles()
                .map(|tile| Shaft { cells: vec![deal.spot(tile)], tiles: vec![tile] })
                .collect(),
        };
        let mut game = Self {
            deal,
            field: deal.walls(),
            spots: deal.spots.clone(),
            shaft_of: vec![0; deal.spots.len()],
            shafts,
            left: deal.names.iter().map(|name| name.tiles.clone().collect()).collect(),
            gone: Vec::new(),
        };
        for (shaft, index) in game.shafts.iter().zip(0..) {
            for (&tile, &spot) in shaft.tiles.iter().zip(&shaft.cells) {
                game.shaft_of[usize::from(tile)] = index;
                game.spots[usize::from(tile)] = spot;
                game.field.put(spot);
            }
        }
        game
    }

    pub fn is_clear(&self) -> bool {
        self.gone.len() == self.spots.len()
    }

    /// The board as it is now, and each tile's place on it.
    #[inline]
    pub fn view(&self) -> (&Occupancy, &[Spot]) {
        if self.gone.is_empty() {
            (&self.deal.field, &self.deal.spots)
        } else {
            (&self.field, &self.spots)
        }
    }

    pub fn left_of(&self, name: usize) -> &[Tile] {
        &self.left[name]
    }

    /// Adds the free pairs of one name, in the order in which moves compare.
    #[inline(always)]
    pub fn list_free(&self, name: usize, pairs: &mut Vec<Pair>) {
        let (field, spots) = self.view();
        let spot = |tile: Tile| spots[usize::from(tile)];
        let seen = |tile: Tile| (tile, field.sight(spot(tile)));
        let start = pairs.len();
        // Nearly every name ends with four tiles and then two, for which the loops are unrolled.
        match self.left[name][..] {
            [] => return,
            [a, b] => add_free(field, &[seen(a), seen(b)], pairs),
            [a, b, c, d] => add_free(field, &[seen(a), seen(b), seen(c), seen(d)], pairs),
            ref tiles => add_free(field, &Vec::from_iter(tiles.iter().copied().map(seen)), pairs),
        }
        pairs[start..].sort_unstable_by_key(|pair| pair.map(spot));
    }

    /// Lists the free pairs of every name, and returns how many there are.
    pub fn free_pairs(&self, pairs: &mut Vec<Pair>) -> usize {
        pairs.clear();
        (0..self.left.len()).for_each(|name| self.list_free(name, pairs));
        pairs.len()
    }

    pub fn remove(&mut self, pair: Pair) {
        for tile in pair {
            self.left[usize::from(self.deal.name_of[usize::from(tile)])]
                .retain(|&other| other != tile);
            let shaft = &mut self.shafts[usize::from(self.shaft_of[usize::from(tile)])];
            let height = shaft.tiles.iter().take_while(|&&other| other != tile).count();
            shaft.tiles.remove(height);
            shaft.place_from(height, &mut self.spots);
            self.field.clear([shaft.cells[shaft.tiles.len()]; 2]);
            self.gone.push((tile, height as u8));
        }
    }

    /// Takes back the latest removal.
    pub fn undo(&mut self) {
        for (tile, height) in self.gone.drain(self.gone.len() - 2..).rev() {
            self.left[usize::from(self.deal.name_of[usize::from(tile)])].push(tile);
            let shaft = &mut self.shafts[usize::from(self.shaft_of[usize::from(tile)])];
            self.field.put(shaft.cells[shaft.tiles.len()]);
            shaft.tiles.insert(height.into(), tile);
            shaft.place_from(height.into(), &mut self.spots);
        }
    }

    pub fn restart(&mut self) {
        while !self.gone.is_empty() {
            self.undo();
        }
    }

    pub fn shafts(&self) -> &[Shaft] {
        &self.shafts
    }
}

/// Adds each pair of `tiles` that a path joins, with the earlier cell first.
#[inline(always)]
fn add_free(field: &Occupancy, tiles: &[(Tile, Sight)], pairs: &mut Vec<Pair>) {
    for second in 1..tiles.len() {
        for first in 0..second {
            let ((a, from), (b, to)) = (&tiles[first], &tiles[second]);
            if field.links(from, to) {
                pairs.push(if from.spot < to.spot { [*a, *b] } else { [*b, *a] });
            }
        }
    }
}

impl Shaft {
    fn place_from(&self, height: usize, spots: &mut [Spot]) {
        for (&tile, &spot) in self.tiles.iter().zip(&self.cells).skip(height) {
            spots[usize::from(tile)] = spot;
        }
    }
}

fn shafts_of(deal: &Deal, fall: Fall) -> Vec<Shaft> {
    let (rows, cols) = deal.size;
    let (lines, length) = if fall.0[0].is_vertical() { (cols, rows) } else { (rows, cols) };
    let cell_at = |way: Way, line: usize, height: usize| match way {
        Way::Down => (rows - 1 - height) * cols + line,
        Way::Up => height * cols + line,
        Way::Left => line * cols + height,
        Way::Right => line * cols + cols - 1 - height,
    };
    let mut tile_at = vec![None; rows * cols];
    for tile in deal.tiles() {
        let (row, col) = deal.spot(tile).point();
        tile_at[row * cols + col] = Some(tile);
    }
    let is_wall =
        |&cell: &usize| tile_at[cell].is_none() && deal.field.is_taken(Spot::of(cell, cols));
    let mut shafts = Vec::new();
    let ways = &fall.0[..1 + usize::from(fall.is_divided())];
    for (way, line) in ways.iter().flat_map(|&way| (0..lines).map(move |line| (way, line))) {
        let mut cells = Vec::from_iter((0..length).map(|height| cell_at(way, line, height)));
        cells.retain(|&cell| fall.way_at(cell, deal.size) == way);
        shafts.extend(cells.split(is_wall).map(|cells| Shaft {
            cells: cells.iter().map(|&cell| Spot::of(cell, cols)).collect(),
            tiles: cells.iter().filter_map(|&cell| tile_at[cell]).collect(),
        }));
    }
    shafts
}
