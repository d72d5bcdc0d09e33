//! What differs between operating systems.

use std::fs::File;
use std::path::Path;

/// Tells whether two names, or a name and an open file, are the same regular file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FileId(#[cfg(unix)] (u64, u64), #[cfg(not(unix))] std::path::PathBuf);

#[cfg(unix)]
impl FileId {
    pub fn of_path(path: &Path) -> Option<Self> {
        Self::of_metadata(path.metadata().ok()?)
    }

    pub fn of_stdin() -> Option<Self> {
        Self::of_metadata(duplicate(std::io::stdin())?.metadata().ok()?)
    }

    pub fn of_stdout() -> Option<Self> {
        Self::of_metadata(duplicate(std::io::stdout())?.metadata().ok()?)
    }

    fn of_metadata(metadata: std::fs::Metadata) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;
        metadata.is_file().then(|| Self((metadata.dev(), metadata.ino())))
    }
}

#[cfg(not(unix))]
impl FileId {
    pub fn of_path(path: &Path) -> Option<Self> {
        path.canonicalize().ok().map(Self)
    }

    pub fn of_stdin() -> Option<Self> {
        None
    }

    pub fn of_stdout() -> Option<Self> {
        None
    }
}

#[cfg(unix)]
fn duplicate(stream: impl std::os::fd::AsFd) -> Option<File> {
    stream.as_fd().try_clone_to_owned().ok().map(File::from)
}

/// Whether `path` still names the open `file`.
pub fn still_names(path: &Path, file: &File) -> bool {
    #[cfg(unix)]
    return file.metadata().is_ok_and(|open| FileId::of_metadata(open) == FileId::of_path(path));
    #[cfg(not(unix))]
    return file.metadata().is_ok() && path.exists();
}
