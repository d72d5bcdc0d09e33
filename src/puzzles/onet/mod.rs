//! Shisen-Sho by the classic rules. `docs/algorithms.md` explains the method.

pub mod board;
pub mod budget;
pub mod dead_end;
pub mod deal;
pub mod draw;
pub mod falling;
pub mod field;
pub mod game;
pub mod generate;
pub mod greedy;
pub mod hints;
pub mod logic;
pub mod odds;
pub mod parity;
pub mod path;
pub mod puzzle;
pub mod relaxed;
pub mod rules;
pub mod ruleset;
pub mod search;
pub mod solve;
pub mod stock;
pub mod stretches;
pub mod twin;
pub mod wording;
