//! Sees that walls shut in an odd number of one name's tiles.
//!
//! The search cannot count. It would try every pairing of them before it gave up.

use super::deal::{Deal, Tile};
use super::field::Occupancy;

pub fn has_odd_group(deal: &Deal, steps: &mut u64) -> bool {
    let walls = deal.walls();
    // The relaxed game, or a few dead ends, settle a name of up to four tiles.
    for name in deal.names.iter().filter(|name| name.tiles.len() > 4) {
        let mut ungrouped = Vec::from_iter(name.tiles.clone());
        while !ungrouped.is_empty() {
            remove_group(deal, &walls, &mut ungrouped, steps);
            if ungrouped.len() % 2 == 1 {
                return true;
            }
        }
    }
    false
}

/// Removes one tile, and all that paths around the `walls` link to it.
fn remove_group(deal: &Deal, walls: &Occupancy, tiles: &mut Vec<Tile>, steps: &mut u64) {
    let mut reached = Vec::from_iter(tiles.pop());
    while let Some(tile) = reached.pop() {
        *steps += tiles.len() as u64;
        let is_joined = |other: &mut Tile| walls.joins(deal.spot(tile), deal.spot(*other));
        reached.extend(tiles.extract_if(.., is_joined));
    }
}
