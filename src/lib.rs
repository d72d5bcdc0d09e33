//! Exact answer keys for two puzzles: **clock** (Lights Out with 2 to 10 states) and **shisen**
//! (Shisen-Sho with one bend).
//!
//! For one board, parse a [`Board`], solve it, and replay the moves if you want to check them:
//!
//! ```
//! use puzzlekey::{Board, Move};
//!
//! let board: Board = "0330/3223/0320/0333".parse()?;
//! let solution = board.solve();
//! assert_eq!(solution.answer(), "3");
//! assert_eq!(solution.moves()[0], Move::Press { at: (1, 1), times: 1 });
//! assert_eq!(board.replay(solution.moves())?, "3");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! For files, describe a job ([`Solve`], [`Generate`], [`Verify`] or [`Show`]) and give it to a
//! [`Runner`]. Jobs do what the commands of the same names do.

mod error;
mod formats;
mod jobs;
mod log;
mod pipeline;
mod puzzles;
mod render;
mod stop;
mod stream;
#[cfg(test)]
mod testing;

pub use error::Error;
pub use formats::{BoardError, Format, Header, InputFormat, ReadOptions};
pub use jobs::{
    Column, Counts, Generate, Inputs, Keep, Origin, Output, Runner, Show, Solve, Summary, Verify,
};
pub use puzzles::grade::ReplayError;
pub use puzzles::maker::Recipe;
pub use puzzles::{Board, Kind, Method, Move, Search, Solution, Status};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
