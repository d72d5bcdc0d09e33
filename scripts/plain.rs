//! The known methods, written plainly, as the benchmark's baseline.
//!
//! Reads a board a line and prints an answer a line. A number as the argument caps the first rows
//! tried for a clock board, to time the chase on boards that it could never finish.

use std::io;

type Grid = Vec<Vec<u8>>;

/// Tries each first row of a four-state board, and chases it down.
fn clock(board: &Grid, most_first_rows: u64) -> Option<String> {
    let (rows, cols) = (board.len(), board[0].len());
    // A border of zeros, and one more row for what would be pressed below the board.
    let mut presses = vec![vec![0u8; cols + 2]; rows + 2];
    let chase = |first_row: u64| {
        for (col, times) in presses[1][1..=cols].iter_mut().enumerate() {
            *times = (first_row >> (2 * col) & 3) as u8;
        }
        let mut total = 0;
        for row in 1..=rows {
            for col in 1..=cols {
                let around = presses[row - 1][col] + presses[row][col - 1] + presses[row][col + 1];
                let hand = board[row - 1][col - 1] - b'0' + presses[row][col] + around;
                presses[row + 1][col] = (4 - hand % 4) % 4;
                total += u32::from(presses[row][col]);
            }
        }
        presses[rows + 1].iter().all(|&times| times == 0).then_some(total)
    };
    (0..most_first_rows.min(1 << (2 * cols))).filter_map(chase).min().map(|total| total.to_string())
}

/// Takes the smallest free letter, and starts again from A.
fn shisen(mut grid: Grid) -> Option<String> {
    let mut tiles = vec![Vec::new(); 26];
    for (row, line) in grid.iter().enumerate() {
        for (col, cell) in line.iter().enumerate().filter(|(_, cell)| cell.is_ascii_uppercase()) {
            tiles[usize::from(cell - b'A')].push((row, col));
        }
    }
    let mut order = String::new();
    while tiles.iter().any(|pair| !pair.is_empty()) {
        let is_free = |pair: &Vec<(usize, usize)>| {
            let &[(r1, c1), (r2, c2)] = &pair[..] else { return false };
            let is_clear = |cell: u8| cell == b'.' || cell == grid[r1][c1];
            [(r1, c2), (r2, c1)].into_iter().any(|(row, col)| {
                (c1.min(c2)..=c1.max(c2)).all(|c| is_clear(grid[row][c]))
                    && (r1..=r2).all(|r| is_clear(grid[r][col]))
            })
        };
        let letter = tiles.iter().position(is_free)?;
        tiles[letter].drain(..).for_each(|(row, col)| grid[row][col] = b'.');
        order.push(char::from(b'A' + letter as u8));
    }
    Some(order)
}

fn main() -> io::Result<()> {
    use io::Write;
    let most_first_rows =
        std::env::args().nth(1).and_then(|text| text.parse().ok()).unwrap_or(u64::MAX);
    let mut out = io::BufWriter::new(io::stdout().lock());
    for line in io::stdin().lines() {
        let grid: Grid = line?.split_terminator('/').map(Vec::from).collect();
        let answer =
            if grid[0][0].is_ascii_digit() { clock(&grid, most_first_rows) } else { shisen(grid) };
        writeln!(out, "{}", answer.as_deref().unwrap_or("IMPOSSIBLE"))?;
    }
    out.flush()
}
