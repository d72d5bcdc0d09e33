//! Always takes the first free pair. If that clears the board, no sequence can come before it.

use super::budget::Budget;
use super::deal::{Deal, Pair, Tile};
use super::field::{Occupancy, Sight};
use crate::puzzles::common::effort::Effort;
use crate::puzzles::common::solution::USUAL_SEARCH;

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
