//! The formats that can be written, and what a user can say about an output.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::ThreadPool;

use super::spelling::Spelling;
use super::typed::{TableColumn, TypedFile};
use crate::base::Failure;
use crate::io::{Compression, unwritable_ending};
use crate::read::{Dialect, Syntax};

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
            Self::Parquet => super::parquet::create(columns, pool).map(Encoding::Typed),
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

/// Where rows are written, and how.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Output {
    /// The file, which appears whole or not at all; `None` is standard output. A name that ends
    /// in `.gz` or `.zst` is compressed.
    pub path: Option<PathBuf>,
    /// By default the path's extension, else CSV if the first input is CSV, else JSONL.
    pub format: Option<Format>,
    /// Leaves out the `'` that keeps a spreadsheet from running a CSV or TSV cell as a formula.
    pub raw_cells: bool,
}

impl Output {
    pub(crate) fn check(&self) -> Result<(), Failure> {
        if let Some(ending) = self.path.as_deref().and_then(unwritable_ending) {
            return Err(Failure::Options(format!(
                "puzzlekey does not write .{ending} files; end the output's name in .parquet, or in \
                 .csv, .tsv or .jsonl, with .gz or .zst after it to compress"
            )));
        }
        let is_text = self.format_for(Format::Jsonl).is_text();
        if !is_text && self.compression().is_some() {
            let cause = "a Parquet file is compressed inside; leave out the .gz or .zst";
            return Err(Failure::Options(cause.into()));
        }
        if is_text && self.format_by_name().is_some_and(|named| !named.is_text()) {
            let cause = "puzzlekey does not write text to a .parquet file; leave out --format";
            return Err(Failure::Options(cause.into()));
        }
        Ok(())
    }

    pub(crate) fn compression(&self) -> Option<Compression> {
        Compression::of_path(self.path.as_deref()?)
    }

    pub(crate) fn format_for(&self, first_input: Format) -> Format {
        // The output may be a terminal.
        let by_input = if first_input.is_text() { first_input } else { Format::Jsonl };
        self.format.or_else(|| self.format_by_name()).unwrap_or(by_input)
    }

    fn format_by_name(&self) -> Option<Format> {
        let mut name = self.path.as_deref()?;
        if self.compression().is_some() {
            name = Path::new(name.file_stem()?);
        }
        Format::from_extension(name.extension()?.to_str()?)
    }
}
