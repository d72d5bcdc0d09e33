//! The formats, as the names of files tell them.

use std::ffi::OsStr;
use std::path::Path;

const CONTAINERS: [&str; 3] = ["gz", "zst", "zstd"];
const READABLE_DATA: [&str; 8] = ["csv", "tsv", "txt", "jsonl", "ndjson", "json", "parquet", "pq"];
/// Files that may hold boards, in a format that we neither read nor write.
const UNREADABLE_DATA: [&str; 28] = [
    "7z", "arrow", "avro", "br", "bz2", "db", "duckdb", "feather", "h5", "ipc", "lz4", "lzma",
    "npy", "npz", "ods", "orc", "pickle", "pkl", "rar", "sqlite", "tar", "tgz", "xls", "xlsb",
    "xlsm", "xlsx", "xz", "zip",
];
/// The other endings that no output may have.
const UNWRITABLE: [&str; 9] = ["doc", "docx", "htm", "html", "pdf", "pq", "xml", "yaml", "yml"];

/// The formats that we read, for a message.
pub const READABLE: &str = "CSV, JSON or Parquet";

fn ending_among(name: &OsStr, endings: &[&'static str]) -> Option<&'static str> {
    let ending = Path::new(name).extension()?;
    endings.iter().copied().find(|known| ending.eq_ignore_ascii_case(known))
}

fn without_ending<'a>(name: &'a OsStr, endings: &[&'static str]) -> &'a OsStr {
    ending_among(name, endings).and(Path::new(name).file_stem()).unwrap_or(name)
}

/// `week1` for `week1.csv.gz` or `week1.xlsx`, and `None` for a name that is not a data file's.
pub fn data_stem(name: &OsStr) -> Option<&OsStr> {
    let layers = [&CONTAINERS[..], &UNREADABLE_DATA, &READABLE_DATA];
    Some(layers.into_iter().fold(name, without_ending)).filter(|&stem| stem != name)
}

/// Whether it is named as the one format that is no text.
pub fn is_named_typed(path: &Path) -> bool {
    ending_among(path.as_os_str(), &["parquet"]).is_some()
}

/// `xlsx` for `week1.xlsx` or `week1.xlsx.gz`.
pub fn unreadable_ending(path: &Path) -> Option<&'static str> {
    ending_among(without_ending(path.file_name()?, &CONTAINERS), &UNREADABLE_DATA)
}

/// The ending of a format that we do not write, if `path` has one.
pub fn unwritable_ending(path: &Path) -> Option<&'static str> {
    let name = without_ending(path.file_name()?, &CONTAINERS);
    ending_among(name, &UNWRITABLE).or(unreadable_ending(path))
}
