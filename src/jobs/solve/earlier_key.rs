//! Takes over the rows of a finished key, so that only what is new or was undecided is solved.
//!
//! ```text
//! earlier key   [ rows ][ undecided ][ rows ][ half written ]
//! new key       [ copy ][   solve   ][ copy ][    solve     ][ solve what was appended …
//! ```

use std::fs::File;
use std::io;
use std::path::PathBuf;

use super::folder_state::Entry;
use super::options::Solve;
use crate::engine::context::Context;
use crate::engine::delivery::UnitOutput;
use crate::engine::growth::records_in_common;
use crate::engine::stretches::Stretches;
use crate::engine::tally::Tally;
use crate::io::change::Stamp;
use crate::io::source::Source;
use crate::puzzles::list::Kind;
use crate::read::request::Request;
use crate::report::failure::Failure;
use crate::write::stored::StoredRows;
use crate::write::table::Table;

/// A key that hashes as its entry says, and whose input still starts with what it was made from.
pub struct EarlierKey {
    pub path: PathBuf,
    pub entry: Entry,
    /// The `--max-search` under which its undecided rows were left.
    pub limit: u64,
    pub source: Source,
    /// How the input was before that was checked.
    pub stamp: Option<Stamp>,
}

pub struct Takeover<'a> {
    pub earlier: &'a EarlierKey,
    /// The records that must be solved.
    pub wanted: Stretches,
    rows: StoredRows,
    /// How many of those have been read.
    position: u64,
}

impl EarlierKey {
    /// Whether `job` would search further than it has been.
    pub fn has_rows_to_retry(&self, job: &Solve) -> bool {
        self.entry.tally.all().undecided > 0 && job.search.max_search > self.limit
    }

    pub fn has_grown(&self) -> bool {
        self.source.size() != Some(self.entry.input.bytes)
    }

    /// `None` if it has no rows to give after the first `done`.
    pub fn plan(
        &self,
        context: &Context,
        job: &Solve,
        table: &Table,
        done: u64,
    ) -> Result<Option<Takeover<'_>>, Failure> {
        let mut usable = self.entry.tally.all().total();
        if usable > done && self.has_grown() {
            let before = Source::Start(self.source.clone().into(), self.entry.input.bytes);
            let reading = (&Request::new(&job.inputs.options), &job.keep);
            usable = records_in_common(
                context,
                reading,
                (vec![before], vec![self.source.clone()]),
                usable,
            )?;
        }
        let open = || File::open(&self.path).and_then(|file| table.reopen(file));
        let open = || open().map_err(|cause| self.unreadable(cause));
        let Some(rows) = open()?.filter(|_| usable > done) else { return Ok(None) };

        let mut wanted = Stretches::from(usable);
        if self.has_rows_to_retry(job)
            && let Some(mut rows) = open()?
        {
            let mut position = 0;
            while position < usable && !context.interrupt().is_set() {
                let found = rows.take(usable - position, &mut |_, status| {
                    if status == b"undecided" && position >= done {
                        wanted.add(position);
                    }
                    position += 1;
                });
                found.map_err(|cause| self.unreadable(cause))?;
            }
        }
        Ok(Some(Takeover { earlier: self, wanted, rows, position: 0 }))
    }

    /// Fails if the input was rewritten between its check and its reading.
    pub fn check_unchanged(&self, context: &Context) -> Result<(), Failure> {
        if Stamp::of(&self.source) == self.stamp {
            return Ok(());
        }
        let start = self.entry.input.as_start();
        match self.source.open().and_then(|stream| start.verify(stream, context.interrupt())) {
            Ok(Some(_)) => Ok(()),
            _ if context.interrupt().is_set() => Err(Failure::Interrupted),
            _ => Err(Failure::input(
                self.source.name(),
                "the file was rewritten during the run; run again",
            )),
        }
    }

    fn unreadable(&self, cause: io::Error) -> Failure {
        Failure::Data(format!(
            "cannot read its earlier key {} ({cause}); give --force",
            self.path.display()
        ))
    }
}

impl Takeover<'_> {
    /// Some rows to follow the first `done`, unless the next record must be solved.
    pub fn next(&mut self, context: &Context, done: u64) -> Result<Option<UnitOutput>, Failure> {
        let end = self.wanted.first_from(done).start;
        if end == done {
            return Ok(None);
        }
        loop {
            if context.interrupt().is_set() {
                return Err(Failure::Interrupted);
            }
            let is_replaced = self.position < done;
            let most = if is_replaced { done } else { end } - self.position;
            let mut tally = Tally::default();
            let rows = self.rows.take(most, &mut |kind, status| count(&mut tally, kind, status));
            let rows = rows.map_err(|cause| self.earlier.unreadable(cause))?;
            self.position += tally.all().total();
            if !is_replaced {
                return Ok(Some(UnitOutput::of(rows, tally)));
            }
        }
    }
}

fn count(tally: &mut Tally, kind: &[u8], status: &[u8]) {
    let counts =
        tally.of(Kind::ALL.iter().copied().find(|known| kind.starts_with(known.name().as_bytes())));
    match status {
        b"solved" => counts.solved += 1,
        b"impossible" => counts.impossible += 1,
        b"undecided" => counts.undecided += 1,
        _ => counts.invalid += 1,
    }
}
