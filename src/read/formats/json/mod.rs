//! JSON records, however they are told apart.

pub mod fast;
pub mod outline;
pub mod skip;
pub mod split;
