//! The column of moves, which is most of a key. Workers make its pages themselves, because the
//! library's way through Arrow's nested lists takes ten times as long.
//!
//! A page has three runs of small numbers, each packed into as few bits as it needs.
//!
//! ```text
//! moves        [[0,1,3],[2,2,1]]   []   [[4,0,1]]
//! repetition     0 2 2   1 2 2     0      0 2 2       0 starts a row, and 1 a step
//! definition     4 4 4   4 4 4     0      4 4 4       0 is a row with no moves
//! indexes        1 2 4   3 3 2            5 1 2       into a dictionary of the numbers from -1 on
//! ```

use bytes::Bytes;
use parquet::basic::{Compression, Encoding};
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::Result;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;

use crate::notation::moves::Moves;

const NEW_ROW: u16 = 0;
const NEW_STEP: u16 = 1;
const SAME_STEP: u16 = 2;
const DEFINED: u8 = 4;

#[derive(Default)]
pub struct MovesColumn {
    repetition: Vec<u16>,
    /// The places in that of the rows with no moves.
    empty_rows: Vec<usize>,
    indexes: Vec<u16>,
}

pub struct MovesPage {
    page: Result<CompressedPage>,
    highest_index: u16,
}

impl MovesColumn {
    /// Returns about their length as text.
    pub fn push(&mut self, moves: Moves<'_>) -> usize {
        let start = self.repetition.len();
        match moves {
            Moves::Presses { grid, cols } => self.push_presses(grid, cols),
            Moves::List(_) => moves.for_each_step(|numbers| self.push_step(numbers)),
        }
        self.end_row(start);
        2 + 3 * (self.repetition.len() - start)
    }

    fn push_step(&mut self, numbers: &[i32]) {
        self.indexes.extend(numbers.iter().map(|number| (number + 1) as u16));
        self.repetition
            .extend((0..numbers.len()).map(|place| if place == 0 { NEW_STEP } else { SAME_STEP }));
    }

    /// Each cell is written and only pressed ones are kept: a branch here would be a coin toss.
    fn push_presses(&mut self, grid: &[u8], cols: usize) {
        let start = self.indexes.len();
        self.indexes.resize(start + 3 * grid.len(), 0);
        let room = self.indexes[start..].as_chunks_mut::<3>().0;
        let mut kept = 0;
        for (presses, row) in grid.chunks_exact(cols).zip(1..) {
            for (&times, col) in presses.iter().zip(1..) {
                room[kept] = [row, col, u16::from(times) + 1];
                kept += usize::from(times > 0);
            }
        }
        self.indexes.truncate(start + 3 * kept);
        let start = self.repetition.len();
        self.repetition.resize(start + 3 * kept, SAME_STEP);
        for press in self.repetition[start..].as_chunks_mut::<3>().0 {
            press[0] = NEW_STEP;
        }
    }

    fn end_row(&mut self, start: usize) {
        if self.repetition.len() == start {
            self.empty_rows.push(start);
            self.repetition.push(NEW_ROW);
        }
        self.repetition[start] = NEW_ROW;
    }

    /// Takes out the rows so far.
    pub fn finish(&mut self) -> MovesPage {
        let count = self.repetition.len();
        let mut bytes = Vec::new();
        with_length(&mut bytes, |out| pack::<2>(&self.repetition, out));
        with_length(&mut bytes, |out| {
            let mut next = 0;
            for &empty in &self.empty_rows {
                repeat(DEFINED, empty - next, out);
                repeat(0, 1, out);
                next = empty + 1;
            }
            repeat(DEFINED, count - next, out);
        });
        let highest_index = self.indexes.iter().fold(0, |highest, &index| index.max(highest));
        match highest_index {
            0..16 => pack_with_width::<4>(&self.indexes, &mut bytes),
            16..64 => pack_with_width::<6>(&self.indexes, &mut bytes),
            64.. => pack_with_width::<10>(&self.indexes, &mut bytes),
        }
        self.repetition.clear();
        self.empty_rows.clear();
        self.indexes.clear();

        let page = compressed(&bytes, |buf| Page::DataPage {
            buf,
            num_values: count as u32,
            encoding: Encoding::RLE_DICTIONARY,
            def_level_encoding: Encoding::RLE,
            rep_level_encoding: Encoding::RLE,
            statistics: None,
        });
        MovesPage { page, highest_index }
    }
}

