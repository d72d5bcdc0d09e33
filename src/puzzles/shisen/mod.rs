//! Shisen-Sho with one bend. `docs/algorithms.md` explains the method.

pub mod blockers;
pub mod board;
pub mod dealer;
pub mod draw;
pub mod generate;
pub mod lanes;
pub mod pairs;
pub mod patch;
pub mod pieces;
pub mod puzzle;
pub mod rules;
pub mod side_by_side;
pub mod solve;
pub mod twin;
pub mod wording;
