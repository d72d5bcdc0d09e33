//! The jobs, each a short composition of the modules beneath.

mod columns;
mod feed;
mod generate;
mod inputs;
mod opened;
mod output;
mod report;
mod runner;
mod scan;
mod show;
mod solve;
mod summary;
mod tuning;
mod verify;

pub use columns::Keep;
pub use generate::Generate;
pub use inputs::{Inputs, Origin};
pub use output::Output;
pub use runner::Runner;
pub use show::Show;
pub use solve::{Column, Solve};
pub use summary::{Counts, Summary};
pub use verify::Verify;
