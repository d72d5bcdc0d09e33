//! The four jobs. Each `mod.rs` is a page that composes the parts beneath.

pub mod generate;
pub mod show;
pub mod solve;
pub mod verify;
