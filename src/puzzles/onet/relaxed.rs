//! The relaxed game, in which a tile may go with a partner that has already gone. What it cannot
//! remove, no pairing can.

use super::deal::{Choice, Deal, Pair, Tile};
use super::field::Field;

#[derive(Clone)]
pub struct Relaxed<'a> {
    deal: &'a Deal,
    pub field: Field,
    /// The names that may still have tiles.
    names: Vec<u16>,
}

impl<'a> Relaxed<'a> {
    pub fn new(deal: &'a Deal, field: Field) -> Self {
        Self { deal, field, names: (0..deal.names.len() as u16).collect() }
    }

    /// The game after all that any choice can remove.
    pub fn played_out(deal: &'a Deal, steps: &mut u64) -> Self {
        let mut game = Self::new(deal, deal.field.clone());
        game.clears(|_| true, |_, _| false, steps);
        game
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.field.clone_from(&other.field);
        self.names.clone_from(&other.names);
    }

    #[inline]
    pub fn has(&self, tile: Tile) -> bool {
        self.field.is_taken(self.deal.spot(tile))
    }

    pub fn tiles(&self) -> impl Iterator<Item = Tile> {
        self.deal.tiles().filter(|&tile| self.has(tile))
    }

    /// Whether the pair would remove a tile.
    #[inline]
    pub fn is_open(&self, pair: Pair) -> bool {
        let [a, b] = self.deal.ends(pair);
        (self.field.is_taken(a) || self.field.is_taken(b)) && self.field.joins(a, b)
    }

    #[inline]
    pub fn remove(&mut self, pair: Pair) {
        self.field.clear(self.deal.ends(pair));
    }

    /// A tile, gone or not, that an allowed choice joins to `tile`.
    #[inline]
    pub fn partner_of(
        &self,
        tile: Tile,
        is_allowed: &impl Fn(Choice) -> bool,
        steps: &mut u64,
    ) -> Option<Tile> {
        let name = self.deal.name(tile);
        let spot = self.deal.spot(tile);
        let is_enclosed = self.field.encloses(spot);
        *steps += 1 + name.tiles.len() as u64 / 8;
        name.tiles.clone().find(|&other| {
            let other_spot = self.deal.spot(other);
            if is_enclosed && !spot.touches(other_spot)
                || other == tile
                || !is_allowed(name.choice([tile, other]))
            {
                return false;
            }
            *steps += 1;
            self.field.joins(spot, other_spot)
        })
    }

    /// Removes all that the allowed choices can, and returns whether that is every tile. It stops
    /// early, and says so too, once the loss of a tile `is_decisive`.
    pub fn clears(
        &mut self,
        is_allowed: impl Fn(Choice) -> bool,
        is_decisive: impl Fn(&Self, Tile) -> bool,
        steps: &mut u64,
    ) -> bool {
        let mut has_moved = true;
        while std::mem::take(&mut has_moved) {
            let mut kept = 0;
            for index in 0..self.names.len() {
                let tiles = self.deal.names[usize::from(self.names[index])].tiles.clone();
                let mut has_tiles = false;
                for tile in tiles {
                    if !self.has(tile) {
                        continue;
                    }
                    let Some(partner) = self.partner_of(tile, &is_allowed, steps) else {
                        has_tiles = true;
                        continue;
                    };
                    self.remove([tile, partner]);
                    if is_decisive(self, tile) || is_decisive(self, partner) {
                        return true;
                    }
                    has_moved = true;
                }
                self.names[kept] = self.names[index];
                kept += usize::from(has_tiles);
            }
            self.names.truncate(kept);
        }
        self.names.is_empty()
    }
}
