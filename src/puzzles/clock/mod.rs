//! Lights Out with 2 to 10 states. `docs/algorithms.md` has the mathematics.

pub mod algebra;
pub mod arithmetic;
pub mod batch;
pub mod board;
pub mod bounds;
pub mod cache;
pub mod chase;
pub mod cheapest;
pub mod count;
pub mod digits;
pub mod draw;
pub mod echelon;
pub mod exhaustive;
pub mod few_presses;
pub mod generate;
pub mod ground;
pub mod hints;
pub mod layout;
pub mod plan;
pub mod puzzle;
pub mod rules;
pub mod ruleset;
pub mod side_by_side;
pub mod small;
pub mod solutions;
pub mod solve;
pub mod syndromes;
pub mod system;
#[cfg(test)]
mod tests;
pub mod transform;
pub mod twin;
pub mod wording;
