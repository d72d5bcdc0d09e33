//! The puzzles. Nothing here knows of files or formats, and nothing elsewhere names a puzzle.
//!
//! `common` has the `Puzzle` trait and the parts that all puzzles share. `clock`, `shisen` and
//! `onet` implement it in one shape: `board`, `ruleset`, `grade`, `draw`, `solve/` and `generate/`.
//! `list` names the three, so that a `Board` and a `Solver` can be of any. Start with
//! `common/descriptor.rs`.

pub mod board;
mod clock;
mod common;
pub mod list;
mod onet;
mod recipe;
mod shisen;
mod solver;
mod variant;

pub use self::board::Board;
pub use self::common::*;
pub use self::list::Kind;
pub use self::recipe::Recipe;
pub use self::solver::{Score, Solver};
pub use self::variant::Variant;
