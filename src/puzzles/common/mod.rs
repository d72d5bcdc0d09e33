//! What every puzzle is made of.

pub mod descriptor;
pub mod drawing;
pub mod effort;
pub mod fingerprint;
pub mod generator;
pub mod grade;
pub mod grid;
pub mod prompt;
pub mod random;
pub mod ruleset;
pub mod solution;
pub mod stack;
