//! JSON that holds all its records in one object. It is rewritten on the fly as plain records,
//! each on its own line.
//!
//! ```text
//! under a key   {"data": [ … ], "version": 1}   →  [ … ]
//! by column     {"id": [1], "board": ["AA"]}    →  {"id":1,"board":"AA"}
//! ```

pub mod columns;
pub mod under_key;
