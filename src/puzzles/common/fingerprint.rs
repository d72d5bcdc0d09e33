//! One value for all the boards that are one puzzle. Users store it, so it must never change.
//!
//! Rotations and reflections do not count. A board has eight *images*, numbered by three bits: bit 0
//! flips the rows, bit 1 flips the columns, and bit 2 transposes.

use std::hint::select_unpredictable;

use twox_hash::XxHash3_128;

use super::grid::GridView;

/// Codes from here on are the names of tiles, which do not count.
pub const FIRST_NAME: u16 = 256;

/// A cell's code as it is hashed.
type Code = [u8; 2];

/// What counts of a board, as a code for each cell in reading order.
pub struct CellCodes {
    pub codes: Vec<u16>,
    pub cols: usize,
}

impl CellCodes {
    /// For a puzzle in which every cell counts as it is.
    pub fn of_cells(grid: GridView<'_>) -> Self {
        Self { codes: grid.cells.iter().map(|&cell| cell.into()).collect(), cols: grid.cols }
    }

    /// The least hash of the board's images, of which `symmetries` has a bit for each that counts.
    /// Each is hashed as the puzzle's name, the states, the width and the codes, with names numbered
    /// in the order in which they come.
    pub fn fingerprint(&self, puzzle: &str, states: u8, symmetries: u8) -> u128 {
        let (rows, cols) = (self.codes.len().checked_div(self.cols).unwrap_or(0), self.cols);
        let by_row: Vec<Code> = self.codes.iter().map(|code| code.to_le_bytes()).collect();
        let mut by_col = by_row.clone();
        for (col, line) in by_col.chunks_exact_mut(rows.max(1)).enumerate() {
            for (row, code) in line.iter_mut().enumerate() {
                *code = by_row[row * cols + col];
            }
        }
        let mut names = Names::of(&self.codes);
        let mut bytes = [puzzle.as_bytes(), &[states, 0, 0], by_row.as_flattened()].concat();
        let mut least = u128::MAX;
        // Each image is the lines of one reading, first to last or last to first. The four readings
        // are by row and by column, each forwards and backwards.
        for (mut codes, images) in [(by_row, [[0, 1], [3, 2]]), (by_col, [[4, 6], [7, 5]])] {
            for [upright, flipped] in images {
                let width = if transposes(upright) { rows } else { cols };
                for image in
                    [upright, flipped].into_iter().filter(|image| symmetries >> image & 1 == 1)
                {
                    let (stated_width, room) = bytes[puzzle.len() + 1..].split_at_mut(2);
                    stated_width.copy_from_slice(&(width as u16).to_le_bytes());
                    let room = room.as_chunks_mut().0;
                    if image == upright {
                        room.copy_from_slice(&codes);
                    } else {
                        let lines = room.chunks_exact_mut(width.max(1)).rev();
                        for (to, from) in lines.zip(codes.chunks_exact(width.max(1))) {
                            to.copy_from_slice(from);
                        }
                    }
                    names.renumber(room);
                    least = least.min(XxHash3_128::oneshot(&bytes));
                }
                codes.reverse();
            }
        }
        least
    }
}

/// By code: its number in the image at hand, or 0 for a name that has not come. Empty if there are no names.
struct Names(Vec<u16>);

impl Names {
    fn of(codes: &[u16]) -> Self {
        let highest = codes.iter().fold(0, |highest, &code| code.max(highest));
        Self(if highest < FIRST_NAME { Vec::new() } else { (0..=highest).collect() })
    }

    fn renumber(&mut self, image: &mut [Code]) {
        let Some(names) = self.0.get_mut(FIRST_NAME.into()..) else { return };
        names.fill(0);
        let mut next = FIRST_NAME;
        for code in image {
            let number = &mut self.0[usize::from(u16::from_le_bytes(*code))];
            let is_new = *number == 0;
            *number = select_unpredictable(is_new, next, *number);
            next += u16::from(is_new);
            *code = number.to_le_bytes();
        }
    }
}

pub fn transposes(image: u8) -> bool {
    image & 4 != 0
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::base::vector::bits;
    use crate::testing::seeded;

    /// The cells of a board, in the reading order of one of its images.
    fn image(rows: usize, cols: usize, which: u8) -> impl Iterator<Item = usize> {
        let flipped = |at: usize, len: usize, flip: bool| if flip { len - 1 - at } else { at };
        let (lines, width) = if transposes(which) { (cols, rows) } else { (rows, cols) };
        (0..lines).flat_map(move |line| {
            (0..width).map(move |lane| {
                let (row, col) = if transposes(which) { (lane, line) } else { (line, lane) };
                flipped(row, rows, which & 1 != 0) * cols + flipped(col, cols, which & 2 != 0)
            })
        })
    }

    /// The plain twin.
    fn hash_of_image(CellCodes { codes, cols }: &CellCodes, which: u8) -> u128 {
        let rows = codes.len() / cols;
        let mut bytes = b"name\x07".to_vec();
        bytes.extend((if transposes(which) { rows } else { *cols } as u16).to_le_bytes());
        let mut names = Vec::new();
        for code in image(rows, *cols, which).map(|cell| codes[cell]) {
            if code >= FIRST_NAME && !names.contains(&code) {
                names.push(code);
            }
            let number = names.iter().position(|&name| name == code);
            bytes.extend(number.map_or(code, |number| FIRST_NAME + number as u16).to_le_bytes());
        }
        XxHash3_128::oneshot(&bytes)
    }

    proptest! {
        #![proptest_config(seeded(400))]

        #[test]
        fn a_fingerprint_is_the_least_hash_of_the_images_that_count(
            (cols, codes) in (1..12usize, 1..12usize, 250..270u16).prop_flat_map(|(rows, cols, end)| (Just(cols), vec(246..end, rows * cols))),
            symmetries in 1..=u8::MAX,
        ) {
            let cell_codes = CellCodes { codes, cols };
            let expected = bits(symmetries.into()).map(|which| hash_of_image(&cell_codes, which as u8)).min().unwrap();
            prop_assert_eq!(cell_codes.fingerprint("name", 7, symmetries), expected);
        }
    }
}
