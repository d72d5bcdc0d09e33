//! What reading needs of the job.

use std::sync::Arc;

use rayon::ThreadPool;

use super::schema::Extras;
use crate::report::log::Log;

pub struct Reading<'a> {
    pub extras: &'a Extras,
    pub log: &'a Log,
    pub pool: &'a Arc<ThreadPool>,
    /// Whether the meter's digest will be stored.
    pub needs_digest: bool,
}
