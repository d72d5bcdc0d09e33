//! One value for all the boards that are one puzzle. Users store it, so it must never change.

use std::hint::select_unpredictable;
use std::sync::OnceLock;

use fearless_simd::{Level, prelude::*, u8x64};
use twox_hash::XxHash3_128;

use super::grid::GridView;
use super::symmetry::{image, transposes};
use crate::vector::bits::bits;
use crate::vector::dispatch::dispatch;

/// Codes from here on are the names of tiles, which do not count.
pub const FIRST_NAME: u16 = 256;
/// Boards of up to so many cells have a vector kernel, unless their rules take long to spell.
const SMALL: usize = 64;
const LONGEST_HEADING: usize = 32;

/// Two of the images.
const UPRIGHT: u8 = 0;
const TRANSPOSED: u8 = 4;

/// As it is hashed.
type Code = [u8; 2];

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

    /// The least hash of the board's images, of which `symmetries` has a bit for each that counts.
    /// Each is hashed as the puzzle's name, the states, the width and the codes, with names numbered
    /// in the order in which they come.
    pub fn fingerprint(&self, puzzle: &str, states: u8, symmetries: u8) -> u128 {
        let heading = Heading { puzzle, states, cols: self.cols, rows: self.rows() };
        if (1..=SMALL).contains(&self.codes.len()) && heading.len() <= LONGEST_HEADING {
            return dispatch!(Level::new(), simd => self.fingerprint_of_small(simd, heading, symmetries));
        }
        self.fingerprint_of_any(heading, symmetries)
    }

    fn rows(&self) -> usize {
        self.codes.len().checked_div(self.cols).unwrap_or(0)
    }

    /// Every image is the lines of one of four readings, first to last or last to first.
    fn fingerprint_of_any(&self, heading: Heading<'_>, symmetries: u8) -> u128 {
        let Heading { rows, cols, .. } = heading;
        let by_row: Vec<Code> = self.codes.iter().map(|code| code.to_le_bytes()).collect();
        let mut by_col = by_row.clone();
        for (col, line) in by_col.chunks_exact_mut(rows.max(1)).enumerate() {
            for (row, code) in line.iter_mut().enumerate() {
                *code = by_row[row * cols + col];
            }
        }
        let mut names = Names::of(&self.codes);
        let mut bytes = vec![0; heading.len() + 2 * by_row.len()];
        let mut least = u128::MAX;
        // For each reading: the image that has its lines in order, and the one that has them reversed.
        for (mut codes, width, [image, flipped]) in [(by_row, cols, [0, 1]), (by_col, rows, [4, 6])]
        {
            for [image, flipped] in [[image, flipped], [image ^ 3, flipped ^ 3]] {
                for which in
                    [image, flipped].into_iter().filter(|which| symmetries >> which & 1 == 1)
                {
                    let room = heading.write(which, &mut bytes).as_chunks_mut().0;
                    if which == image {
                        room.copy_from_slice(&codes);
                    } else {
                        let lines = room.chunks_exact_mut(width.max(1)).rev();
                        lines
                            .zip(codes.chunks_exact(width.max(1)))
                            .for_each(|(to, from)| to.copy_from_slice(from));
                    }
                    names.renumber(room);
                    least = least.min(XxHash3_128::oneshot(&bytes));
                }
                codes.reverse();
            }
        }
        least
    }

    /// The codes' low bytes are one vector and their high bytes another. An image is a shuffle of each.
    #[inline(always)]
    fn fingerprint_of_small<S: Simd>(&self, simd: S, heading: Heading<'_>, symmetries: u8) -> u128 {
        let cells = self.codes.len();
        let [mut low, mut high] = [[0; SMALL]; 2];
        for ((low, high), code) in low.iter_mut().zip(&mut high).zip(&self.codes) {
            [*low, *high] = code.to_le_bytes();
        }
        let (low, high) = (u8x64::load_array(simd, low), u8x64::load_array(simd, high));
        let has_names = high.simd_ne(0).any_true();
        let mut names = if has_names { Names::of(&self.codes) } else { Names::default() };
        let mut headings = [[0; LONGEST_HEADING]; 2];
        heading.write(UPRIGHT, &mut headings[0]);
        heading.write(TRANSPOSED, &mut headings[1]);

        // All are written before any is hashed, because a load waits for the stores that it overlaps.
        let mut images = [[0; LONGEST_HEADING + 2 * SMALL]; 8];
        let shuffles = shuffles_of(heading.rows, heading.cols);
        for ((image, shuffle), which) in images.iter_mut().zip(shuffles).zip(0..) {
            image[..LONGEST_HEADING].copy_from_slice(&headings[usize::from(transposes(which))]);
            let shuffle = u8x64::load_array_ref(simd, shuffle);
            let high = if has_names { high.swizzle_dyn(shuffle) } else { high };
            let (first, second) = low.swizzle_dyn(shuffle).interleave(high);
            let room = &mut image[heading.len()..][..2 * SMALL];
            first.store_slice(&mut room[..64]);
            second.store_slice(&mut room[64..]);
            names.renumber(&mut room.as_chunks_mut().0[..cells]);
        }
        let hash = |which: usize| XxHash3_128::oneshot(&images[which][..heading.len() + 2 * cells]);
        bits(symmetries.into()).map(hash).min().unwrap_or(0)
    }
}

