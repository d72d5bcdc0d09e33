//! Finds the first sequence that clears a deal: at each step, the first free pair that some
//! solution still has.
//!
//! `quick` greed often clears the board, and the `relaxed` game often shows that nothing can.
//! Otherwise `search` looks for a pairing, and learns from dead ends through `logic`. Tiles that
//! fall need the plain search in `falling`, which plays a `game`. All of them test `paths` between
//! the tiles of a `deal`. Apart from all that, `win_rate` plays at random, and `free_pairs` tells it
//! what can go. Start with [`solve`].

pub mod budget;
pub mod deal;
pub mod falling;
pub mod free_pairs;
pub mod game;
pub mod logic;
pub mod paths;
pub mod quick;
pub mod relaxed;
pub mod search;
pub mod win_rate;

use std::ops::Range;

use self::budget::{NANOSECONDS_A_STEP, OutOfSteps};
use self::deal::{Deal, Pair, Tile};
use self::falling::FallingSearch;
use self::game::Game;
use self::paths::{Occupancy, Spot, best_move};
use self::quick::has_odd_group;
use self::relaxed::Relaxed;
use self::search::PairingSearch;
use super::board::Coded;
use super::ruleset::{Fall, OnetRules};
use crate::puzzles::common::{Effort, Grid, Move, Ruleset, Solution, Status};

/// The pairs in order, or `None` if the board is impossible.
type Sequence = Result<Option<Vec<Pair>>, OutOfSteps>;

pub fn solve(grid: &Grid, rules: OnetRules, effort: &mut Effort, solution: &mut Solution) {
    let coded = Coded::of(grid.view());
    let deal = Deal::new(&coded.cells, rules.is_inside);
    let mut steps = grid.len() as u64;
    let mut proof = String::new();
    let found = match rules.fall {
        Some(fall) => {
            let mut search = FallingSearch::new(&deal, fall, effort);
            let found = search.first_sequence(None);
            steps += search.cost();
            found
        }
        None => search_pairings(grid, &deal, effort, (&mut steps, &mut proof)),
    };
    effort.charge(NANOSECONDS_A_STEP.saturating_mul(steps));
    match found {
        Ok(Some(pairs)) => {
            solution.start(Status::Solved);
            let names = pairs
                .iter()
                .map(|pair| coded.names[usize::from(deal.name_of[usize::from(pair[0])])]);
            solution.answer = Vec::from_iter(names).join(" ");
            if effort.detail.moves {
                solution.moves = moves_of(&deal, rules.fall, &pairs);
            }
            if effort.detail.difficulty && rules.fall.is_none() {
                solution.difficulty = rounds_of(&deal, pairs);
            }
        }
        Ok(None) => {
            solution.start(Status::Impossible);
            solution.proof = proof;
        }
        Err(OutOfSteps) => {
            let limit = effort.search.max_search.unwrap_or(rules.usual_search());
            solution.give_up("finding the first clearing sequence takes more steps than", limit);
        }
    }
}

/// For tiles that stay where they are. Many solvable boards and most impossible ones need no search.
fn search_pairings(
    grid: &Grid,
    deal: &Deal,
    effort: &Effort,
    (steps, proof): (&mut u64, &mut String),
) -> Sequence {
    let greedy = match quick::play(deal, effort, steps) {
        Ok(pairs) => return Ok(Some(pairs)),
        Err(pairs) => pairs,
    };
    let stuck = Relaxed::played_out_after(deal, &greedy, steps);
    let is_stuck = stuck.tiles().next().is_some();
    if is_stuck && effort.detail.proof {
        *proof = stuck_grid(grid, &stuck).to_string();
    }
    if is_stuck || has_odd_group(deal, steps) {
        return Ok(None);
    }
    let mut search = PairingSearch::new(deal, effort);
    let found = first_sequence(deal, &mut search, &greedy);
    *steps += search.budget.steps;
    found
}

/// `greedy` is some start of the game that always takes the first free pair.
pub fn first_sequence(deal: &Deal, search: &mut PairingSearch<'_>, greedy: &[Pair]) -> Sequence {
    search.try_first(greedy);
    let Some(mut known) = search.find(None)? else { return Ok(None) };
    let mut field = deal.field.clone();
    let mut sequence = Vec::new();
    loop {
        // Until this game leaves the greedy one, no earlier tile is free.
        let next_greedy = greedy.strip_prefix(&sequence[..]).and_then(<[_]>::first);
        let tiles = next_greedy.map_or(0, |pair| pair[0])..deal.tiles().end;
        let Some(pair) = first_pair(deal, &field, tiles, &mut known, search)? else { break };
        search.settle(deal.choice(pair), &known);
        field.clear(deal.ends(pair));
        sequence.push(pair);
    }
    debug_assert_eq!(2 * sequence.len(), deal.spots.len());
    Ok(Some(sequence))
}

/// `known` has each tile's partner in some solution, and is made one that has the pair.
fn first_pair(
    deal: &Deal,
    field: &Occupancy,
    tiles: Range<Tile>,
    known: &mut Vec<Tile>,
    search: &mut PairingSearch<'_>,
) -> Result<Option<Pair>, OutOfSteps> {
    for tile in tiles.filter(|&tile| field.is_taken(deal.spot(tile))) {
        search.budget.check()?;
        for other in tile + 1..deal.name(tile).tiles.end {
            let pair = [tile, other];
            let choice = deal.choice(pair);
            search.budget.steps += 1;
            if search.is_ruled_out(choice) || !field.joins(deal.spot(tile), deal.spot(other)) {
                continue;
            }
            if known[usize::from(tile)] != other {
                let Some(solution) = search.find(Some(choice))? else { continue };
                *known = solution;
            }
            return Ok(Some(pair));
        }
    }
    Ok(None)
}

