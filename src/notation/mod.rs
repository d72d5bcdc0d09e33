//! Boards, moves and values as people and their tools spell them.

#[cfg(feature = "parquet")]
pub mod arrow;
pub mod board;
pub mod cells;
pub mod claim;
pub mod column_type;
pub mod compact;
pub mod error;
pub mod extract;
pub mod formula;
pub mod items;
pub mod json_text;
pub mod list;
pub mod marks;
pub mod moves;
pub mod spelling;
pub mod steps;
pub mod symbols;
pub mod turn;
pub mod value;
