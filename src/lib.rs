//! Exact answer keys for clock and shisen boards.

mod error;
mod formats;
mod jobs;
mod pipeline;
mod puzzles;
mod render;
mod stop;
mod stream;
#[cfg(test)]
mod testing;

pub use error::Error;
pub use formats::{BoardError, Format, InputFormat, ReadOptions};
pub use jobs::{
    Column, Counts, Generate, Inputs, Keep, Origin, Output, Runner, Show, Solve, Summary, Verify,
};
pub use puzzles::grade::ReplayError;
pub use puzzles::maker::Recipe;
pub use puzzles::{Board, Kind, Method, Move, Search, Solution, Status};
