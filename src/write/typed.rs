//! What a format gives that stores typed values, and does not spell them as text.

use std::fs::File;
use std::io;

use crate::io::sink::Sink;
use crate::notation::column_type::StoredColumns;
use crate::notation::moves::Moves;
use crate::notation::value::Value;
use crate::report::failure::Failure;

pub trait TypedFile: Send + Sync {
    fn rows(&self) -> Box<dyn TypedRows>;

    /// The rows of an earlier file, if that has the same columns.
    fn reopen(&self, file: File) -> io::Result<Option<Box<dyn StoredTyped>>>;

    /// Writes what must follow the last row.
    fn finish(&self, sink: &mut Sink) -> Result<(), Failure>;
}

/// Is shown a row's kind and its status, which are the columns after the id.
pub type OnRow<'a> = &'a mut dyn FnMut(&[u8], &[u8]);

pub trait StoredTyped {
    /// At least one of the next rows and at most so many, already packed.
    fn take(&mut self, most: u64, on_row: OnRow<'_>) -> io::Result<Box<dyn TypedRows>>;
}

/// Some rows of a [`TypedFile`]. Each row gives one value to each column.
pub trait TypedRows: Send {
    fn value(&mut self, column: usize, value: Value<'_>);

    fn number(&mut self, column: usize, number: u64);

    fn moves(&mut self, column: usize, moves: Moves<'_>);

    /// How long they would be as plain text, so that units of work end alike in every format.
    fn len(&self) -> usize;

    /// The step that any worker can take. `stored` stand in for the values of their columns.
    fn pack(&mut self, stored: StoredColumns<'_>) -> Result<(), Failure>;

    /// Writes the packed rows, and forgets them.
    fn write_to(&mut self, sink: &mut Sink) -> Result<(), Failure>;
}
