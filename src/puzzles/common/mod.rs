//! What every puzzle is made of.

pub mod drawing;
pub mod generator;
pub mod grade;
pub mod grid;
pub mod random;
pub mod solution;
pub mod stack;
pub mod states;
pub mod symmetry;
