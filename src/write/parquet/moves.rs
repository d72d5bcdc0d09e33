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

use crate::notation::moves::Moves;

const NEW_ROW: i16 = 0;
const NEW_STEP: i16 = 1;
const SAME_STEP: i16 = 2;
const NO_MOVES: i16 = 0;
const DEFINED: i16 = 4;

#[derive(Default)]
pub struct MovesColumn {
    numbers: Vec<i32>,
    repetition: Vec<i16>,
    definition: Vec<i16>,
}

impl MovesColumn {
    /// Adds a row, and returns about its length as text.
    pub fn push(&mut self, moves: Moves<'_>) -> usize {
        let start = self.repetition.len();
        moves.for_each_step(|numbers| {
            self.numbers.extend_from_slice(numbers);
            self.repetition.push(NEW_STEP);
            self.repetition.extend(std::iter::repeat_n(SAME_STEP, numbers.len() - 1));
        });
        if moves.is_empty() {
            self.repetition.push(NEW_ROW);
            self.definition.push(NO_MOVES);
        }
        self.repetition[start] = NEW_ROW;
        self.definition.resize(self.repetition.len(), DEFINED);
        2 + 3 * (self.repetition.len() - start)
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
    for MovesColumn { numbers, repetition, definition } in parts {
        writer.write_batch(&numbers, Some(&definition), Some(&repetition))?;
    }
    let closed = writer.close()?;
    Ok((bytes.into_inner()?.into(), closed))
}
