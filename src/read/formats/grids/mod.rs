//! Grids in plain text. Each is rewritten on the fly as a JSON record, on the line of its first row.
//!
//! ```text
//! 010 ⏎ 111 ⏎   →  {"board":"010/111/"}
//! ```

pub mod boards;
pub mod frame;
pub mod lines;
