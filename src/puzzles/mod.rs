//! The two puzzles. Nothing here knows of files or formats.

mod board;
mod clock;
pub mod drawing;
pub mod grade;
pub mod grid;
pub mod maker;
pub mod random;
mod shisen;
mod solution;
pub mod symmetry;

pub use board::{Board, Kind, Solver};
pub use clock::{DEFAULT_STATES, Hands, STATES, check_states};
pub use solution::{Detail, IMPOSSIBLE, Method, Move, Search, Solution, Status};

/// What is wrong with a board or a step, in a user's words.
pub type Flaw = String;

/// `1 press`, `2 presses`.
pub fn counted(count: impl TryInto<u64>, one: &str, many: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{count} {}", if count == 1 { one } else { many })
}

/// A whole number as people and tools write it: `3`, ` 3 `, `3.0` or `3.000e+00`.
pub fn whole_number(text: &str) -> Option<i64> {
    let text = text.trim();
    let is_exact = |number: &f64| number.fract() == 0.0 && number.abs() < 1e15;
    text.parse().ok().or_else(|| text.parse().ok().filter(is_exact).map(|number| number as i64))
}

fn check_size((rows, cols): (usize, usize), kind: Kind) -> Result<(), Flaw> {
    if rows.max(cols) > kind.max_side() {
        return Err(kind.too_large(&format!("is {rows}x{cols}")));
    }
    if rows.min(cols) == 0 { Err("the board has no cells".into()) } else { Ok(()) }
}
