//! One value for all the boards that are one puzzle. Users store it, so it must never change.

use twox_hash::XxHash3_128;

use super::grid::GridView;
use super::symmetry::{image, transposes};

/// Codes from here on are the names of tiles, which do not count.
pub const FIRST_NAME: u16 = 256;

/// What counts of a board, as a code for each cell in reading order.
pub struct Essence {
    pub codes: Vec<u16>,
    pub cols: usize,
}

impl Essence {
    /// For a puzzle in which every cell counts as it is.
    pub fn of_cells(grid: GridView<'_>) -> Self {
        Self { codes: grid.cells.iter().map(|&cell| cell.into()).collect(), cols: grid.cols }
    }

    /// The least hash of the board's eight images. Each is hashed as the puzzle's name, the states,
    /// the width and the codes, with names numbered in the order in which they come.
    pub fn fingerprint(&self, puzzle: &str, states: u8) -> u128 {
        let rows = self.codes.len().checked_div(self.cols).unwrap_or(0);
        let highest = self.codes.iter().max().map_or(0, |&code| usize::from(code));
        // Never empty: to fill no memory at a dangling address is very slow with AVX-512.
        let mut numbers = vec![0; highest.saturating_sub(FIRST_NAME.into()) + 1];
        let mut bytes = Vec::with_capacity(puzzle.len() + 3 + 2 * self.codes.len());
        let hash = |which: u8| {
            let width = if transposes(which) { rows } else { self.cols };
            bytes.clear();
            bytes.extend_from_slice(puzzle.as_bytes());
            bytes.push(states);
            bytes.extend_from_slice(&(width as u16).to_le_bytes());
            numbers.fill(0);
            let mut next_number = FIRST_NAME;
            image(rows, self.cols, which).for_each(|cell| {
                let mut code = self.codes[cell];
                if let Some(name) = code.checked_sub(FIRST_NAME) {
                    let number = &mut numbers[usize::from(name)];
                    if *number == 0 {
                        *number = next_number;
                        next_number += 1;
                    }
                    code = *number;
                }
                bytes.extend_from_slice(&code.to_le_bytes());
            });
            XxHash3_128::oneshot(&bytes)
        };
        (0..8).map(hash).min().unwrap_or(0)
    }
}
