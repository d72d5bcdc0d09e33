//! The cells and limits of a shisen board.

use crate::puzzles::common::descriptor::{Alphabet, Descriptor};
use crate::puzzles::common::fingerprint::{CellCodes, FIRST_NAME};
use crate::puzzles::common::grid::GridView;
use crate::puzzles::common::names::{EMPTY, WALL};

pub const MAX_SIDE: usize = 1000;
pub const LETTERS: usize = 26;

pub const SHISEN: Descriptor = Descriptor {
    name: "shisen",
    max_side: MAX_SIDE,
    cells: Alphabet {
        ranges: &[b'A'..=b'Z', EMPTY..=EMPTY, WALL..=WALL],
        words: &["letters", "'.'", "'*'"],
        are_words: false,
        kind_with_holes: None,
        risky_runs: &[b".", b"NULL"],
    },
    has_hands: false,
    usual_size: (8, 8),
    quick_search: 0,
    recipe_flags: &["--pairs", "--walls"],
    cell_codes,
};

/// An empty row or column blocks no path and opens none, so it is left out.
fn cell_codes(grid: GridView<'_>) -> CellCodes {
    let is_used = |row: &&[u8]| row.iter().fold(false, |any, &cell| any | (cell != EMPTY));
    let rows: Vec<_> = grid.cells.chunks(grid.cols).filter(is_used).collect();
    let cols: Vec<_> =
        (0..grid.cols).filter(|&col| rows.iter().any(|row| row[col] != EMPTY)).collect();
    let code = |cell: u8| {
        if cell.is_ascii_uppercase() { FIRST_NAME + u16::from(cell - b'A') } else { cell.into() }
    };
    let mut codes = Vec::with_capacity(rows.len() * cols.len());
    for row in rows {
        codes.extend(cols.iter().map(|&col| code(row[col])));
    }
    CellCodes { codes, cols: cols.len() }
}
