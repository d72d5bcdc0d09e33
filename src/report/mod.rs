//! What a user is told: errors, warnings, and the words that they are made of.

pub mod error;
pub mod failure;
pub mod log;
pub mod words;
