//! The machinery under every job, which spreads records over the cores and keeps them in order.
//!
//! ```text
//! inputs → batches → pipeline (a handler on each worker) → delivery → sink
//! ```
//!
//! The `runner` gives each job a `context`, which holds its threads, warnings and `summary`. A job
//! implements one trait, `Handler`, to turn a record into a row. Start with `handler`.

mod batches;
mod context;
mod delivery;
mod handler;
mod input_columns;
mod inputs;
mod pipeline;
mod runner;
mod summary;
mod summary_file;

pub use self::batches::{Batch, Batches};
pub use self::context::{Context, StandIn};
pub use self::delivery::{BatchOutput, Delivery};
pub use self::handler::{Handler, for_each_in, for_each_record, gather};
pub use self::input_columns::{InputColumns, Keep, Survey, UnseenKeptFields, no_such_field};
pub use self::inputs::{Inputs, expect_bytes, is_key};
pub use self::pipeline::{Event, Pipeline, Worked};
pub use self::runner::{Job, Runner};
pub use self::summary::{Counts, FileOutcome, FileSummary, Group, Summary, Tally, VERSION};
pub use self::summary_file::{Subject, SummaryFile};