fn moves_of(deal: &Deal, fall: Option<Fall>, pairs: &[Pair]) -> Vec<Move> {
    let mut game = Game::new(deal, fall);
    let mut moves = Vec::new();
    for &pair in pairs {
        let (field, spots) = game.view();
        moves.extend(best_move(field, pair.map(|tile| spots[usize::from(tile)])));
        game.remove(pair);
    }
    moves
}

/// How many rounds clear the board, when each removes every free pair of a solution.
pub fn rounds_of(deal: &Deal, mut pairs: Vec<Pair>) -> u32 {
    let mut field = deal.field.clone();
    let mut rounds = 0;
    while !pairs.is_empty() {
        let before = field.clone();
        let is_free = |pair: &mut Pair| before.joins(deal.spot(pair[0]), deal.spot(pair[1]));
        for pair in pairs.extract_if(.., is_free) {
            field.clear(deal.ends(pair));
        }
        rounds += 1;
    }
    rounds
}

/// The board with only the walls, and the tiles that `stuck` still has.
pub fn stuck_grid(grid: &Grid, stuck: &Relaxed<'_>) -> Grid {
    let word = |cell: usize| {
        let is_left = stuck.field.is_taken(Spot::of(cell, grid.cols()));
        if is_left { grid.view().word(cell) } else { "." }
    };
    Grid::of_words(grid.cols(), (0..grid.len()).map(word))
}

/// One search answers for every pair, so that what it learns of one serves the next.
pub fn hints(grid: &Grid, rules: OnetRules, effort: &mut Effort) -> Option<Vec<Move>> {
    let deal = Deal::new(&Coded::of(grid.view()).cells, rules.is_inside);
    let mut free = Vec::new();
    Game::new(&deal, rules.fall).free_pairs(&mut free);
    let (are_good, steps): (Result<Vec<_>, _>, _) = match rules.fall {
        Some(fall) => {
            let mut search = FallingSearch::new(&deal, fall, effort);
            let is_good = |&pair: &Pair| Ok(search.first_sequence(Some(pair))?.is_some());
            (free.iter().map(is_good).collect(), search.cost())
        }
        None => {
            let mut search = PairingSearch::new(&deal, effort);
            (are_in_some_pairing(&deal, &free, &mut search), search.budget.steps)
        }
    };
    effort.charge(NANOSECONDS_A_STEP.saturating_mul(steps));
    let good = free.into_iter().zip(are_good.ok()?).filter(|&(_, is_good)| is_good);
    good.map(|(pair, _)| best_move(&deal.field, deal.ends(pair))).collect()
}

/// Each pairing that is found answers for all of its pairs.
fn are_in_some_pairing(
    deal: &Deal,
    pairs: &[Pair],
    search: &mut PairingSearch<'_>,
) -> Result<Vec<bool>, OutOfSteps> {
    let mut are_good = vec![false; pairs.len()];
    for (index, &pair) in pairs.iter().enumerate() {
        if !are_good[index]
            && let Some(partners) = search.find(Some(deal.choice(pair)))?
        {
            for (is_good, &[a, b]) in are_good.iter_mut().zip(pairs) {
                *is_good |= partners[usize::from(a)] == b;
            }
        }
    }
    Ok(are_good)
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::base::searches::Stop;
    use crate::puzzles::common::random::Random;
    use crate::puzzles::common::solution::{Detail, Search};
    use crate::testing::plain_onet::PlainOnet;

    /// No board that a plain search can decide fills the real store of clauses, so this shrinks it.
    #[test]
    fn a_search_that_keeps_forgetting_agrees_with_a_plain_one() {
        const LEARNED: usize = 3;
        let search = Search { max_search: Some(1 << 20), ..Search::default() };
        let effort = Effort::new(search, Detail::ALL, Stop::default());
        let mut having_forgotten = 0;
        for seed in 0..1500 {
            let mut cells: Vec<i32> = (0..26).map(|tile| 1 + tile / 6).chain([-1; 4]).collect();
            Random::new(seed, 0, 0).shuffle(&mut cells);
            let words =
                Vec::from_iter(cells.iter().map(|cell| cell.to_string().replace("-1", "*")));
            let grid = Grid::of_words(6, words.iter().map(String::as_str));
            let deal = Deal::new(&Coded::of(grid.view()).cells, true);

            let mut roomy = PairingSearch::new(&deal, &effort);
            let given = roomy.logic.clause_count();
            let _ = first_sequence(&deal, &mut roomy, &[]);
            if roomy.logic.clause_count() <= given + LEARNED {
                continue;
            }
            let mut forgetful = PairingSearch::new(&deal, &effort);
            forgetful.logic.forget_after(LEARNED);
            let Ok(found) = first_sequence(&deal, &mut forgetful, &[]) else { continue };
            having_forgotten += 1;

            let cells = cells.chunks(6).map(Vec::from).collect();
            let expected =
                PlainOnet { cells, is_inside: true, hopeless: Default::default() }.solve();
            let plain_corners = |(_, path): (i32, Vec<(i32, i32)>)| {
                Vec::from_iter(path.into_iter().map(|(row, col)| (row.into(), col.into())))
            };
            let corners = |step: Move| Vec::from_iter(step.corners());
            assert_eq!(
                found.map(|pairs| Vec::from_iter(
                    moves_of(&deal, None, &pairs).into_iter().map(corners)
                )),
                expected.map(|moves| Vec::from_iter(moves.into_iter().map(plain_corners))),
                "{grid}"
            );
        }
        assert!(having_forgotten >= 50, "{having_forgotten}");
    }
}
