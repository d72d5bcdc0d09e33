//! Turns a solvable deal into an impossible one that looks the same.
//!
//! Played in rounds, the relaxed game has a neck: an early round that frees few tiles. Those are swapped
//! with others, always keeping as many equal neighbours, until the round frees none.

use crate::puzzles::common::{CellCodes, FIRST_NAME, Random, swap_counting};
use crate::puzzles::onet::solve::deal::Deal;
use crate::puzzles::onet::solve::relaxed::Relaxed;

/// How many swaps are tried for each tile.
const SWAPS_A_TILE: usize = 24;
const DISGUISING_SWAPS_A_TILE: usize = 60;
/// Distances that are off by so much in all tell nothing.
const NEARLY: i64 = 2;

/// Returns whether it has succeeded. `is_impossible` may see that before the neck has closed.
pub fn spoil(
    cells: &mut CellCodes,
    is_inside: bool,
    random: &mut Random,
    work: &mut u64,
    mut is_impossible: impl FnMut(&CellCodes) -> bool,
) -> bool {
    let tiles: Vec<_> =
        (0..cells.codes.len()).filter(|&cell| cells.codes[cell] >= FIRST_NAME).collect();
    let rounds = relaxed_rounds(cells, is_inside, usize::MAX);
    // The first round has the pairs that lie side by side, which stay as many.
    let neck = (1..rounds.len().div_ceil(2)).min_by_key(|&round| rounds[round].len()).unwrap_or(1);
    // A deal of falling tiles can be solvable, and yet stuck while they stay where they are.
    let mut freed = rounds.get(neck).filter(|freed| !freed.is_empty()).cloned();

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

/// Swaps tiles of an impossible deal until equal ones lie as far apart as in `original`, for as long as
/// it `is_impossible`. Returns whether they do, or nearly.
pub fn disguise(
    cells: &mut CellCodes,
    original: &CellCodes,
    random: &mut Random,
    work: &mut u64,
    mut is_impossible: impl FnMut(&CellCodes) -> bool,
) -> bool {
    let tiles =
        Vec::from_iter((0..cells.codes.len()).filter(|&cell| cells.codes[cell] >= FIRST_NAME));
    let last_name = cells.codes.iter().copied().max().unwrap_or(0);
    let mut excess = [0; 2];
    for name in FIRST_NAME..=last_name {
        let (ours, theirs) = (distances(cells, &[name]), distances(original, &[name]));
        excess = [0, 1].map(|which| excess[which] + ours[which] - theirs[which]);
    }
    let badness = |[all, nearest]: [i64; 2]| all.abs() + 2 * nearest.abs();
    for _ in 0..DISGUISING_SWAPS_A_TILE * tiles.len() {
        if badness(excess) == 0 {
            break;
        }
        let [a, b] = [(); 2].map(|()| tiles[random.index(tiles.len())]);
        let names = [cells.codes[a], cells.codes[b]];
        let before = distances(cells, &names);
        let is_alike = swap_counting(&mut cells.codes, cells.cols, a, b) == 0;
        let after = distances(cells, &names);
        let new = [0, 1].map(|which| excess[which] + after[which] - before[which]);
        *work += 4 * cells.codes.len() as u64;
        if is_alike && badness(new) < badness(excess) && is_impossible(cells) {
            excess = new;
        } else {
            cells.codes.swap(a, b);
        }
    }
    badness(excess) <= NEARLY
}

/// Over the tiles of some names, in steps along rows and columns: the sum of the distances within each
/// pair, and the sum of those from each tile to its nearest equal.
fn distances(cells: &CellCodes, names: &[u16]) -> [i64; 2] {
    let [mut all, mut nearest] = [0; 2];
    for &name in names {
        let tiles = (0..cells.codes.len()).filter(|&cell| cells.codes[cell] == name);
        let places = Vec::from_iter(tiles.map(|cell| (cell / cells.cols, cell % cells.cols)));
        for from in &places {
            let others = places.iter().filter(|&to| to != from);
            let steps = others.map(|to| (from.0.abs_diff(to.0) + from.1.abs_diff(to.1)) as i64);
            all += steps.clone().sum::<i64>();
            nearest += steps.min().unwrap_or(0);
        }
    }
    [all / 2, nearest]
}

/// The cells that each of the first rounds frees. The last has none if the game is stuck.
fn relaxed_rounds(cells: &CellCodes, is_inside: bool, most: usize) -> Vec<Vec<usize>> {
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
