//! Turns typed rows into the bytes of an output.
//!
//! A [`Table`] has an output's columns and `format`. A job gives each `row` its values, which
//! `spelling` and `moves` write as text, or which go to `parquet` through the `typed` traits. Start
//! with `row`.

mod format;
mod moves;
#[cfg(feature = "parquet")]
mod parquet;
mod row;
mod spelling;
mod typed;

pub use self::format::{Format, Output};
pub use self::moves::Moves;
pub use self::row::{Constants, Row, Rows};
pub use self::spelling::unguarded;
pub use self::typed::TableColumn;

use std::sync::Arc;

use rayon::ThreadPool;

use self::format::Encoding;
use self::row::Style;
use self::spelling::Spelling;
use self::typed::TypedFile;
use crate::base::Failure;
use crate::io::Sink;
use crate::notation::Value;

pub struct Table {
    names: Vec<String>,
    style: Style,
    typed: Option<Box<dyn TypedFile>>,
}

impl Table {
    pub fn new(
        format: Format,
        columns: Vec<TableColumn>,
        raw_cells: bool,
        pool: &Arc<ThreadPool>,
    ) -> Result<Self, Failure> {
        let names: Vec<_> = columns.iter().map(|column| column.name.clone()).collect();
        let (spelling, typed) = match format.encoding(columns, raw_cells, pool)? {
            Encoding::Text(spelling) => (spelling, None),
            Encoding::Typed(file) => (Spelling::default(), Some(file)),
        };
        Ok(Self { style: Style::new(spelling, &names), names, typed })
    }

    pub fn rows(&self) -> Rows {
        Rows { text: Vec::new(), typed: self.typed.as_ref().map(|file| file.rows()) }
    }

    pub fn header(&self) -> Rows {
        let mut rows = self.rows();
        if let Spelling::Cells { .. } = self.style.spelling {
            let mut row = self.row(&mut rows);
            for name in &self.names {
                row.text(name);
            }
            row.end();
        }
        rows
    }

    /// Begins a row at the end of `rows`.
    #[inline(always)]
    pub fn row<'a>(&'a self, rows: &'a mut Rows) -> Row<'a> {
        Row::new(&self.style, rows)
    }

    /// `values` for the columns from `first_column` on.
    pub fn constants(&self, first_column: usize, values: &[Value<'_>]) -> Constants {
        Constants::new(&self.style, first_column, values)
    }

    pub fn write_footer(&self, sink: &mut Sink) -> Result<(), Failure> {
        self.typed.as_ref().map_or(Ok(()), |file| file.finish(sink))
    }
}
