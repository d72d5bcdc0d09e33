//! The four jobs, and the iterator over boards. Each `mod.rs` is a page that composes the parts beneath.

pub mod boards;
pub mod generate;
pub mod show;
pub mod solve;
pub mod verify;
