//! The puzzles. Nothing here knows of files or formats.

pub mod board;
pub mod clock;
pub mod common;
pub mod list;
pub mod onet;
pub mod recipe;
pub mod shisen;
pub mod solver;
pub mod variant;
