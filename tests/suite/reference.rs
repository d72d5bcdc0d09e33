//! Plain, slow and obviously right solvers, which share nothing with the real ones.

use std::collections::{HashMap, VecDeque};

pub type Grid = Vec<Vec<u8>>;

pub fn spell(grid: &Grid, cell: impl Fn(u8) -> char) -> String {
    grid.iter()
        .map(|row| row.iter().map(|&value| cell(value)).chain(['/']).collect::<String>())
        .collect()
}

pub fn digits(grid: &Grid) -> String {
    spell(grid, |hand| char::from(b'0' + hand))
}

pub fn press(hands: &mut Grid, (row, col): (usize, usize), times: u8, states: u8) {
    for (r, line) in hands.iter_mut().enumerate().filter(|(r, _)| r.abs_diff(row) <= 1) {
        for (c, hand) in line.iter_mut().enumerate() {
            if r.abs_diff(row) + c.abs_diff(col) <= 1 {
                *hand = (*hand + times) % states;
            }
        }
    }
}

/// The fewest presses of every solvable board, by breadth-first search back from the cleared one.
pub fn clock_distances(rows: usize, cols: usize, states: u8) -> HashMap<Grid, u32> {
    let cleared = vec![vec![0; cols]; rows];
    let mut distances = HashMap::from([(cleared.clone(), 0)]);
    let mut queue = VecDeque::from([cleared]);
    while let Some(board) = queue.pop_front() {
        let distance = distances[&board] + 1;
        for cell in 0..rows * cols {
            let mut earlier = board.clone();
            press(&mut earlier, (cell / cols, cell % cols), states - 1, states);
            distances.entry(earlier.clone()).or_insert_with(|| {
                queue.push_back(earlier);
                distance
            });
        }
    }
    distances
}

/// The best press grid, by chasing every first row: fewest presses, then first in reading order.
pub fn clock_by_chasing(board: &Grid, states: u8) -> Option<(u32, Grid)> {
    let (rows, cols) = (board.len(), board[0].len());
    let chase = |first_row: u32| {
        let (mut hands, mut presses) = (board.clone(), vec![vec![0; cols]; rows]);
        for (row, col) in (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col))) {
            presses[row][col] = match row {
                0 => (first_row / u32::from(states).pow(col as u32) % u32::from(states)) as u8,
                _ => (states - hands[row - 1][col]) % states,
            };
            press(&mut hands, (row, col), presses[row][col], states);
        }
        let total = presses.iter().flatten().map(|&times| u32::from(times)).sum();
        hands.iter().flatten().all(|&hand| hand == 0).then_some((total, presses))
    };
    (0..u32::from(states).pow(cols as u32)).filter_map(chase).min()
}

/// Whether no press changes the weighted sum, while the board's own is not 0.
pub fn proves_impossible(board: &Grid, proof: &str, states: u8) -> bool {
    let weights: Grid = proof
        .split_terminator('/')
        .map(|row| row.bytes().map(|digit| digit - b'0').collect())
        .collect();
    let (rows, cols) = (board.len(), board[0].len());
    let weigh = |hands: &Grid| {
        let products = hands
            .iter()
            .flatten()
            .zip(weights.iter().flatten())
            .map(|(&h, &w)| u32::from(h) * u32::from(w));
        products.sum::<u32>() % u32::from(states)
    };
    let is_unmoved_by = |cell: usize| {
        let mut hands = vec![vec![0; cols]; rows];
        press(&mut hands, (cell / cols, cell % cols), 1, states);
        weigh(&hands) == 0
    };
    weights.len() == rows
        && weights.iter().all(|row| row.len() == cols)
        && weigh(board) != 0
        && (0..rows * cols).all(is_unmoved_by)
}

/// Whether a walk from `at` that may turn `bends` more times reaches the other tile of `letter`.
fn reaches(grid: &Grid, at: (usize, usize), step: (isize, isize), bends: u8, letter: u8) -> bool {
    let next = (at.0.wrapping_add_signed(step.0), at.1.wrapping_add_signed(step.1));
    match grid.get(next.0).and_then(|row| row.get(next.1)) {
        Some(b'.') => {
            let turns = [(step.1, step.0), (-step.1, -step.0)];
            reaches(grid, next, step, bends, letter)
                || bends > 0 && turns.iter().any(|&turn| reaches(grid, next, turn, 0, letter))
        }
        cell => cell == Some(&letter),
    }
}

fn free_letters(grid: &Grid) -> Vec<u8> {
    let is_free = |&letter: &u8| {
        let tile = grid
            .iter()
            .enumerate()
            .find_map(|(row, line)| Some((row, line.iter().position(|&cell| cell == letter)?)));
        tile.is_some_and(|at| {
            [(0, 1), (0, -1), (1, 0), (-1, 0)]
                .iter()
                .any(|&step| reaches(grid, at, step, 1, letter))
        })
    };
    (b'A'..=b'Z').filter(is_free).collect()
}

/// Plays until stuck, taking up to `at_once` free letters a turn. Returns the turns, and what is left.
pub fn shisen_play(board: &Grid, at_once: usize) -> (Vec<String>, String) {
    let (mut grid, mut turns) = (board.clone(), Vec::new());
    loop {
        let taken: Vec<u8> = free_letters(&grid).into_iter().take(at_once).collect();
        if taken.is_empty() {
            return (
                turns,
                ('A'..='Z').filter(|&letter| grid.concat().contains(&(letter as u8))).collect(),
            );
        }
        grid.iter_mut().flatten().filter(|cell| taken.contains(cell)).for_each(|cell| *cell = b'.');
        turns.push(String::from_utf8(taken).unwrap());
    }
}
