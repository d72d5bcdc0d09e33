//! What a user can ask of `solve`.

use std::path::PathBuf;
use std::time::Duration;

use super::columns::Column;
use crate::engine::{Inputs, Keep};
use crate::io::{Source, hash_of};
use crate::notation::PlainType;
use crate::puzzles::Search;
use crate::write::{Format, Output};

/// The job of writing an answer key: a row for each record, in order.
/// [`Runner`](crate::Runner) has an example.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Solve {
    /// The boards.
    pub inputs: Inputs,
    /// The key. Until a file is whole, the results of slow boards are remembered beside it, so the
    /// same job does not search them again after an interrupt or a crash.
    pub output: Output,
    /// A folder that gets one key for each input, in place of `output.path`.
    pub out_dir: Option<PathBuf>,
    /// Forgets what is remembered. With `out_dir`, it redoes keys that are up to date, and replaces
    /// those of other inputs.
    pub force: bool,
    /// More columns.
    pub with: Vec<Column>,
    /// Input fields to copy.
    pub keep: Keep,
    /// How clock boards are searched.
    pub search: Search,
    /// Ends with an error at the first record that is invalid or undecided.
    pub fail_fast: bool,
    /// A file for the run's summary as JSON. It is written for a failed run too.
    pub summary: Option<PathBuf>,
    /// Ends the job after so long with [`Error::OutOfTime`](crate::Error::OutOfTime), as an interrupt would.
    pub time_limit: Option<Duration>,
    /// Serves the Spark script, and is no part of the interface. See docs/spark.md.
    #[doc(hidden)]
    pub stage: Option<Stage>,
}

/// One step of a job that is spread over many machines. It is no part of the interface.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Inputs in; out a line for each piece of about so many bytes.
    Split(u64),
    /// One such line in; out its rows, and then a line that reports on them.
    Piece,
    /// The reports in, in order; out the warnings, the summary and the parts' extension.
    Join,
}

impl Solve {
    pub(super) fn columns(&self) -> Vec<Column> {
        Column::in_order(&self.with, Column::Answer)
    }

    /// The key's own columns, after the id.
    pub(super) fn own_columns(&self) -> Vec<(&'static str, PlainType)> {
        use PlainType::Text;
        let mut own = vec![("kind", Text), ("status", Text), ("answer", Text), ("error", Text)];
        own.extend(self.columns().into_iter().flat_map(Column::fields));
        own
    }

    /// A hash of all that can change the key of `source`, other than its content and the limit.
    /// The hash is compared only within one version, so the spelling may change.
    pub(super) fn options_hash(&self, source: &Source) -> String {
        let Self { inputs, output, keep, search, fail_fast, .. } = self;
        let reading = (&inputs.options, source.folder_fields());
        let writing = (output.format, output.raw_cells, self.columns(), keep);
        hash_of(format!("{:?}", (reading, writing, search.method, fail_fast)).as_bytes())
    }

    pub(super) fn key_format(&self, input: Format) -> Format {
        match self.out_dir {
            Some(_) => self.output.format.unwrap_or(input),
            None => self.output.format_for(input),
        }
    }
}
