//! The rows of a Parquet file in order, while workers decode the row groups ahead.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, sync_channel};

use arrow_array::{Array, RecordBatch};
use parquet::arrow::arrow_reader::ParquetRecordBatchReader;
use rayon::ThreadPool;

use super::decode::{ColumnDecoder, guarded};
use super::group::{ParquetGroup, ParquetRows};
use crate::read::record::RecordGroup;
use crate::report::failure::Failure;
use crate::report::words::Flaw;

/// Rows that are decoded to see how large one is.
const PROBED_ROWS: usize = 16;
const BATCH_BYTES: usize = 1 << 20;
const MOST_BATCH_ROWS: usize = 8192;
/// A task decodes this much of its row group, and the rest waits until that has been taken.
const TASK_BYTES: usize = 10 << 20;

/// A row group that has been begun.
struct RowGroup {
    batches: ParquetRecordBatchReader,
    rows_left: u64,
}

/// Some batches, and the rest of their row group.
type Stretch = Result<(Vec<RecordBatch>, Option<RowGroup>), Flaw>;

pub struct ParquetInput {
    decoder: ColumnDecoder,
    shared: Arc<ParquetRows>,
    pool: Arc<ThreadPool>,
    batch_rows: usize,
    group_sizes: Vec<u64>,
    not_begun: Range<usize>,
    under_way: VecDeque<Receiver<Stretch>>,
    ready: std::vec::IntoIter<RecordBatch>,
    rows_before: u64,
    all_rows: u64,
}

impl ParquetInput {
    pub fn new(
        decoder: ColumnDecoder,
        rows: ParquetRows,
        pool: Arc<ThreadPool>,
    ) -> Result<Self, Flaw> {
        let group_sizes: Vec<_> = decoder.group_sizes().collect();
        let all_rows = group_sizes.iter().fold(0, |all: u64, &rows| all.saturating_add(rows));
        if all_rows != decoder.metadata.metadata().file_metadata().num_rows() as u64 {
            return Err("the Parquet file is damaged: its footer's counts of rows disagree".into());
        }
        let mut batch_rows = MOST_BATCH_ROWS;
        if let Some(probe) = decoder.first_rows(PROBED_ROWS)? {
            let probed_bytes = rows.records(&probe)?.buffer.len();
            batch_rows = (BATCH_BYTES * probe.len() / probed_bytes).clamp(1, MOST_BATCH_ROWS);
        }
        Ok(Self {
            decoder,
            shared: Arc::new(rows),
            pool,
            batch_rows,
            not_begun: 0..group_sizes.len(),
            group_sizes,
            under_way: VecDeque::new(),
            ready: Vec::new().into_iter(),
            rows_before: 0,
            all_rows,
        })
    }

    fn spawn(&self, group: RowGroup) -> Receiver<Stretch> {
        let (sender, receiver) = sync_channel(1);
        self.pool.spawn_fifo(move || drop(sender.send(group.decode_some())));
        receiver
    }

    fn next_batch(&mut self) -> Result<Option<RecordBatch>, Flaw> {
        loop {
            if let Some(batch) = self.ready.next() {
                return Ok(Some(batch));
            }
            while self.under_way.len() <= self.pool.current_num_threads()
                && let Some(index) = self.not_begun.next()
            {
                let batches = self.decoder.batches(Some(index), self.batch_rows)?;
                self.under_way.push_back(
                    self.spawn(RowGroup { batches, rows_left: self.group_sizes[index] }),
                );
            }
            let Some(first) = self.under_way.pop_front() else {
                if self.decoder.file.was_written_to().map_err(|cause| cause.to_string())? {
                    return Err(
                        "the file was rewritten during the run; run again once it is whole".into(),
                    );
                }
                return Ok(None);
            };
            let (batches, rest) = first.recv().map_err(|cause| cause.to_string())??;
            self.ready = batches.into_iter();
            if let Some(rest) = rest {
                self.under_way.push_front(self.spawn(rest));
            }
        }
    }

    /// The share of the file that so many rows stand for.
    fn bytes_of(&self, rows: u64) -> u64 {
        (u128::from(self.decoder.file.len) * u128::from(rows) / u128::from(self.all_rows.max(1)))
            as u64
    }
}

impl RowGroup {
    fn decode_some(mut self) -> Stretch {
        let miscounted =
            || "the Parquet file is damaged: a row group does not have the rows that it claims";
        let mut batches = Vec::new();
        let mut bytes = 0;
        while bytes < TASK_BYTES {
            let Some(batch) = guarded(|| self.batches.next().transpose())? else {
                return if self.rows_left == 0 {
                    Ok((batches, None))
                } else {
                    Err(miscounted().into())
                };
            };
            self.rows_left =
                self.rows_left.checked_sub(batch.num_rows() as u64).ok_or_else(miscounted)?;
            bytes += batch.get_array_memory_size() + 1024;
            batches.push(batch);
        }
        Ok((batches, Some(self)))
    }
}

impl Iterator for ParquetInput {
    type Item = Result<Box<dyn RecordGroup>, Failure>;

    fn next(&mut self) -> Option<Self::Item> {
        let batch = match self.next_batch() {
            Ok(batch) => batch?,
            Err(cause) => return Some(Err(Failure::input(&self.shared.parser.name, cause))),
        };
        let rows_before = self.rows_before;
        self.rows_before += batch.num_rows() as u64;
        let bytes = self.bytes_of(self.rows_before) - self.bytes_of(rows_before);
        Some(Ok(Box::new(ParquetGroup {
            shared: self.shared.clone(),
            rows: batch.into(),
            rows_before,
            bytes,
        })))
    }
}
