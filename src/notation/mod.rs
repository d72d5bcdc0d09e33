//! Turns text into a board, however a person or a tool has spelled it.
//!
//! A field of a record is a `value`. `spelling` finds its cells and row breaks, `cells` collects
//! them with the help of a game's own `marks`, and `board` gives them a shape and checks the rules.
//! Start with `board`.

pub mod board;
mod cells;
mod json_text;
mod marks;
mod outline;
pub mod parse;
pub mod spelling;
pub mod value;

pub use self::board::{BoardContext, parse_board};
pub use self::cells::{BoardError, Notation};
pub use self::json_text::{Nesting, append_strict_json, non_finite, outside_strings, read_lists};
pub use self::marks::{EMOJI_SELECTOR, Marks, Symbols};
pub use self::outline::{JsonPart, ValueEnd, json_value, parts_of};
pub use self::spelling::Spelled;
pub use self::value::{ColumnType, Extent, Form, PlainType, StoredColumn, StoredColumns, Value};
