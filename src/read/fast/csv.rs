//! The fast path for CSV rows that have exactly the header's cells.

use std::ops::Range;

use fearless_simd::{Level, prelude::*, u8x32};

use super::stencil::{BoardReader, BoardStart};
use crate::base::dispatch;
use crate::notation::{Extent, Form};
use crate::read::cut::chunk::PADDING;
use crate::read::dialect::CsvLayout;
use crate::read::formats::csv::{Quote, Quotes};
use crate::read::schema::{Slots, slot};

pub struct Columns {
    pub quotes: Quotes,
    pub slots: Slots,
    pub count: usize,
    board: usize,
    /// The id's column, if spaces around it are to be dropped.
    trimmed: usize,
}

impl Columns {
    pub fn new(table: &CsvLayout, slots: &Slots) -> Self {
        Self {
            quotes: table.quotes,
            slots: slots.clone(),
            count: table.names.len(),
            board: slots.fields[slot::BOARD],
            trimmed: if table.is_spaced { slots.fields[slot::ID] } else { usize::MAX },
        }
    }

    /// Only the general parser reads such a cell.
    #[inline(always)]
    pub fn has_escape(&self, cell: &[u8]) -> bool {
        self.quotes.escape.is_some_and(|escape| cell.contains(&escape))
    }

    #[inline(always)]
    pub fn read<S: Simd>(
        &self,
        simd: S,
        buffer: &[u8],
        Range { start: mut at, end }: Range<usize>,
        extents: &mut [Extent],
        board: &mut impl BoardReader,
    ) -> Option<()> {
        for (column, extent) in extents.iter_mut().enumerate() {
            if at > end {
                return None;
            }
            let stop;
            if column == self.board {
                (stop, *extent) = board.read(
                    simd,
                    BoardStart { buffer, rest: at..end, follower: self.quotes.delimiter },
                )?;
            } else if at < end && buffer[at] == b'"' {
                (stop, *extent) = quoted_cell(simd, self.quotes, buffer, at..end)?;
                if stop < end && buffer[stop] != self.quotes.delimiter
                    || self.has_escape(&buffer[at..stop])
                {
                    return None;
                }
            } else {
                stop = find(simd, buffer, at, end, self.quotes.delimiter);
                *extent = Extent::new(at..stop, Form::Text);
            }
            at = stop + 1;
        }
        if let Some(id) = extents.get_mut(self.trimmed) {
            id.trim(buffer);
        }
        // A file of answers has no board column.
        (at == end + 1 && self.board < self.count).then_some(())
    }
}

/// Returns the offset after the closing quote, and the text inside.
#[inline(always)]
fn quoted_cell<S: Simd>(
    simd: S,
    quotes: Quotes,
    buffer: &[u8],
    Range { start, end }: Range<usize>,
) -> Option<(usize, Extent)> {
    let mut quotes = quotes.opened();
    let mut form = Form::Text;
    let mut at = start;
    loop {
        at = find(simd, buffer, at + 1, end, b'"');
        if at == end {
            return None;
        }
        if quotes.visit(&buffer[..end], at) == Quote::Closes {
            return Some((at + 1, Extent::new(start + 1..at, form)));
        }
        form = Form::Doubled;
    }
}

/// The offset of the next `byte`, or `end`.
#[inline(always)]
fn find<S: Simd>(simd: S, buffer: &[u8], mut at: usize, end: usize, byte: u8) -> usize {
    while at < end {
        let found = u8x32::from_slice(simd, &buffer[at..at + 32]).simd_eq(byte).to_bitmask();
        if found != 0 {
            return end.min(at + found.trailing_zeros() as usize);
        }
        at += 32;
    }
    end
}

/// The value of one raw cell, unless text follows its closing quote.
pub fn whole_cell(raw: &[u8]) -> Option<Extent> {
    if !raw.starts_with(b"\"") {
        return Some(Extent::new(0..raw.len(), Form::Text));
    }
    let padded = [raw, &[0; PADDING]].concat();
    let quotes = Quotes::new(b',', None);
    let (stop, extent) =
        dispatch!(Level::new(), simd => quoted_cell(simd, quotes, &padded, 0..raw.len()))?;
    (stop == raw.len()).then_some(extent)
}
