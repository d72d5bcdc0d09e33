//! Moves as JSON lists of integers.

use crate::append::append_front;
use crate::puzzles::common::grade::Step;
use crate::puzzles::common::solution::Move;
use crate::puzzles::list::Kind;
use crate::words::{Flaw, excerpt, whole_number};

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

    /// `[[row,col,times],...]` for presses, and `[[r,c,r,c],[r,c,r,c,r,c],...]` for paths.
    pub fn spell(self, out: &mut Vec<u8>) {
        out.push(b'[');
        match self {
            Self::List(moves) => spell_list(moves, out),
            Self::Presses { grid, cols } => spell_presses(grid, cols, out),
        }
        out.pop_if(|last| *last == b',');
        out.push(b']');
    }
}

/// Each cell's text is written, and the end moves past it only if the cell is pressed. A branch
/// here would be a coin toss.
fn spell_presses(grid: &[u8], cols: usize, out: &mut Vec<u8>) {
    if cols > 10 || grid.len() > 10 * cols {
        return spell_distant_presses(grid, cols, out);
    }
    let mut texts = [[0; 8]; 128];
    let mut end = 0;
    for (row, presses) in (0..).zip(grid.chunks_exact(cols)) {
        // Byte    0 1 2 3 4 5 6 7
        //         [ r , c , t ] ,
        let mut text = u64::from_le_bytes(*b"[0,0,0],") + (row << 8);
        for &times in presses {
            texts[end % 128] = (text + (u64::from(times) << 40)).to_le_bytes();
            end += usize::from(times > 0);
            text += 1 << 24;
        }
    }
    out.extend_from_slice(texts[..end].as_flattened());
}

/// [`spell_presses`] where a row or a column may have two digits.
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
            Move::Press { at: (row, col), times } => {
                spell_numbers(&[row, col, times as usize], out)
            }
            Move::Remove { from, bend: None, to } => {
                spell_numbers(&[from.0, from.1, to.0, to.1], out)
            }
            Move::Remove { from, bend: Some(bend), to } => {
                spell_numbers(&[from.0, from.1, bend.0, bend.1, to.0, to.1], out);
            }
        }
    }
}

#[inline(always)]
fn spell_numbers(numbers: &[usize], out: &mut Vec<u8>) {
    let mut before = b'[';
    for &number in numbers {
        match number {
            ..10 => out.extend_from_slice(&[before, b'0' + number as u8]),
            _ => out.extend([before].into_iter().chain(itoa::Buffer::new().format(number).bytes())),
        }
        before = b',';
    }
    out.extend_from_slice(b"],");
}

/// Reads a list of steps, each a list of numbers, with square or round brackets. A path may also
/// be a list of `[row, col]` pairs.
pub fn parse(text: &str, kind: Kind) -> Result<Vec<Step>, Flaw> {
    let unreadable = || {
        format!("the moves '{}' cannot be read as lists of whole numbers", excerpt(text.as_bytes()))
    };
    let mut steps = Vec::new();
    let mut numbers = Vec::new();
    // 1 inside the list, 2 inside a step, and 3 inside one of its pairs.
    let mut depth = 0;
    let mut rest = text.trim().as_bytes();
    while let Some(&first) = rest.first() {
        let mut length = 1;
        match (first, depth) {
            (b'[' | b'(', 0..3) => depth += 1,
            (b']' | b')', 1) if rest.len() == 1 => return Ok(steps),
            (b']' | b')', 2) => {
                steps.push((kind.descriptor().read_move)(&numbers));
                numbers.clear();
                depth -= 1;
            }
            (b']' | b')', 3) => depth -= 1,
            (b',' | b' ' | b'\t' | b'\n' | b'\r', _) => {}
            (b'0'..=b'9' | b'-', 2..) => {
                length = rest
                    .iter()
                    .take_while(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'.'))
                    .count();
                numbers.push(match rest[..length] {
                    [digit @ b'0'..=b'9'] => (digit - b'0').into(),
                    _ => str::from_utf8(&rest[..length])
                        .ok()
                        .and_then(whole_number)
                        .ok_or_else(unreadable)?,
                });
            }
            _ => break,
        }
        rest = &rest[length..];
    }
    Err(unreadable())
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn a_press_grid_is_spelled_as_its_list_is(
            (cols, grid) in (1..=13usize, 1..=13usize).prop_flat_map(|(rows, cols)| (Just(cols), vec(0..10u8, rows * cols)))
        ) {
            let pressed = grid.iter().enumerate().filter(|&(_, &times)| times > 0);
            let list: Vec<_> = pressed.map(|(cell, &times)| Move::Press { at: (cell / cols, cell % cols), times: times.into() }).collect();
            let [fast, plain] = [Moves::Presses { grid: &grid, cols }, Moves::List(&list)].map(|moves| {
                let mut text = Vec::new();
                moves.spell(&mut text);
                text
            });
            prop_assert_eq!(fast, plain);
        }
    }
}
