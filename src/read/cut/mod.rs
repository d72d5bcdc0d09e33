//! Finds where each record starts and ends, and on which line, without parsing it.

pub mod blocks;
pub mod chunk;
pub mod chunks;
pub mod cutter;
pub mod guess;
pub mod input;
pub mod lines;
pub mod span;
#[cfg(test)]
mod tests;
pub mod values;
