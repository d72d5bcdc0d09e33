//! The formats that can be written.

use std::sync::Arc;

use rayon::ThreadPool;

use super::column::TableColumn;
use super::spelling::Spelling;
use super::typed::TypedFile;
use crate::read::dialect::{Dialect, Syntax};
use crate::report::failure::Failure;

/// The syntax of an output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Comma-delimited rows under a header.
    Csv,
    /// Tab-delimited rows under a header, quoted as CSV is.
    Tsv,
    /// One JSON object a line.
    Jsonl,
    /// Typed columns. It needs the default feature `parquet`.
    Parquet,
}

pub enum Encoding {
    Text(Spelling),
    Typed(Box<dyn TypedFile>),
}

impl Format {
    pub(crate) fn encoding(
        self,
        columns: Vec<TableColumn>,
        raw_cells: bool,
        pool: &Arc<ThreadPool>,
    ) -> Result<Encoding, Failure> {
        let cells = |delimiter| Spelling::Cells { delimiter, guards_formulas: !raw_cells };
        match self {
            Self::Csv => Ok(Encoding::Text(cells(b','))),
            Self::Tsv => Ok(Encoding::Text(cells(b'\t'))),
            Self::Jsonl => Ok(Encoding::Text(Spelling::Json)),
            #[cfg(feature = "parquet")]
            Self::Parquet => super::parquet::file::create(columns, pool).map(Encoding::Typed),
            #[cfg(not(feature = "parquet"))]
            Self::Parquet => {
                drop((columns, pool));
                Err(Failure::Options(
                    "this build writes no Parquet; turn on the cargo feature parquet".into(),
                ))
            }
        }
    }

    /// The nearest to an input's own.
    pub(crate) fn like(input: &Dialect) -> Self {
        match input.syntax {
            Syntax::Typed => Self::Parquet,
            _ if input.is_table => Self::Csv,
            _ => Self::Jsonl,
        }
    }

    pub(crate) fn is_text(self) -> bool {
        self != Self::Parquet
    }

    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::Csv => "csv",
            Self::Tsv => "tsv",
            Self::Jsonl => "jsonl",
            Self::Parquet => "parquet",
        }
    }

    pub(crate) fn from_extension(extension: &str) -> Option<Self> {
        match &*extension.to_ascii_lowercase() {
            "csv" => Some(Self::Csv),
            "tsv" => Some(Self::Tsv),
            "jsonl" | "ndjson" | "json" => Some(Self::Jsonl),
            "parquet" => Some(Self::Parquet),
            _ => None,
        }
    }
}
