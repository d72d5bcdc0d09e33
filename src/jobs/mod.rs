//! The jobs, each a short composition of the modules beneath.

mod columns;
mod feed;
mod inputs;
mod opened;
mod output;
mod report;
mod runner;
mod scan;
mod solve;
mod summary;
mod tuning;

pub use columns::Keep;
pub use inputs::{Inputs, Origin};
pub use output::Output;
pub use runner::Runner;
pub use solve::{Column, Solve};
pub use summary::{Counts, Summary};
