//! Exact answer keys for clock and shisen boards.

mod error;
mod formats;
mod puzzles;
mod stop;
#[cfg(test)]
mod testing;

pub use error::Error;
pub use formats::{BoardError, Format, InputFormat, ReadOptions};
pub use puzzles::{Board, Kind, Method, Move, Search, Solution, Status};
