//! The relaxed game, in which a tile may go with a partner that has already gone. What it cannot
//! remove, no pairing can.

use super::deal::{Choice, Deal, Name, Pair, Tile};
use super::field::{Field, Sight};

#[derive(Clone)]
pub struct Relaxed<'a> {
    deal: &'a Deal,
    pub field: Field,
    /// The names that may still have tiles.
    names: Vec<u16>,
    /// Of the name that is being looked at.
    sights: Vec<Sight>,
}

impl<'a> Relaxed<'a> {
    pub fn new(deal: &'a Deal, field: Field) -> Self {
        let names = (0..deal.names.len() as u16).collect();
        Self { deal, field, names, sights: Vec::new() }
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

    /// Whether a path joins `tile` to another of its name, gone or not.
    pub fn is_free(&self, tile: Tile) -> bool {
        let mut others = self.deal.name(tile).tiles.clone().filter(|&other| other != tile);
        others.any(|other| self.field.joins(self.deal.spot(tile), self.deal.spot(other)))
    }

    /// Removes all that the allowed choices can, and returns whether that is every tile. It stops
    /// early, and says so too, once the loss of a tile `is_decisive`.
    #[inline(always)]
    pub fn clears(
        &mut self,
        is_allowed: impl Fn(Choice) -> bool,
        is_decisive: impl Fn(&Self, Tile) -> bool,
        steps: &mut u64,
    ) -> bool {
        // Goes round the names until all have been looked at since the last removal.
        let (mut index, mut unchanged) = (0, 0);
        while unchanged < self.names.len() {
            index = if index < self.names.len() { index } else { 0 };
            let name = &self.deal.names[usize::from(self.names[index])];
            self.look_from(name);
            *steps += name.tiles.len() as u64 / 2;
            let mut has_tiles = false;
            unchanged += 1;
            for (tile, place) in name.tiles.clone().zip(0..) {
                if !self.has(tile) {
                    continue;
                }
                let Some(partner) = self.partner_of(name, place, &is_allowed, steps) else {
                    has_tiles = true;
                    continue;
                };
                self.remove([tile, partner]);
                if is_decisive(self, tile) || is_decisive(self, partner) {
                    return true;
                }
                unchanged = 0;
            }
            if has_tiles {
                index += 1;
            } else {
                self.names.remove(index);
                unchanged = unchanged.saturating_sub(1);
            }
        }
        self.names.is_empty()
    }

    #[inline(always)]
    fn look_from(&mut self, name: &Name) {
        let spots = &self.deal.spots[usize::from(name.tiles.start)..usize::from(name.tiles.end)];
        self.sights.clear();
        self.sights.extend(spots.iter().map(|&spot| self.field.sight(spot)));
    }

    /// A tile, gone or not, that an allowed choice joins to the one at `place` among its name's.
    #[inline(always)]
    fn partner_of(
        &self,
        name: &Name,
        place: usize,
        is_allowed: &impl Fn(Choice) -> bool,
        steps: &mut u64,
    ) -> Option<Tile> {
        let tile = name.tiles.start + place as Tile;
        let sight = &self.sights[place];
        *steps += name.tiles.len() as u64 / 6;
        for (other, other_sight) in name.tiles.clone().zip(&self.sights) {
            if sight.meets(other_sight) & (other != tile) && is_allowed(name.choice([tile, other]))
            {
                *steps += 1;
                if self.field.links(sight, other_sight) {
                    return Some(other);
                }
            }
        }
        None
    }
}
