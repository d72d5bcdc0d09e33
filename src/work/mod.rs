//! What threads share while they work.

pub mod recycle;
pub mod searches;
pub mod stop;
pub mod task;
pub mod tuning;
