//! The rows of a Parquet file in order, while workers decode the row groups ahead.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::{Array, StructArray};
use rayon::ThreadPool;

use super::decode::{BATCH_BYTES, DecodedRows, Decoder};
use super::places::FieldPlace;
use crate::base::Task;
use crate::read::cut::chunk::{Chunk, Lost};
use crate::read::formats::typed;

/// A task decodes this much of its row group, and the rest waits until that has been taken.
const TASK_BYTES: usize = 8 << 20;

pub struct Wanted {
    /// The fields that each record holds.
    pub fields: Vec<FieldPlace>,
    /// The id, and each kept field.
    pub stored: Vec<Option<FieldPlace>>,
}

impl Wanted {
    /// The first of `rows`.
    pub fn chunk(&self, rows: &StructArray) -> Result<Chunk, Lost> {
        let spellers: Result<Vec<_>, _> =
            self.fields.iter().map(|place| place.speller(rows)).collect();
        let mut chunk = typed::chunk(rows.len(), 2 * BATCH_BYTES, &spellers?)?;
        chunk.stored = self.stored.iter().map(|place| place.as_ref()?.column(rows)).collect();
        Ok(chunk)
    }
}

/// A row group that has been begun, and what is left of its latest batch.
type OpenRowGroup = (DecodedRows, Option<StructArray>);
/// Some chunks, and the rest of their row group.
type DecodedPart = Result<(VecDeque<Chunk>, Option<OpenRowGroup>), Lost>;

pub struct RowGroups {
    decoder: Decoder,
    wanted: Arc<Wanted>,
    pool: Arc<ThreadPool>,
    not_begun: Range<usize>,
    rows_begun: i64,
    under_way: VecDeque<Task<DecodedPart>>,
    ready: VecDeque<Chunk>,
    rows_before: u64,
    all_rows: u64,
}

impl RowGroups {
    pub fn new(decoder: Decoder, wanted: Wanted, pool: Arc<ThreadPool>) -> Result<Self, Lost> {
        let footer = decoder.metadata.metadata();
        let all_rows = footer.file_metadata().num_rows();
        if footer.row_groups().iter().map(|group| i128::from(group.num_rows())).sum::<i128>()
            != all_rows.into()
        {
            return Err("the Parquet file is damaged: its footer's counts of rows disagree".into());
        }
        Ok(Self {
            not_begun: 0..footer.num_row_groups(),
            decoder,
            wanted: Arc::new(wanted),
            pool,
            rows_begun: 0,
            under_way: VecDeque::new(),
            ready: VecDeque::new(),
            rows_before: 0,
            all_rows: all_rows as u64,
        })
    }

    fn spawn(&self, group: OpenRowGroup) -> Task<DecodedPart> {
        let wanted = self.wanted.clone();
        Task::spawn(&self.pool, move || Some(decode_some(group, &wanted)))
    }

    fn next_chunk(&mut self) -> Result<Option<Chunk>, Lost> {
        while self.ready.is_empty() {
            while self.under_way.len() <= self.pool.current_num_threads()
                && let Some(index) = self.not_begun.next()
            {
                let batches = self.decoder.batches(index, self.rows_begun)?;
                let rows = self.decoder.metadata.metadata().row_group(index).num_rows();
                self.rows_begun = self.rows_begun.saturating_add(rows);
                self.under_way.push_back(self.spawn((batches, None)));
            }
            let Some(first) = self.under_way.pop_front() else { break };
            let rest;
            (self.ready, rest) = first.wait().ok_or("the Parquet file is damaged")??;
            if let Some(rest) = rest {
                self.under_way.push_front(self.spawn(rest));
            }
        }
        if self.ready.is_empty() && self.decoder.file.was_written_to()? {
            return Err("the file was rewritten during the run; run again once it is whole".into());
        }
        Ok(self.ready.pop_front())
    }

    /// The share of the file that so many rows stand for.
    fn bytes_of(&self, rows: u64) -> u64 {
        (u128::from(self.decoder.file.len) * u128::from(rows) / u128::from(self.all_rows.max(1)))
            as u64
    }
}

fn decode_some((mut batches, mut rest): OpenRowGroup, wanted: &Wanted) -> DecodedPart {
    let mut chunks = VecDeque::new();
    let mut bytes = 0;
    while bytes < TASK_BYTES {
        let Some(rows) = rest.map_or_else(|| batches.next(), |rest| Ok(Some(rest)))? else {
            return Ok((chunks, None));
        };
        let chunk = wanted.chunk(&rows)?;
        let taken = chunk.spans.len();
        rest = (taken < rows.len()).then(|| rows.slice(taken, rows.len() - taken));
        // A chunk's stored columns are about as large again.
        bytes += 2 * chunk.buffer.len() + 1024;
        chunks.push_back(chunk);
    }
    Ok((chunks, Some((batches, rest))))
}

impl Iterator for RowGroups {
    type Item = Result<Chunk, Lost>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.next_chunk().transpose()?.map(|mut chunk| {
            chunk.lines_before = self.rows_before;
            self.rows_before += chunk.spans.len() as u64;
            chunk.bytes = self.bytes_of(self.rows_before) - self.bytes_of(chunk.lines_before);
            chunk
        }))
    }
}
