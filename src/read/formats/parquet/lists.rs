//! Measures the longest list of a column before it is decoded. Millions of equal items fit in a
//! few bytes, and the library would make room for all of them at once.

use std::sync::Arc;

use parquet::column::page::{Page, PageReader};
use parquet::errors::Result;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::serialized_reader::SerializedPageReader;

use crate::io::shared_file::SharedFile;

/// The items of a column's rows, as its repetition levels go by. Level 0 starts a row.
#[derive(Default)]
struct Lengths {
    latest: u64,
    longest: u64,
}

/// The most items that any row of `chunk` has.
pub fn longest_list(file: &SharedFile, chunk: &ColumnChunkMetaData, rows: usize) -> Result<u64> {
    let width = (i16::BITS - chunk.column_descr().max_rep_level().leading_zeros()) as usize;
    let mut pages = SerializedPageReader::new(Arc::new(file.clone()), chunk, rows, None)?;
    let mut lengths = Lengths::default();
    while let Some(page) = pages.get_next_page()? {
        // The levels come first in a page. The older kind of page has their length before them.
        let levels = match page {
            Page::DataPage { .. } => page.buffer().get(4..).unwrap_or_default(),
            Page::DataPageV2 { .. } => page.buffer(),
            Page::DictionaryPage { .. } => continue,
        };
        lengths.add_runs(levels, width, page.num_values().into());
    }
    Ok(lengths.longest)
}

impl Lengths {
    /// Reads `left` levels of `width` bits. A damaged page ends the count, and fails when decoded.
    ///
    /// ```text
    /// [count << 1]      [level]                       one level, repeated
    /// [groups << 1 | 1] [width bytes] [width bytes]   groups of eight levels, lowest bits first
    /// ```
    fn add_runs(&mut self, mut bytes: &[u8], width: usize, mut left: u64) -> Option<()> {
        while left > 0 {
            let heading = varint(&mut bytes)?;
            if heading & 1 == 0 {
                let is_zero = bytes.split_off(..width.div_ceil(8))?.iter().all(|&byte| byte == 0);
                self.add(is_zero, heading >> 1, &mut left);
                continue;
            }
            for _ in 0..heading >> 1 {
                let group =
                    bytes.split_off(..width.min(bytes.len())).filter(|group| !group.is_empty())?;
                let bits = group.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte));
                for level in 0..8 {
                    self.add(bits >> (level * width) & ((1 << width) - 1) == 0, 1, &mut left);
                }
            }
        }
        Some(())
    }

    fn add(&mut self, starts_rows: bool, levels: u64, left: &mut u64) {
        let levels = levels.min(*left);
        *left -= levels;
        self.latest = if starts_rows && levels > 0 { 1 } else { self.latest + levels };
        self.longest = self.longest.max(self.latest);
    }
}

/// Seven bits in each byte, lowest first. The high bit says that another byte follows.
fn varint(bytes: &mut &[u8]) -> Option<u64> {
    let length = 1 + bytes.iter().take(9).position(|byte| byte & 0x80 == 0)?;
    let digits = bytes.split_off(..length)?;
    Some(digits.iter().rev().fold(0, |number, byte| number << 7 | u64::from(byte & 0x7F)))
}
