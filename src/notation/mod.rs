//! Boards, moves and values as people and their tools spell them.

pub mod board;
pub mod cells;
pub mod error;
pub mod formula;
pub mod json_text;
pub mod list;
pub mod moves;
pub mod spelling;
pub mod symbols;
pub mod value;
