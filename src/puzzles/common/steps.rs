//! Moves from the numbers that spell them.

use super::base::Base;
use super::grade::Step;
use super::solution::Move;
use crate::report::words::Flaw;

/// Reads a press or a path. A puzzle that has only one of them takes both, so that its rules can
/// say what its own moves look like.
#[inline(always)]
pub fn press_or_path(numbers: &[i64], Base(base): Base) -> Step {
    let fits = |at: usize, first: u8| u32::try_from(numbers[at].saturating_sub(first.into()));
    let from = |at: usize, first: u8| fits(at, first).map_err(|_| at);
    let place =
        |at: usize| Ok::<_, usize>((from(at, base)? as usize, from(at + 1, base)? as usize));
    // The error is the place of a number that is out of range, or past the last.
    let read = match numbers.len() {
        2 => place(0).map(|at| Move::Press { at, times: 1 }),
        3 => place(0).and_then(|at| Ok(Move::Press { at, times: from(2, 0)? })),
        4 => place(0).and_then(|from| Ok(Move::Remove { from, bend: None, to: place(2)? })),
        6 => place(0)
            .and_then(|from| Ok(Move::Remove { from, bend: Some(place(2)?), to: place(4)? })),
        count => Err(count),
    };
    read.map_err(|at| explain(numbers, at, base))
}

#[cold]
fn explain(numbers: &[i64], at: usize, base: u8) -> Flaw {
    match numbers.get(at) {
        Some(number) => {
            format!("{number} is out of range; places start at {base}, and counts at 0")
        }
        None => {
            format!("it has {at} numbers; a press has 3, and a path has 4, or 6 with its one bend")
        }
    }
}
