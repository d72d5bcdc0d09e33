//! What stands for a Parquet output in a build without the feature. None can be made.

use super::table::{Rows, Table};
use crate::io::sink::Sink;
use crate::notation::column_type::StoredColumn;
use crate::report::failure::Failure;

pub enum ParquetFile {}

impl ParquetFile {
    pub fn new(_: &Table) -> Result<Self, Failure> {
        Err(Failure::Options(
            "this build writes no Parquet; turn on the cargo feature parquet".into(),
        ))
    }

    pub fn columns(
        &self,
        _: &Table,
        _: &Rows,
        _: &[Option<StoredColumn>],
    ) -> Result<Vec<StoredColumn>, Failure> {
        match *self {}
    }

    pub fn write(&self, _: Vec<StoredColumn>, _: &mut Sink) -> Result<(), Failure> {
        match *self {}
    }

    pub fn write_footer(&self, _: &mut Sink) -> Result<(), Failure> {
        match *self {}
    }
}
