//! Small steps that all vector code takes.

pub mod append;
pub mod bits;
pub mod dispatch;
