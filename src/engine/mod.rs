//! The machinery under every job: threads, batches of records, delivery and reports.

pub mod batches;
pub mod checkpoint;
pub mod inputs;
pub mod kept;
pub mod ledger;
pub mod output;
pub mod pipeline;
pub mod records;
pub mod runner;
pub mod summary;
pub mod summary_file;
pub mod tally;
