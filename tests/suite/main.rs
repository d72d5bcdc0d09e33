//! Tests through the public library and the real binary. One crate, so that it links once.

#[cfg(target_os = "linux")]
mod accidents;
mod aids;
mod batches;
mod blocks;
mod clock;
mod common;
mod datasets;
mod defaults;
mod detection;
mod documents;
mod fields;
mod fingerprints;
mod folders;
mod games;
mod generate;
mod inputs;
mod layout;
mod layouts;
mod leaks;
mod levels;
mod library;
mod live;
mod nights;
mod onet;
mod orders;
#[cfg(feature = "parquet")]
mod parquet;
#[path = "../../src/testing/plain_onet.rs"]
mod plain_onet;
mod plain_rules;
mod policies;
mod reference;
mod replies;
mod resume;
mod rewards;
mod rules;
mod samples;
#[path = "../../src/testing/seeded.rs"]
mod seeded;
mod shisen;
mod show;
mod sink;
mod solve;
mod stages;
mod stats;
mod symbols;
mod trees;
mod verify;
