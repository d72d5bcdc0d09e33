//! The machinery under every job, which spreads records over the cores and keeps them in order.
//!
//! ```text
//! inputs → batches → pipeline (a handler on each worker) → delivery → sink
//! ```
//!
//! The `runner` gives each job a `context`, which holds its threads, warnings and `summary`. A job
//! implements one trait, `Handler`, to turn a record into a row. Start with `handler`.

pub mod batches;
pub mod context;
pub mod delivery;
pub mod handler;
pub mod input_columns;
pub mod inputs;
pub mod pipeline;
pub mod runner;
pub mod summary;
pub mod summary_file;
