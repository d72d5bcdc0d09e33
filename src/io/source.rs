//! Lists the inputs of a run: files, the data files of folders, standard input, or one typed board.
//!
//! In a folder, the ending of a file's name says whether it is read, passed over or refused.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use percent_encoding::percent_decode_str;

use super::platform::{FileId, duplicate};
use super::stream::Stream;
use crate::base::{Failure, locked};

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

    /// What the `name=value` folders of its path say, the nearest first.
    pub fn folder_fields(&self) -> Vec<(String, String)> {
        let folders = self.path().into_iter().flat_map(|path| path.iter().rev().skip(1));
        folders.filter_map(folder_field).collect()
    }

    pub fn path(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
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
                let stream = locked(stream).take();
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

/// Hive writes what a name cannot hold as `%2F`, and has a word for null.
fn folder_field(folder: &OsStr) -> Option<(String, String)> {
    let (name, value) = folder.to_str()?.split_once('=')?;
    let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let value = if value == "__HIVE_DEFAULT_PARTITION__" { "" } else { value };
    Some((decoded(name), decoded(value)))
}

pub fn file_ids(sources: &[Source]) -> HashSet<FileId> {
    sources.iter().filter_map(Source::id).collect()
}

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

/// Something in a folder that was not read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PassedOver {
    /// The entry's path, which starts with the folder's as that was given.
    pub path: PathBuf,
    /// Why, in a user's words.
    pub reason: &'static str,
}

pub const NOT_DATA: &str = "not a data file";
pub const SUBFOLDER: &str = "a folder, which only --recursive goes into";
const READ_ELSEWHERE: &str = "a link to a folder that is read anyway, or that holds this one";
pub const CONVERTED: &str = "in a format that is not read, beside a file of its stem that is";
const TOO_NEW: &str = "newer than --min-age";

/// The names of files that look like data, and that Hugging Face and Windows leave in folders.
const METADATA: [&str; 3] = ["dataset_info.json", "dataset_infos.json", "Thumbs.db"];

/// Which entries of a folder are taken.
#[derive(Clone, Copy)]
pub struct Selection<'a> {
    pub recursive: bool,
    pub min_age: Option<Duration>,
    /// What this refuses is left out without a word, as hidden entries are.
    pub wanted: &'a dyn Fn(&Path) -> bool,
}

impl Selection<'_> {
    pub const FLAT: Self = Self { recursive: false, min_age: None, wanted: &|_| true };
}

/// What some paths stand for.
#[derive(Default)]
pub struct Listing {
    pub sources: Vec<Source>,
    pub passed_over: Vec<PassedOver>,
}

/// Replaces each folder with its data files, in name order.
pub fn list_sources(paths: &[PathBuf], selection: Selection<'_>) -> Result<Listing, Failure> {
    let mut listing = Listing::default();
    for path in paths {
        if path == Path::new("-") {
            listing.sources.push(Source::Stdin);
        } else if path.is_dir() {
            let root =
                path.canonicalize().map_err(|cause| Failure::input(path.display(), cause))?;
            root.ancestors().skip(1).try_for_each(refuse_delta_table)?;
            FolderWalk { selection, trees: vec![root], listing: &mut listing }.add_folder(path)?;
        } else {
            listing.sources.push(Source::File(path.clone()));
        }
    }
    Ok(listing)
}

/// The files of a Delta table include those that its log has removed.
fn refuse_delta_table(folder: &Path) -> Result<(), Failure> {
    if !folder.join("_delta_log").is_dir() {
        return Ok(());
    }
    let cause = "this is a Delta table, whose files are not its rows; export it with Polars: \
        pl.read_delta(FOLDER).write_parquet('boards.parquet')";
    Err(Failure::input(folder.display(), cause))
}

struct FolderWalk<'a> {
    selection: Selection<'a>,
    /// Where the folder really is, and each other one that a link has led to.
    trees: Vec<PathBuf>,
    listing: &'a mut Listing,
}

impl FolderWalk<'_> {
    fn add_folder(&mut self, folder: &Path) -> Result<(), Failure> {
        refuse_delta_table(folder)?;
        let entries =
            self.entries(folder).map_err(|cause| Failure::input(folder.display(), cause))?;
        let is_readable = |path: &Path| unreadable_ending(path).is_none() && !path.is_dir();
        let readable = entries.iter().filter(|path| is_readable(path));
        let readable_stems: HashSet<_> =
            readable.map(|path| data_stem(path.file_name()?)).collect();
        for path in &entries {
            let stem = path.file_name().and_then(data_stem);
            let reason = if path.is_dir() {
                self.add_subfolder(path)?
            } else if stem.is_none() || METADATA.iter().any(|name| path.ends_with(name)) {
                Some(NOT_DATA)
            } else if !is_readable(path) && readable_stems.contains(&stem) {
                Some(CONVERTED)
            } else if self.is_too_new(path) {
                Some(TOO_NEW)
            } else {
                self.listing.sources.push(Source::File(path.clone()));
                None
            };
            if let Some(reason) = reason {
                self.listing.passed_over.push(PassedOver { path: path.clone(), reason });
            }
        }
        Ok(())
    }

    fn entries(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let mut paths = Vec::new();
        for entry in folder.read_dir()? {
            let name = entry?.file_name();
            // Excel keeps a lock file named `~$...` beside each open file.
            let is_hidden = matches!(name.as_encoded_bytes(), [b'.', ..] | [b'~', b'$', ..]);
            let path = folder.join(name);
            if !is_hidden && (self.selection.wanted)(&path) {
                paths.push(path);
            }
        }
        paths.sort();
        Ok(paths)
    }

    /// Returns why it was not gone into, if it was not.
    fn add_subfolder(&mut self, path: &Path) -> Result<Option<&'static str>, Failure> {
        if !self.selection.recursive {
            return Ok(Some(SUBFOLDER));
        }
        // Hadoop keeps unfinished copies there.
        if path.ends_with("_temporary") {
            return Ok(Some(NOT_DATA));
        }
        if path.is_symlink() {
            let target =
                path.canonicalize().map_err(|cause| Failure::input(path.display(), cause))?;
            if self.trees.iter().any(|tree| target.starts_with(tree) || tree.starts_with(&target)) {
                return Ok(Some(READ_ELSEWHERE));
            }
            self.trees.push(target);
        }
        self.add_folder(path)?;
        Ok(None)
    }

    /// A file that cannot be looked at is taken, and fails with the cause.
    fn is_too_new(&self, path: &Path) -> bool {
        let age = || Some(path.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default());
        self.selection.min_age.is_some_and(|least| age().is_some_and(|age| age < least))
    }
}
