//! Turns text into a board, however a person or a tool has spelled it.
//!
//! A field of a record is a `value`. `spelling` finds its cells and row breaks, `cells` collects
//! them with the help of a game's own `marks`, and `board` gives them a shape and checks the rules.
//! Start with `board`.

pub mod board;
pub mod cells;
pub mod json_text;
pub mod marks;
pub mod spelling;
pub mod value;
