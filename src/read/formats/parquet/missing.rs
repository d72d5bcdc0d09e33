//! What stands for this folder in a build without its feature.

use crate::read::cut::chunk::Lost;
use crate::read::dialect::Dialect;
use crate::read::input::RecordChunks;

const MISSING: &str =
    "this is a Parquet file, which this build does not read; turn on the cargo feature parquet";

pub fn dialect(_: impl Sized, _: impl Sized) -> Result<Dialect, Lost> {
    Err(MISSING.into())
}

pub fn chunks<I, S, R, P>(_: I, _: S, _: R, _: P) -> Result<RecordChunks, Lost> {
    Err(MISSING.into())
}
