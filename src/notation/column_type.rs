//! The types of columns, for the formats that have them.

pub use stored::*;

#[cfg(feature = "parquet")]
mod stored {
    /// A field with no name. Its metadata may hold part of its meaning.
    pub type StoredType = arrow_schema::Field;
    pub type StoredColumn = arrow_array::ArrayRef;
}

#[cfg(not(feature = "parquet"))]
mod stored {
    #[derive(Clone, Debug, PartialEq)]
    pub enum StoredType {}
    pub enum StoredColumn {}
}

/// The ids, and then each kept field, as an input stores them.
#[derive(Default)]
pub struct StoredColumns<'a> {
    pub columns: &'a [Option<StoredColumn>],
    /// The rows of them that are meant.
    pub rows: std::ops::Range<usize>,
}

/// What a value can be in any format.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum PlainType {
    /// No value has been seen.
    #[default]
    Unknown,
    Integer,
    /// A whole number that a float would round.
    LongInteger,
    Float,
    Boolean,
    /// Any value can be this, if need be as its JSON.
    Text,
    Moves,
}

impl PlainType {
    pub fn of_integer(number: i64) -> Self {
        if number.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS {
            Self::Integer
        } else {
            Self::LongInteger
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ColumnType {
    pub plain: PlainType,
    /// The column's exact type, if every input that has the column stores it so.
    pub stored: Option<StoredType>,
}

impl From<PlainType> for ColumnType {
    fn from(plain: PlainType) -> Self {
        Self { plain, stored: None }
    }
}

impl ColumnType {
    /// Makes it wide enough for values of `other` too.
    pub fn widen(&mut self, other: &Self) {
        use PlainType::{Float, Integer, LongInteger, Text, Unknown};
        if other.plain == Unknown {
            return;
        }
        if self.plain == Unknown {
            return self.clone_from(other);
        }
        self.plain = match (self.plain, other.plain) {
            (ours, theirs) if ours == theirs => ours,
            (Integer, Float) | (Float, Integer) => Float,
            (Integer, LongInteger) | (LongInteger, Integer) => LongInteger,
            _ => Text,
        };
        if self.stored != other.stored {
            self.stored = None;
        }
    }
}