fn compressed(bytes: &[u8], page_of: impl FnOnce(Bytes) -> Page) -> Result<CompressedPage> {
    let smaller = snap::raw::Encoder::new().compress_vec(bytes)?;
    Ok(CompressedPage::new(page_of(smaller.into()), bytes.len()))
}

/// The bytes of a row group's column, and what the footer is to say of them.
pub fn chunk(
    pages: Vec<MovesPage>,
    rows: usize,
    column: ColumnDescPtr,
) -> Result<(Bytes, ColumnCloseResult)> {
    let entries = 1 + pages.iter().map(|page| i32::from(page.highest_index)).max().unwrap_or(0);
    let numbers: Vec<u8> = (-1..entries - 1).flat_map(i32::to_le_bytes).collect();
    let dictionary = compressed(&numbers, |buf| Page::DictionaryPage {
        buf,
        num_values: entries as u32,
        encoding: Encoding::PLAIN,
        is_sorted: false,
    })?;
    let mut bytes = TrackedWrite::new(Vec::new());
    let mut writer = SerializedPageWriter::new(&mut bytes);
    let dictionary = writer.write_page(dictionary)?;
    let (mut values, mut uncompressed) = (0, dictionary.uncompressed_size);
    for MovesPage { page, .. } in pages {
        let written = writer.write_page(page?)?;
        values += i64::from(written.num_values);
        uncompressed += written.uncompressed_size;
    }
    let bytes = bytes.into_inner()?;
    let metadata = ColumnChunkMetaData::builder(column)
        .set_compression(Compression::SNAPPY)
        .set_encodings(vec![Encoding::PLAIN, Encoding::RLE, Encoding::RLE_DICTIONARY])
        .set_total_compressed_size(bytes.len() as i64)
        .set_total_uncompressed_size(uncompressed as i64)
        .set_num_values(values)
        .set_dictionary_page_offset(Some(0))
        .set_data_page_offset(dictionary.bytes_written as i64)
        .build()?;
    let closed = ColumnCloseResult {
        bytes_written: bytes.len() as u64,
        rows_written: rows as u64,
        metadata,
        bloom_filter: None,
        column_index: None,
        offset_index: None,
    };
    Ok((bytes.into(), closed))
}

fn with_length(out: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
    let start = out.len() + 4;
    out.resize(start, 0);
    write(out);
    let length = (out.len() - start) as u32;
    out[start - 4..start].copy_from_slice(&length.to_le_bytes());
}

/// A run of one value. Its header is twice its length, in seven bits to a byte.
fn repeat(value: u8, count: usize, out: &mut Vec<u8>) {
    let mut header = 2 * count;
    while header > 0 {
        out.push(header as u8 & 0x7F | if header > 0x7F { 0x80 } else { 0 });
        header >>= 7;
    }
    out.extend((count > 0).then_some(value));
}

/// Dictionary indexes begin with their width.
fn pack_with_width<const WIDTH: usize>(indexes: &[u16], out: &mut Vec<u8>) {
    out.push(WIDTH as u8);
    pack::<WIDTH>(indexes, out);
}

/// Runs of groups of eight values, lowest bits first. Other writers keep a run's header to one byte.
fn pack<const WIDTH: usize>(values: &[u16], out: &mut Vec<u8>) {
    let four = |values: &[u16]| {
        values.iter().rev().fold(0, |bits, &value| bits << WIDTH | u64::from(value))
    };
    let bytes_of = |group: &[u16; 8]| {
        (u128::from(four(&group[4..])) << (4 * WIDTH) | u128::from(four(&group[..4]))).to_le_bytes()
    };
    for run in values.chunks(63 * 8) {
        let groups = run.len().div_ceil(8);
        out.push(2 * groups as u8 + 1);
        let start = out.len();
        out.resize(start + groups * WIDTH, 0);
        let (whole, rest) = run.as_chunks();
        let mut rooms = out[start..].as_chunks_mut::<WIDTH>().0.iter_mut();
        for (group, room) in whole.iter().zip(&mut rooms) {
            room.copy_from_slice(&bytes_of(group)[..WIDTH]);
        }
        if let Some(room) = rooms.next() {
            let padded = std::array::from_fn(|place| rest.get(place).copied().unwrap_or(0));
            room.copy_from_slice(&bytes_of(&padded)[..WIDTH]);
        }
    }
}
