//! Parquet inputs. Workers decode the columns that the job needs, and its values reach the job as
//! typed records.

pub mod decode;
pub mod group;
pub mod input;
pub mod open;
pub mod places;
