//! What stands for a Parquet output in a build without the feature. None can be made.

use super::table::{Rows, Table};
use crate::io::sink::Sink;
use crate::notation::column_type::StoredColumn;
use crate::report::error::Error;

pub enum ParquetFile {}

impl ParquetFile {
    pub fn new(_: &Table) -> Result<Self, Error> {
        Err(Error::Options(
            "this build writes no Parquet; turn on the cargo feature parquet".into(),
        ))
    }

    pub fn columns(
        &self,
        _: &Table,
        _: &Rows,
        _: &[Option<StoredColumn>],
    ) -> Result<Vec<StoredColumn>, Error> {
        match *self {}
    }

    pub fn write(&self, _: Vec<StoredColumn>, _: &mut Sink) -> Result<(), Error> {
        match *self {}
    }

    pub fn write_footer(&self, _: &mut Sink) -> Result<(), Error> {
        match *self {}
    }
}
