//! The puzzles. Nothing here knows of files or formats, and nothing elsewhere names a puzzle.
//!
//! `common` has the `Puzzle` trait and the parts that all puzzles share. `clock`, `shisen` and
//! `onet` implement it in one shape: `board`, `ruleset`, `grade`, `draw`, `solve/` and `generate/`.
//! `list` names the three, so that a `Board` and a `Solver` can be of any. Start with
//! `common/descriptor.rs`.

pub mod board;
pub mod clock;
pub mod common;
pub mod list;
pub mod onet;
pub mod recipe;
pub mod shisen;
pub mod solver;
pub mod variant;
