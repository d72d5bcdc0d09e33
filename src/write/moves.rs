//! Writes moves as JSON lists of integers.

use fearless_simd::prelude::*;

use crate::base::{append_front, bits};
use crate::puzzles::Move;

#[derive(Clone, Copy)]
pub enum Moves<'a> {
    List(&'a [Move]),
    /// How often each cell is pressed, in reading order. Each count is one digit, and some is not 0.
    Presses {
        grid: &'a [u8],
        cols: usize,
    },
}

impl Moves<'_> {
    pub fn is_empty(self) -> bool {
        matches!(self, Self::List([]))
    }

    /// Shows `visit` the numbers of each step, as [`Moves::spell`] has them.
    #[inline(always)]
    pub fn for_each_step(self, mut visit: impl FnMut(&[i32])) {
        match self {
            Self::Presses { grid, cols } => {
                for (presses, row) in grid.chunks_exact(cols).zip(0..) {
                    // A branch for each cell would be a coin toss, so the pressed ones become bits.
                    let pressed =
                        presses.iter().rfold(0, |bits, &times| bits << 1 | u64::from(times > 0));
                    bits(pressed).for_each(|col| visit(&[row, col as i32, presses[col].into()]));
                }
            }
            Self::List(moves) => {
                for &step in moves {
                    if let Move::Press { at: (row, col), times } = step {
                        visit(&[row as i32, col as i32, times as i32]);
                    } else {
                        let mut places = [[0; 2]; 4];
                        let mut count = 0;
                        for (row, col) in step.corners() {
                            places[count] = [row as i32, col as i32];
                            count += 1;
                        }
                        visit(places[..count].as_flattened());
                    }
                }
            }
        }
    }

    /// `[[row,col,times],...]` for presses, and `[[r,c,r,c],[r,c,r,c,r,c],...]` for paths.
    #[inline(always)]
    pub fn spell<S: Simd>(self, simd: S, out: &mut Vec<u8>) {
        out.push(b'[');
        match self {
            Self::List(moves) => spell_list(moves, out),
            Self::Presses { grid, cols } => spell_presses(simd, grid, cols, out),
        }
        match out.last_mut() {
            Some(last @ b',') => *last = b']',
            _ => out.push(b']'),
        }
    }
}

/// Rows and columns up to this many have one digit each.
const NEAR_SIDE: usize = 10;

/// By the columns, and by cell: its text with no presses, such as `[2,5,0],`. A vector can be
/// loaded at any cell.
static CELL_TEXTS: [[u64; NEAR_SIDE * NEAR_SIDE + 8]; NEAR_SIDE + 1] = {
    let mut texts = [[0; _]; _];
    let mut index = 100;
    while index < 100 * (NEAR_SIDE + 1) {
        let cols = index / 100;
        let cell = index % 100;
        let (row, col) = ((cell / cols) as u8, (cell % cols) as u8);
        texts[cols][cell] =
            u64::from_le_bytes([b'[', b'0' + row, b',', b'0' + col, b',', b'0', b']', b',']);
        index += 1;
    }
    texts
};

#[inline(always)]
fn spell_presses<S: Simd>(simd: S, grid: &[u8], cols: usize, out: &mut Vec<u8>) {
    if cols > NEAR_SIDE || grid.len() > NEAR_SIDE * cols {
        return spell_distant_presses(grid, cols, out);
    }
    let lanes = S::u64s::LEN;
    let whole = grid.chunks_exact(lanes);
    let rest = whole.remainder();

    for (presses, texts) in whole.zip(CELL_TEXTS[cols].chunks_exact(lanes)) {
        let presses = S::u64s::from_fn(simd, |lane| presses[lane].into());
        append_pressed(simd, presses, texts, out);
    }
    if !rest.is_empty() {
        let presses =
            S::u64s::from_fn(simd, |lane| rest.get(lane).map_or(0, |&times| times.into()));
        let texts = &CELL_TEXTS[cols][grid.len() - rest.len()..][..lanes];
        append_pressed(simd, presses, texts, out);
    }
}

/// Adds the presses to byte 5 of each cell's text, and appends those that have any.
///
/// ```text
/// presses   2         0         0         1
/// texts     [0,0,2],  [0,1,0],  [0,2,0],  [0,3,1],
/// kept      [0,0,2],  [0,3,1],
/// ```
#[inline(always)]
fn append_pressed<S: Simd>(simd: S, presses: S::u64s, texts: &[u64], out: &mut Vec<u8>) {
    let is_pressed = presses.simd_ne(0);
    let kept = (S::u64s::from_slice(simd, texts) + (presses << 40)).compress(is_pressed);
    let mut bytes = [[0; 8]; 8];
    for (bytes, text) in bytes.iter_mut().zip(kept.as_slice()) {
        *bytes = text.to_le_bytes();
    }
    let end = out.len() + 8 * is_pressed.to_bitmask().count_ones() as usize;
    out.extend_from_slice(bytes[..S::u64s::LEN].as_flattened());
    out.truncate(end);
}

