//! Two quick ways to decide a deal without a search.
//!
//! If always taking the first free pair clears the board, no sequence can come before that one. If
//! walls shut in an odd number of one name's tiles, the board is impossible; the search cannot
//! count, and would try every pairing of them.

use super::budget::Budget;
use super::deal::{Deal, Pair, Tile};
use super::paths::{Occupancy, Sight};
use crate::puzzles::common::{Effort, USUAL_SEARCH};

/// The error has the pairs up to a dead end or the limit, which says nothing of the board.
pub fn play(deal: &Deal, effort: &Effort, steps: &mut u64) -> Result<Vec<Pair>, Vec<Pair>> {
    let mut budget = Budget::new(effort, USUAL_SEARCH);
    let mut sequence = Vec::with_capacity(deal.spots.len() / 2);
    let cleared = play_within(deal, &mut budget, &mut sequence);
    *steps += budget.steps;
    if cleared.is_some() { Ok(sequence) } else { Err(sequence) }
}

fn play_within(deal: &Deal, budget: &mut Budget<'_>, sequence: &mut Vec<Pair>) -> Option<()> {
    let mut field = deal.field.clone();
    let mut left: Vec<Vec<Tile>> =
        deal.names.iter().map(|name| name.tiles.clone().collect()).collect();
    let mut sights = Vec::new();
    while !left.is_empty() {
        budget.check().ok()?;
        let (name, pair) = left.iter().enumerate().find_map(|(name, tiles)| {
            budget.steps += tiles.len() as u64;
            Some((name, first_free(deal, &field, tiles, &mut sights)?))
        })?;
        left[name].retain(|tile| !pair.contains(tile));
        if left[name].is_empty() {
            left.remove(name);
        }
        field.clear(deal.ends(pair));
        sequence.push(pair);
    }
    Some(())
}

/// The first free pair among the `tiles` of one name. `sights` is only room to work in.
fn first_free(
    deal: &Deal,
    field: &Occupancy,
    tiles: &[Tile],
    sights: &mut Vec<Sight>,
) -> Option<Pair> {
    sights.clear();
    sights.extend(tiles.iter().map(|&tile| field.sight(deal.spot(tile))));
    sights.iter().enumerate().find_map(|(first, sight)| {
        let later = sights[first + 1..].iter().position(|other| field.links(sight, other))?;
        Some([tiles[first], tiles[first + 1 + later]])
    })
}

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
