//! What every puzzle is made of.
//!
//! `descriptor` has the trait that a puzzle implements, and is the place to start. The other files
//! have the types in its methods: a `grid` and a `ruleset` go in, and a `solution`, a `grade`, a
//! `drawing`, a `prompt` or a `generator` comes out.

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