/// [`spell_presses`] where a row or a column may have two digits.
#[inline(never)]
fn spell_distant_presses(grid: &[u8], cols: usize, out: &mut Vec<u8>) {
    let with_comma = |number: usize| match [b'0' + (number / 10) as u8, b'0' + (number % 10) as u8]
    {
        [b'0', ones] => ([ones, b',', 0, 0], 2),
        [tens, ones] => ([tens, ones, b',', 0], 3),
    };
    debug_assert!(cols < 100 && grid.len() < 100 * cols);
    let mut end = out.len();
    out.resize(end + 10 * grid.len() + 16, 0);
    for (row, presses) in grid.chunks_exact(cols).enumerate() {
        let (row_text, row_length) = with_comma(row);
        for (col, &times) in presses.iter().enumerate() {
            let (col_text, col_length) = with_comma(col);
            let text = &mut out[end..end + 16];
            text[0] = b'[';
            text[1..5].copy_from_slice(&row_text);
            text[1 + row_length..][..4].copy_from_slice(&col_text);
            text[1 + row_length + col_length..][..3].copy_from_slice(&[b'0' + times, b']', b',']);
            end += usize::from(times > 0) * (4 + row_length + col_length);
        }
    }
    out.truncate(end);
}

#[inline(never)]
fn spell_list(moves: &[Move], out: &mut Vec<u8>) {
    for step in moves {
        match *step {
            // Nearly every press of nearly every key.
            Move::Press { at: (row @ ..10, col @ ..10), times: times @ ..10 } => {
                let text = [
                    b'[',
                    b'0' + row as u8,
                    b',',
                    b'0' + col as u8,
                    b',',
                    b'0' + times as u8,
                    b']',
                    b',',
                ];
                append_front(out, &text, text.len());
            }
            Move::Remove { from, bend, to } if from.0.max(from.1).max(to.0).max(to.1) < 10 => {
                // A bend shares its row and its column with the ends. Without one, `to` overwrites it.
                let place = |(row, col): (usize, usize)| {
                    // The row is added to the first byte, and the column to the third.
                    let digits = (row + (col << 16)) as u32;
                    (u32::from_le_bytes(*b"0,0,") + digits).to_le_bytes()
                };
                let last = 5 + 4 * usize::from(bend.is_some());
                let start = out.len();
                out.extend_from_slice(&[b'['; 16]);
                let text = &mut out[start..start + 16];
                text[1..5].copy_from_slice(&place(from));
                text[5..9].copy_from_slice(&place(bend.unwrap_or(to)));
                text[last..last + 4].copy_from_slice(&place(to));
                text[last + 3..last + 5].copy_from_slice(b"],");
                out.truncate(start + last + 5);
            }
            other => Moves::List(&[other]).for_each_step(|numbers| spell_numbers(numbers, out)),
        }
    }
}

#[inline(always)]
fn spell_numbers(numbers: &[i32], out: &mut Vec<u8>) {
    let mut before = b'[';
    for &number in numbers {
        match number {
            0..10 => out.extend_from_slice(&[before, b'0' + number as u8]),
            _ => out.extend([before].into_iter().chain(itoa::Buffer::new().format(number).bytes())),
        }
        before = b',';
    }
    out.extend_from_slice(b"],");
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{levels, seeded};

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn a_press_grid_is_spelled_as_its_list_is(
            (cols, grid) in (1..=13usize, 1..=13usize).prop_flat_map(|(rows, cols)| (Just(cols), vec(0..10u8, rows * cols)))
        ) {
            let pressed = grid.iter().enumerate().filter(|&(_, &times)| times > 0);
            let list: Vec<_> = pressed.map(|(cell, &times)| Move::Press { at: (cell / cols, cell % cols), times: times.into() }).collect();
            let mut plain = Vec::new();
            spell_list(&list, &mut plain);
            for level in levels() {
                let mut fast = Vec::new();
                fearless_simd::dispatch!(level, simd => spell_presses(simd, &grid, cols, &mut fast));
                prop_assert_eq!(&fast, &plain);
            }
        }
    }
}
