//! Turns a solvable deal into an impossible one that looks the same.
//!
//! Played in rounds, the relaxed game has a neck: an early round that frees few tiles. Those are swapped
//! with others, always keeping as many equal neighbours, until the round frees none.

use super::deal::Deal;
use super::relaxed::Relaxed;
use crate::puzzles::common::fingerprint::{Essence, FIRST_NAME};
use crate::puzzles::common::neighbours::swap_counting;
use crate::puzzles::common::random::Random;

/// So many swaps are tried, for each tile.
const SWAPS_A_TILE: usize = 24;

/// Returns whether it has succeeded. `is_impossible` may see that before the neck has closed.
pub fn spoil(
    cells: &mut Essence,
    is_inside: bool,
    random: &mut Random,
    work: &mut u64,
    mut is_impossible: impl FnMut(&Essence) -> bool,
) -> bool {
    let tiles: Vec<_> =
        (0..cells.codes.len()).filter(|&cell| cells.codes[cell] >= FIRST_NAME).collect();
    let rounds = relaxed_rounds(cells, is_inside, usize::MAX);
    // The first round has the pairs that lie side by side, which stay as many.
    let neck = (1..rounds.len().div_ceil(2)).min_by_key(|&round| rounds[round].len()).unwrap_or(1);
    let mut freed = rounds.get(neck).cloned();

    for _ in 0..SWAPS_A_TILE * tiles.len() {
        let suspects = freed.as_ref().unwrap_or(&tiles);
        let [a, b] = [suspects, &tiles].map(|cells| cells[random.index(cells.len())]);
        if cells.codes[a] == cells.codes[b] {
            continue;
        }
        if swap_counting(&mut cells.codes, cells.cols, a, b) != 0 {
            cells.codes.swap(a, b);
            continue;
        }
        *work += (40 * (neck + 2) * tiles.len()) as u64;
        let rounds = relaxed_rounds(cells, is_inside, neck + 1);
        if rounds.last().is_some_and(Vec::is_empty) {
            return true;
        }
        let width = |freed: Option<&Vec<usize>>| freed.map_or(usize::MAX, Vec::len);
        if width(rounds.get(neck)) > width(freed.as_ref()) {
            cells.codes.swap(a, b);
            continue;
        }
        if is_impossible(cells) {
            return true;
        }
        freed = rounds.get(neck).cloned();
    }
    false
}

/// The cells that each of the first rounds frees. The last has none if the game is stuck.
fn relaxed_rounds(cells: &Essence, is_inside: bool, most: usize) -> Vec<Vec<usize>> {
    let deal = Deal::new(cells, is_inside);
    let mut game = Relaxed::new(&deal, deal.field.clone());
    let mut rounds: Vec<Vec<usize>> = Vec::new();
    while rounds.len() < most
        && game.tiles().next().is_some()
        && !rounds.last().is_some_and(Vec::is_empty)
    {
        let freed: Vec<_> = game.tiles().filter(|&tile| game.is_free(tile)).collect();
        for &tile in &freed {
            game.remove([tile, tile]);
        }
        let points = freed.iter().map(|&tile| deal.spot(tile).point());
        rounds.push(points.map(|(row, col)| row * cells.cols + col).collect());
    }
    rounds
}
