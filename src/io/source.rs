//! The inputs of a run: files, the data files of folders, standard input, or one typed board.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use crate::work::locked;
use percent_encoding::percent_decode_str;

use super::platform::{FileId, duplicate};
use super::stream::Stream;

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
                let stream = locked(&stream).take();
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
