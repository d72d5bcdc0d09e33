//! What stands for a Parquet input in a build without the feature. None can be opened.

use super::dialect::Dialect;
use super::options::ReadOptions;
use super::reading::Reading;
use super::record::RecordGroups;
use super::schema::Schema;
use super::sniff::sample::Wanted;
use crate::io::shared_file::SharedFile;
use crate::report::words::Flaw;

pub enum OpenParquet {}

impl OpenParquet {
    pub fn open(_: SharedFile, _: &ReadOptions, _: &Wanted) -> Result<(Self, Dialect), Flaw> {
        Err("this is a Parquet file, which this build does not read; turn on the cargo feature parquet".into())
    }

    pub fn records(self, _: String, _: Schema, _: &Reading<'_>) -> Result<RecordGroups, Flaw> {
        match self {}
    }
}
