//! Records of an input that stores typed values. Nothing in them is quoted, escaped or parsed.
//!
//! ```text
//! [form][length][bytes] [form][length][bytes] …      a value for each field that the job wants
//! ```

use std::ops::Range;

use fearless_simd::Simd;

use crate::notation::value::{Extent, Form};
use crate::read::fast::stencil::BoardReader;

const FORMS: [Form; 5] = [Form::Absent, Form::Text, Form::Doubled, Form::Digits, Form::Json];
const HEADER: usize = 5;

/// Adds the value that `spell` appends.
#[inline(always)]
pub fn push_value(record: &mut Vec<u8>, spell: impl FnOnce(&mut Vec<u8>) -> Form) {
    let start = record.len();
    record.extend_from_slice(&[0; HEADER]);
    record[start] = spell(record) as u8;
    let length = (record.len() - start - HEADER) as u32;
    record[start + 1..start + HEADER].copy_from_slice(&length.to_le_bytes());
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
    let (stop, read) = board.read(simd, buffer, start as usize..end as usize, 0)?;
    (stop == end as usize && read.form == form).then_some(())
}
