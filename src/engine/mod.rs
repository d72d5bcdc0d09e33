//! The machinery under every job: threads, batches of records, delivery and reports.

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
