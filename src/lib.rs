//! Exact answer keys for three puzzles: **clock** (Lights Out with 2 to 10 states), **shisen**
//! (Shisen-Sho with one bend) and **onet** (Shisen-Sho by the classic rules).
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
//! Cells do not tell an onet board from the others, so it is named:
//!
//! ```
//! use puzzlekey::{Board, Kind, ReadOptions};
//!
//! let mut options = ReadOptions::default();
//! options.puzzle = Some(Kind::Onet.into());
//! let board = Board::parse_with("1 2 1 2/2 1 2 1", &options)?;
//! assert_eq!(board.solve().answer(), "1 1 2 2");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! For files, describe a job ([`Solve`], [`Generate`], [`Verify`], [`Stats`] or [`Show`]) and give it to a
//! [`Runner`]. Jobs do what the commands of the same names do. Most also run on any reader and
//! writer, as [`Runner::solve_stream`] does, and a [`Solver`] solves and grades boards in memory.
//! [`Boards`] is a plain iterator over the boards of a file or a reader.
//!
//! Without the default feature `cli`, the crate is this library alone.

// What serves only typed formats is unused without them. The default build checks for dead code.
#![cfg_attr(not(feature = "parquet"), allow(dead_code))]

mod base;
mod engine;
mod io;
mod jobs;
mod notation;
mod puzzles;
#[cfg(feature = "python")]
mod python;
mod read;
mod replies;
#[cfg(test)]
mod testing;
mod write;

pub use base::{Error, SlowBoard};
pub use engine::{Counts, FileOutcome, FileSummary, Group, Inputs, Keep, Runner, Summary};
pub use io::PassedOver;
pub use jobs::boards::{BoardRecord, Boards};
pub use jobs::generate::options::Generate;
pub use jobs::show::card::Part;
pub use jobs::show::options::Show;
pub use jobs::solve::columns::Column;
pub use jobs::solve::options::{Solve, Stage};
pub use jobs::stats::Stats;
pub use jobs::stats::census::{BoardGroup, Census, InputCounts, InvalidRecords};
pub use jobs::verify::options::Verify;
pub use notation::{BoardError, parse};
pub use puzzles::{
    Board, Cause, Grade, Kind, Method, Move, Recipe, ReplayError, Score, Search, Solution, Solver,
    Status, Variant, Verdict,
};
pub use read::options::{Header, InputFormat, ReadOptions};
pub use replies::Grading;
pub use replies::reward::Assessment;
pub use replies::steps::MovesAs;
pub use write::{Format, Output};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
