//! A folder for each format. None decides anything: each reads its source as the layout says.

pub mod csv;
pub mod document;
pub mod grids;
pub mod json;
#[cfg(feature = "parquet")]
pub mod parquet;
pub mod text;
pub mod typed;

#[cfg(feature = "parquet")]
pub use self::parquet::open::open as open_parquet;

#[cfg(not(feature = "parquet"))]
pub fn open_parquet<T>(_: super::input::Input, _: &super::request::Request) -> Result<T, String> {
    Err("this is a Parquet file, which this build does not read; turn on the cargo feature parquet"
        .into())
}
