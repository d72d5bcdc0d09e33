//! Boards, moves and values as people and their tools spell them.

pub mod board;
pub mod cells;
pub mod json_text;
pub mod marks;
pub mod spelling;
pub mod value;
