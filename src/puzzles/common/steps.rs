//! Moves from the numbers that spell them.

use super::base::Base;
use super::grade::Step;
use super::solution::Move;
use crate::report::words::Flaw;

/// Reads a press or a path. A puzzle that has only one of them takes both, so that its rules can
/// say what its own moves look like.
pub fn press_or_path(numbers: &[i64], Base(base): Base) -> Step {
    let from = |at: usize, first: u8| {
        u32::try_from(numbers[at].saturating_sub(first.into())).map_err(|_| {
            format!("{} is out of range; places start at {base}, and counts at 0", numbers[at])
        })
    };
    let place = |at: usize| Ok::<_, Flaw>((from(at, base)? as usize, from(at + 1, base)? as usize));
    match numbers.len() {
        2 => Ok(Move::Press { at: place(0)?, times: 1 }),
        3 => Ok(Move::Press { at: place(0)?, times: from(2, 0)? }),
        4 => Ok(Move::Remove { from: place(0)?, bend: None, to: place(2)? }),
        6 => Ok(Move::Remove { from: place(0)?, bend: Some(place(2)?), to: place(4)? }),
        count => Err(format!(
            "it has {count} numbers; a press has 3, and a path has 4, or 6 with its one bend"
        )),
    }
}
