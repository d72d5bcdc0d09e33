//! Records of an input that stores typed values. Nothing in them is quoted, escaped or parsed.
//!
//! ```text
//! [form][length][bytes] [form][length][bytes] …      a value for each field that the job wants
//! ```

use std::ops::Range;

use fearless_simd::Simd;

use crate::notation::{Extent, Form};
use crate::read::cut::chunk::{Chunk, Lost, PADDING, Span};
use crate::read::fast::stencil::{BoardReader, BoardStart};

const FORMS: [Form; 5] = [Form::Absent, Form::Text, Form::Doubled, Form::Digits, Form::Json];
const HEADER: usize = 5;

/// Adds the value that `spell` appends.
#[inline(always)]
pub fn push_value(record: &mut Vec<u8>, spell: impl FnOnce(&mut Vec<u8>) -> Form) {
    let header = record.len();
    record.extend_from_slice(&[0; HEADER]);
    record[header] = spell(record) as u8;
    let length = (record.len() - header - HEADER) as u32;
    record[header + 1..header + HEADER].copy_from_slice(&length.to_le_bytes());
}

/// A record for each of so many rows, until they pass `most_bytes`. Each speller appends a row's value
/// for one field.
pub fn chunk(
    rows: usize,
    most_bytes: usize,
    spellers: &[impl Fn(usize, &mut Vec<u8>) -> Form],
) -> Result<Chunk, Lost> {
    let mut chunk = Chunk::default();
    let Chunk { buffer, spans, .. } = &mut chunk;
    for row in 0..rows {
        if buffer.len() > most_bytes {
            break;
        }
        // The first rows tell how much room the rest will need.
        if row == 16 {
            buffer.reserve(most_bytes.min(buffer.len() * (rows / 14)));
        }
        let start = buffer.len() as u32;
        for spell in spellers {
            push_value(buffer, |out| spell(row, out));
        }
        // An empty span would stand for a record that is too long.
        buffer.push(b'\n');
        let end = u32::try_from(buffer.len()).map_err(|_| "some rows together are over 4 GiB")?;
        spans.push(Span { start, end, line: row as u64 + 1 });
    }
    buffer.extend_from_slice(&[0; PADDING]);
    chunk.is_checked = true;
    Ok(chunk)
}

#[inline(always)]
pub fn values(buffer: &[u8], mut record: Range<usize>) -> impl Iterator<Item = Extent> {
    std::iter::from_fn(move || {
        let &[form, ref length @ ..] = buffer[record.clone()].first_chunk::<HEADER>()?;
        let start = record.start + HEADER;
        record.start = start + u32::from_le_bytes(*length) as usize;
        Some(Extent::new(start..record.start, FORMS[usize::from(form)]))
    })
}

/// The fast path. The board is the value at `board_at`.
#[inline(always)]
pub fn read<S: Simd>(
    simd: S,
    buffer: &[u8],
    record: Range<usize>,
    extents: &mut [Extent],
    (board_at, board): (usize, &mut impl BoardReader),
) -> Option<()> {
    for (extent, value) in extents.iter_mut().zip(values(buffer, record)) {
        *extent = value;
    }
    let Extent { start, end, form } = *extents.get(board_at)?;
    let (stop, read) =
        board.read(simd, BoardStart { buffer, rest: start as usize..end as usize, follower: 0 })?;
    (stop == end as usize && read.form == form).then_some(())
}
