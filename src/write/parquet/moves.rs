//! The column of moves, which is most of a key. The crate's typed column writer gets its levels
//! directly, because the way through Arrow's nested lists takes ten times as long.
//!
//! ```text
//! moves        [[0,1,3],[2,2,1]]   []   [[4,0,1]]
//! repetition     0 2 2   1 2 2     0      0 2 2       0 starts a row, and 1 a step
//! definition     4 4 4   4 4 4     0      4 4 4       0 is a row with no moves
//! ```

use bytes::Bytes;
use parquet::column::writer::{ColumnCloseResult, ColumnWriterImpl};
use parquet::data_type::Int32Type;
use parquet::errors::Result;
use parquet::file::properties::WriterPropertiesPtr;
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;

use crate::write::moves::Moves;

const NEW_ROW: u8 = 0;
const NEW_STEP: u8 = 1;
const SAME_STEP: u8 = 2;
const NO_MOVES: i16 = 0;
const DEFINED: i16 = 4;

/// A whole row group waits in this form, so its numbers are narrower than the writer's.
#[derive(Default)]
pub struct MovesColumn {
    numbers: Vec<i16>,
    repetition: Vec<u8>,
    /// The places in `repetition` of the rows with no moves.
    empty_rows: Vec<usize>,
}

impl MovesColumn {
    /// Adds a row, and returns about its length as text.
    pub fn push(&mut self, moves: Moves<'_>) -> usize {
        let (start, known) = (self.repetition.len(), self.numbers.len());
        moves.for_each_step(|numbers| {
            self.numbers.extend(numbers.iter().map(|&number| number as i16));
            let level = |place| if place == 0 { NEW_STEP } else { SAME_STEP };
            self.repetition.extend((0..numbers.len()).map(level));
        });
        if self.numbers.len() == known {
            self.empty_rows.push(start);
            self.repetition.push(NEW_ROW);
        }
        self.repetition[start] = NEW_ROW;
        2 + 3 * (self.repetition.len() - start)
    }

    /// Takes out the rows so far, and leaves room for as many, which spares the copies of growing.
    pub fn take(&mut self) -> Self {
        let room = self.repetition.len() * 9 / 8;
        let (numbers, repetition) = (Vec::with_capacity(room), Vec::with_capacity(room));
        std::mem::replace(self, Self { numbers, repetition, empty_rows: Vec::new() })
    }
}

/// The bytes of a row group's column, and what the footer is to say of them.
pub fn encode(
    parts: Vec<MovesColumn>,
    column: ColumnDescPtr,
    properties: WriterPropertiesPtr,
) -> Result<(Bytes, ColumnCloseResult)> {
    let mut bytes = TrackedWrite::new(Vec::new());
    let pages = Box::new(SerializedPageWriter::new(&mut bytes));
    let mut writer = ColumnWriterImpl::<Int32Type>::new(column, properties, pages);
    for part in parts {
        let numbers = Vec::from_iter(part.numbers.into_iter().map(i32::from));
        let repetition = Vec::from_iter(part.repetition.into_iter().map(i16::from));
        let mut definition = vec![DEFINED; repetition.len()];
        part.empty_rows.into_iter().for_each(|place| definition[place] = NO_MOVES);
        writer.write_batch(&numbers, Some(&definition), Some(&repetition))?;
    }
    let closed = writer.close()?;
    Ok((bytes.into_inner()?.into(), closed))
}
