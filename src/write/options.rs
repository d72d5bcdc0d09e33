//! What a user can say about an output.

use std::path::{Path, PathBuf};

use super::format::Format;
use crate::io::compression::Compression;
use crate::io::endings::unwritable_ending;
use crate::report::failure::Failure;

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
