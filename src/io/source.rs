//! The inputs of a run: files, the data files of folders, standard input, or one typed board.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::platform::{FileId, duplicate};
use super::stream::Stream;

const CONTAINER_ENDINGS: [&str; 3] = ["gz", "zst", "zstd"];
const DATA_ENDINGS: [&str; 7] = ["csv", "tsv", "txt", "jsonl", "ndjson", "json", "parquet"];
/// The endings of formats that we neither read nor write.
const FOREIGN_ENDINGS: [&str; 37] = [
    "7z", "arrow", "avro", "br", "bz2", "db", "doc", "docx", "duckdb", "feather", "h5", "htm",
    "html", "ipc", "lz4", "lzma", "npy", "npz", "ods", "orc", "pdf", "pickle", "pkl", "pq", "rar",
    "sqlite", "tar", "tgz", "xls", "xlsb", "xlsm", "xlsx", "xml", "xz", "yaml", "yml", "zip",
];

#[derive(Clone)]
pub enum Source {
    File(PathBuf),
    Stdin,
    /// A program's own stream, in place of standard input.
    Given(Arc<Mutex<Option<Stream>>>),
    Board(String),
}

impl Source {
    /// The name that messages give it.
    pub fn name(&self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::Stdin => "<stdin>".into(),
            Self::Given(_) => "<stream>".into(),
            Self::Board(_) => "<board>".into(),
        }
    }

    pub fn given(stream: Stream) -> Self {
        Self::Given(Arc::new(Mutex::new(Some(stream))))
    }

    pub fn open(&self) -> io::Result<Stream> {
        match self {
            Self::File(path) => {
                let file = File::open(path)?;
                Stream::of_file(file.try_clone()?, file)
            }
            Self::Stdin => Stream::of_file(io::stdin(), self.reopen()?),
            Self::Given(stream) => {
                let stream = stream.lock().unwrap_or_else(PoisonError::into_inner).take();
                stream.ok_or_else(|| io::Error::other("the stream can be read only once"))
            }
            Self::Board(text) => {
                Ok(Stream::new(Cursor::new(serde_json::json!({ "board": text }).to_string())))
            }
        }
    }

    /// The file behind the source, to be read again.
    pub fn reopen(&self) -> io::Result<File> {
        match self {
            Self::File(path) => File::open(path),
            Self::Stdin => duplicate(io::stdin()),
            Self::Given(_) | Self::Board(_) => Err(io::ErrorKind::Unsupported.into()),
        }
    }

    /// The size of a regular file: the one kind of source that can be read twice.
    pub fn size(&self) -> Option<u64> {
        let Self::File(path) = self else { return None };
        path.metadata().ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len())
    }

    /// Whether `-` named it.
    pub fn is_stdin(&self) -> bool {
        matches!(self, Self::Stdin | Self::Given(_))
    }

    pub fn id(&self) -> Option<FileId> {
        match self {
            Self::File(path) => FileId::of_path(path),
            Self::Stdin => FileId::of_open(io::stdin()),
            Self::Given(_) | Self::Board(_) => None,
        }
    }
}

pub fn file_ids(sources: &[Source]) -> HashSet<FileId> {
    sources.iter().filter_map(Source::id).collect()
}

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

pub fn is_named_parquet(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("parquet"))
}

/// `xlsx` for `key.xlsx` or `key.xlsx.gz`: an ending that names a format which is not ours.
pub fn foreign_ending(path: &Path) -> Option<&'static str> {
    let name = path.file_name()?;
    let ending = Path::new(without_ending(name, &CONTAINER_ENDINGS).unwrap_or(name)).extension()?;
    FOREIGN_ENDINGS.into_iter().find(|known| ending.eq_ignore_ascii_case(known))
}
