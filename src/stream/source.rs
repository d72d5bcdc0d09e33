//! The inputs of a run: files, the data files of folders, standard input, or one typed board.

use std::fs::File;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};

use super::{Bytes, FileId};
use crate::Error;
use crate::formats::listed;

const CONTAINER_ENDINGS: [&str; 3] = ["gz", "zst", "zstd"];
const DATA_ENDINGS: [&str; 6] = ["csv", "tsv", "txt", "jsonl", "ndjson", "json"];

#[derive(Clone, Debug)]
pub enum Source {
    File(PathBuf),
    Stdin,
    Board(String),
}

impl Source {
    /// The name that messages give it.
    pub fn name(&self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::Stdin => "<stdin>".into(),
            Self::Board(_) => "<board>".into(),
        }
    }

    pub fn open(&self) -> io::Result<Bytes> {
        Ok(match self {
            Self::File(path) => Box::new(File::open(path)?),
            Self::Stdin => Box::new(io::stdin()),
            Self::Board(text) => {
                Box::new(Cursor::new(serde_json::json!({ "board": text }).to_string()))
            }
        })
    }

    /// The size of a regular file: the one kind of source that can be read twice.
    pub fn size(&self) -> Option<u64> {
        let Self::File(path) = self else { return None };
        path.metadata().ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len())
    }

    pub fn id(&self) -> Option<FileId> {
        match self {
            Self::File(path) => FileId::of_path(path),
            Self::Stdin => FileId::of_stdin(),
            Self::Board(_) => None,
        }
    }
}

fn without_ending<'a>(name: &'a str, endings: &[&str]) -> Option<&'a str> {
    let (stem, ending) = name.rsplit_once('.')?;
    endings.iter().any(|known| ending.eq_ignore_ascii_case(known)).then_some(stem)
}

/// `week1` for `week1.csv.gz`, and `None` for a name that is not a data file's.
pub fn data_stem(name: &str) -> Option<&str> {
    let inside = without_ending(name, &CONTAINER_ENDINGS);
    without_ending(inside.unwrap_or(name), &DATA_ENDINGS).or(inside)
}

/// Replaces each folder with its data files, in name order. Those that `wanted` refuses are left
/// out silently, and `note` is told of what else is.
pub fn list_sources(
    paths: &[PathBuf],
    wanted: &dyn Fn(&Path) -> bool,
    note: &dyn Fn(String),
) -> Result<Vec<Source>, Error> {
    let mut sources = Vec::new();
    for path in paths {
        if path == Path::new("-") {
            sources.push(Source::Stdin);
        } else if !path.is_dir() {
            sources.push(Source::File(path.clone()));
        } else {
            let entries = path
                .read_dir()
                .and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
            let mut names: Vec<_> = entries.map_err(|cause| Error::input(path.display(), cause))?;
            names.sort();
            let mut others = Vec::new();
            for name in names {
                let (file, name) = (path.join(&name), name.to_string_lossy());
                // Excel keeps a lock file named `~$...` beside each open file.
                if name.starts_with('.') || name.starts_with("~$") || !wanted(&file) {
                    continue;
                }
                match data_stem(&name).is_some() && !file.is_dir() {
                    true => sources.push(Source::File(file)),
                    false => others.push(name.into_owned()),
                }
            }
            if !others.is_empty() {
                note(format!(
                    "{}: passing over what is not a data file: {}",
                    path.display(),
                    listed(others)
                ));
            }
        }
    }
    Ok(sources)
}
