//! Moves as JSON lists of integers.

use super::writer::append_front;
use crate::puzzles::Move;

/// `[[row,col,times],...]` for presses, and `[[r,c,r,c],[r,c,r,c,r,c],...]` for paths.
pub fn spell(moves: &[Move], out: &mut Vec<u8>) {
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
