//! Moves as JSON lists of integers.

use crate::append::append_front;
use crate::puzzles::common::grade::Step;
use crate::puzzles::common::solution::Move;
use crate::puzzles::list::Kind;
use crate::words::{Flaw, excerpt, whole_number};

/// `[[row,col,times],...]` for presses, and `[[r,c,r,c],[r,c,r,c,r,c],...]` for paths.
pub fn spell_moves(moves: &[Move], out: &mut Vec<u8>) {
    out.push(b'[');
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
    out.pop_if(|last| *last == b',');
    out.push(b']');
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
