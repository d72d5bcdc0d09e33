//! Plain searches for boards with rules. They share nothing with the solvers or the graders.

use std::collections::{HashMap, HashSet};

use crate::plain_onet::{Path, PlainOnet};

/// A hand for each cell, or `None` for a hole.
pub type Hands = Vec<Option<u8>>;

/// Whether a press at `from` turns `to`. `press` is a pattern's rows, or `lines`.
fn turns(
    press: &str,
    wraps: bool,
    (rows, cols): (i32, i32),
    from: (i32, i32),
    to: (i32, i32),
) -> bool {
    if press == "lines" {
        return from.0 == to.0 || from.1 == to.1;
    }
    let pattern = Vec::from_iter(press.split('/'));
    pattern.iter().zip(-(pattern.len() as i32 / 2)..).any(|(line, down)| {
        line.bytes().zip(-(line.len() as i32 / 2)..).any(|(cell, right)| {
            let gap = (from.0 + down - to.0, from.1 + right - to.1);
            cell == b'1' && (gap == (0, 0) || wraps && gap.0 % rows == 0 && gap.1 % cols == 0)
        })
    })
}

/// The best press grid of every solvable board, found by making every press grid in order.
pub fn best_presses(
    press: &str,
    wraps: bool,
    (rows, cols): (i32, i32),
    holes: &[usize],
    states: u8,
) -> HashMap<Hands, Vec<u8>> {
    let cells = (rows * cols) as usize;
    let place = |cell: usize| (cell as i32 / cols, cell as i32 % cols);
    let live = Vec::from_iter((0..cells).filter(|cell| !holes.contains(cell)));
    let turners = |cell: usize| {
        Vec::from_iter(
            live.iter()
                .copied()
                .filter(|&from| turns(press, wraps, (rows, cols), place(from), place(cell))),
        )
    };
    let turners = Vec::from_iter((0..cells).map(turners));
    let total = |presses: &[u8]| presses.iter().map(|&times| u32::from(times)).sum::<u32>();
    let mut best = HashMap::<Hands, Vec<u8>>::new();
    for mut number in 0..u32::from(states).pow(live.len() as u32) {
        let mut presses = vec![0; cells];
        for &cell in live.iter().rev() {
            presses[cell] = (number % u32::from(states)) as u8;
            number /= u32::from(states);
        }
        let hand = |cell: usize| {
            let turned: u8 = turners[cell].iter().map(|&from| presses[from]).sum();
            live.contains(&cell).then(|| (states - turned % states) % states)
        };
        let known = best.entry((0..cells).map(hand).collect()).or_insert(presses.clone());
        if total(&presses) < total(known) {
            *known = presses;
        }
    }
    best
}

type Cells = Vec<Vec<i32>>;

/// How far down and to the right a tile steps in the first half of the board, and in the second.
pub type Ways = [(i32, i32); 2];

pub fn fallen(mut cells: Cells, ways: Ways) -> Cells {
    let (rows, cols) = (cells.len(), cells[0].len());
    let way_at = |row: usize, col: usize| {
        let is_in_first =
            if ways[0].0 == 0 { col < cols - cols / 2 } else { row < rows - rows / 2 };
        ways[usize::from(!is_in_first)]
    };
    for _ in 0..cells.len() + cells[0].len() {
        for row in 0..cells.len() {
            for col in 0..cells[0].len() {
                let (down, right) = way_at(row, col);
                let (to_row, to_col) =
                    ((row as i32 + down) as usize, (col as i32 + right) as usize);
                if cells[row][col] > 0
                    && cells.get(to_row).and_then(|row| row.get(to_col)) == Some(&0)
                    && way_at(to_row, to_col) == (down, right)
                {
                    cells[to_row][to_col] = std::mem::take(&mut cells[row][col]);
                }
            }
        }
    }
    cells
}

/// Every legal move in order, with the board after it.
pub fn moves(cells: &Cells, is_inside: bool, way: Ways) -> Vec<(Path, Cells)> {
    let places = (0..cells.len()).flat_map(|row| (0..cells[0].len()).map(move |col| (row, col)));
    let mut tiles =
        Vec::from_iter(places.map(|(row, col)| (cells[row][col], (row as i32, col as i32))));
    tiles.retain(|&(name, _)| name > 0);
    tiles.sort();
    let mut moves = Vec::new();
    for (index, &(name, from)) in tiles.iter().enumerate() {
        for &(_, to) in tiles[index + 1..].iter().take_while(|other| other.0 == name) {
            let mut board = PlainOnet { cells: cells.clone(), is_inside, hopeless: HashSet::new() };
            if let Some(path) = board.best_path(from, to) {
                board.set(&path, 0);
                moves.push((path, fallen(board.cells, way)));
            }
        }
    }
    moves
}

/// The first clearing sequence when tiles fall that `way`, which may be none.
pub fn first_sequence(
    cells: &Cells,
    is_inside: bool,
    way: Ways,
    hopeless: &mut HashSet<Cells>,
) -> Option<Vec<Path>> {
    if cells.iter().flatten().all(|&cell| cell <= 0) {
        return Some(Vec::new());
    }
    if !hopeless.insert(cells.clone()) {
        return None;
    }
    moves(cells, is_inside, way).into_iter().find_map(|(path, after)| {
        Some([vec![path], first_sequence(&after, is_inside, way, hopeless)?].concat())
    })
}
