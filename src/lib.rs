//! Exact answer keys for clock and shisen boards.

mod puzzles;
mod stop;
#[cfg(test)]
mod testing;

pub use puzzles::{Board, Kind, Method, Move, Search, Solution, Status};