/// What is hashed before the codes.
#[derive(Clone, Copy)]
struct Heading<'a> {
    puzzle: &'a str,
    states: u8,
    rows: usize,
    cols: usize,
}

impl Heading<'_> {
    fn len(self) -> usize {
        self.puzzle.len() + 3
    }

    /// Returns the room after it.
    #[inline(always)]
    fn write(self, image: u8, bytes: &mut [u8]) -> &mut [u8] {
        let width = if transposes(image) { self.rows } else { self.cols };
        let [low, high] = (width as u16).to_le_bytes();
        let (name, rest) = bytes.split_at_mut(self.puzzle.len());
        name.copy_from_slice(self.puzzle.as_bytes());
        rest[..3].copy_from_slice(&[self.states, low, high]);
        &mut rest[3..]
    }
}

/// By code: its number in the image at hand, or 0 for a name that has not come. Empty if there are no names.
#[derive(Default)]
struct Names(Vec<u16>);

impl Names {
    #[inline(always)]
    fn of(codes: &[u16]) -> Self {
        let highest = codes.iter().fold(0, |highest, &code| code.max(highest));
        Self(if highest < FIRST_NAME { Vec::new() } else { (0..=highest).collect() })
    }

    #[inline(always)]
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

/// For each image of a small board, where each of its cells comes from.
type Shuffles = [[u8; SMALL]; 8];

fn shuffles_of(rows: usize, cols: usize) -> &'static Shuffles {
    static SHUFFLES: [OnceLock<Box<Shuffles>>; SMALL * SMALL] = [const { OnceLock::new() }; _];
    SHUFFLES[(rows - 1) * SMALL + cols - 1].get_or_init(|| {
        let mut shuffles = Box::new([[0; SMALL]; 8]);
        for (shuffle, which) in shuffles.iter_mut().zip(0..) {
            for (place, source) in shuffle.iter_mut().zip(image(rows, cols, which)) {
                *place = source as u8;
            }
        }
        shuffles
    })
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{levels, seeded};

    /// The plain twin.
    fn hash_of_image(Essence { codes, cols }: &Essence, which: u8) -> u128 {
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
        fn both_ways_hash_the_images_that_count(
            (cols, codes) in (1..12usize, 1..12usize, 250..270u16).prop_flat_map(|(rows, cols, end)| (Just(cols), vec(246..end, rows * cols))),
            symmetries in 1..=u8::MAX,
        ) {
            let essence = Essence { codes, cols };
            let expected = bits(symmetries.into()).map(|which| hash_of_image(&essence, which as u8)).min().unwrap();
            let heading = Heading { puzzle: "name", states: 7, rows: essence.rows(), cols };
            prop_assert_eq!(essence.fingerprint_of_any(heading, symmetries), expected);
            for level in levels().into_iter().filter(|_| essence.codes.len() <= SMALL) {
                prop_assert_eq!(dispatch!(level, simd => essence.fingerprint_of_small(simd, heading, symmetries)), expected);
            }
        }
    }
}
