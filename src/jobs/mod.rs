//! The jobs that users run, a folder for each command, and an iterator over boards.
//!
//! Each folder's `options` has the job's public type. Its `mod.rs` composes the job from the engine
//! and the folder's other files, and is the place to start. `solve` is the model for the others.

pub mod boards;
pub mod generate;
pub mod show;
pub mod solve;
pub mod stats;
pub mod verify;
