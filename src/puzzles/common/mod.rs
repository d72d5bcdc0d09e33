//! What every puzzle is made of.

pub mod base;
pub mod descriptor;
pub mod drawing;
pub mod effort;
pub mod fingerprint;
pub mod generator;
pub mod grade;
pub mod grid;
pub mod names;
pub mod neighbours;
pub mod prompt;
pub mod random;
pub mod ruleset;
pub mod sample;
pub mod solution;
pub mod spread;
pub mod stack;
pub mod states;
pub mod step_panels;
pub mod steps;
pub mod symmetry;
