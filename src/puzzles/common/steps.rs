//! Moves from the numbers that spell them.

use super::base::Base;
use super::grade::Step;
use super::grid::Point;
use super::solution::Move;
use crate::report::words::Flaw;

/// Reads a press or a path. A puzzle that has only one of them takes both, so that its rules can
/// say what its own moves look like.
#[inline(always)]
pub fn press_or_path(numbers: &[i64], Base(base): Base) -> Step {
    read(numbers, base).map_err(|at| explain(numbers, at, base))
}

/// The error is the index of a number that is out of range, or past the last.
#[inline(always)]
fn read(numbers: &[i64], base: u8) -> Result<Move, usize> {
    Ok(match numbers.len() {
        2 => Move::Press { at: place(numbers, 0, base)?, times: 1 },
        3 => Move::Press { at: place(numbers, 0, base)?, times: counted_from(numbers, 2, 0)? },
        4 => Move::Remove {
            from: place(numbers, 0, base)?,
            bend: None,
            to: place(numbers, 2, base)?,
        },
        6 => Move::Remove {
            from: place(numbers, 0, base)?,
            bend: Some(place(numbers, 2, base)?),
            to: place(numbers, 4, base)?,
        },
        count => return Err(count),
    })
}

#[inline(always)]
fn place(numbers: &[i64], at: usize, base: u8) -> Result<Point, usize> {
    Ok((counted_from(numbers, at, base)? as usize, counted_from(numbers, at + 1, base)? as usize))
}

#[inline(always)]
fn counted_from(numbers: &[i64], at: usize, first: u8) -> Result<u32, usize> {
    u32::try_from(numbers[at].saturating_sub(first.into())).map_err(|_| at)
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
