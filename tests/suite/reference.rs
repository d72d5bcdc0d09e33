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

/// Onet by trying every move in order. Cells are 0 for empty, -1 for a wall, and else a name.
pub struct PlainOnet {
    pub cells: Vec<Vec<i32>>,
    pub is_inside: bool,
    pub hopeless: std::collections::HashSet<Vec<Vec<i32>>>,
}

pub type Path = Vec<(i32, i32)>;

impl PlainOnet {
    fn is_open(&self, (row, col): (i32, i32)) -> bool {
        let (rows, cols) = (self.cells.len() as i32, self.cells[0].len() as i32);
        if (0..rows).contains(&row) && (0..cols).contains(&col) {
            return self.cells[row as usize][col as usize] == 0;
        }
        !self.is_inside && (-1..=rows).contains(&row) && (-1..=cols).contains(&col)
    }

    /// Every way to go on from `path`, whose last segment was not along a row if `along_row`.
    fn paths_on(&self, path: &Path, along_row: bool, to: (i32, i32), found: &mut Vec<Path>) {
        for sign in [-1, 1] {
            let step = |(row, col): (i32, i32)| {
                if along_row { (row, col + sign) } else { (row + sign, col) }
            };
            let mut at = step(path[path.len() - 1]);
            while at != to && self.is_open(at) {
                if path.len() < 3 {
                    self.paths_on(&[&path[..], &[at]].concat(), !along_row, to, found);
                }
                at = step(at);
            }
            if at == to {
                found.push([&path[..], &[to]].concat());
            }
        }
    }

    pub fn best_path(&self, from: (i32, i32), to: (i32, i32)) -> Option<Path> {
        let mut found = Vec::new();
        for along_row in [false, true] {
            self.paths_on(&vec![from], along_row, to, &mut found);
        }
        let length = |path: &Path| {
            path.windows(2).map(|p| (p[0].0 - p[1].0).abs() + (p[0].1 - p[1].1).abs()).sum::<i32>()
        };
        found.into_iter().min_by_key(|path| (path.len(), length(path), path.clone()))
    }

    pub fn set(&mut self, path: &Path, name: i32) {
        for (row, col) in [path[0], path[path.len() - 1]] {
            self.cells[row as usize][col as usize] = name;
        }
    }

    /// The first clearing sequence, as names and paths.
    pub fn solve(&mut self) -> Option<Vec<(i32, Path)>> {
        let mut tiles = Vec::new();
        for (cells, row) in self.cells.iter().zip(0..) {
            tiles.extend(
                cells
                    .iter()
                    .zip(0..)
                    .filter(|(name, _)| **name > 0)
                    .map(|(&name, col)| (name, (row, col))),
            );
        }
        tiles.sort();
        if tiles.is_empty() {
            return Some(Vec::new());
        }
        if self.hopeless.contains(&self.cells) {
            return None;
        }
        for (index, &(name, from)) in tiles.iter().enumerate() {
            for &(_, to) in tiles[index + 1..].iter().take_while(|other| other.0 == name) {
                let Some(path) = self.best_path(from, to) else { continue };
                self.set(&path, 0);
                let rest = self.solve();
                self.set(&path, name);
                if let Some(rest) = rest {
                    return Some([vec![(name, path)], rest].concat());
                }
            }
        }
        self.hopeless.insert(self.cells.clone());
        None
    }
}
