//! The formats, as the names of files tell them.

use std::ffi::OsStr;
use std::path::Path;

const CONTAINER_ENDINGS: [&str; 3] = ["gz", "zst", "zstd"];
const DATA_ENDINGS: [&str; 7] = ["csv", "tsv", "txt", "jsonl", "ndjson", "json", "parquet"];
/// The endings of formats that we neither read nor write.
const FOREIGN_ENDINGS: [&str; 37] = [
    "7z", "arrow", "avro", "br", "bz2", "db", "doc", "docx", "duckdb", "feather", "h5", "htm",
    "html", "ipc", "lz4", "lzma", "npy", "npz", "ods", "orc", "pdf", "pickle", "pkl", "pq", "rar",
    "sqlite", "tar", "tgz", "xls", "xlsb", "xlsm", "xlsx", "xml", "xz", "yaml", "yml", "zip",
];

/// Those that we read, for a message.
pub const READABLE: &str = "CSV, JSON or Parquet";
/// Why a folder's typed file is passed over.
pub const CONVERTED: &str = "Parquet beside a text file of the same name";

fn without_ending<'a>(name: &'a OsStr, endings: &[&str]) -> Option<&'a OsStr> {
    let ending = Path::new(name).extension()?;
    let is_known = endings.iter().any(|known| ending.eq_ignore_ascii_case(known));
    if is_known { Path::new(name).file_stem() } else { None }
}

/// `week1` for `week1.csv.gz`, and `None` for a name that is not a data file's.
pub fn data_stem(name: &OsStr) -> Option<&OsStr> {
    let inside = without_ending(name, &CONTAINER_ENDINGS);
    without_ending(inside.unwrap_or(name), &DATA_ENDINGS).or(inside)
}

/// Whether it is named as the one format that is no text.
pub fn is_named_typed(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("parquet"))
}

/// `xlsx` for `key.xlsx` or `key.xlsx.gz`: an ending that names a format which is not ours.
pub fn foreign_ending(path: &Path) -> Option<&'static str> {
    let name = path.file_name()?;
    let ending = Path::new(without_ending(name, &CONTAINER_ENDINGS).unwrap_or(name)).extension()?;
    FOREIGN_ENDINGS.into_iter().find(|known| ending.eq_ignore_ascii_case(known))
}
