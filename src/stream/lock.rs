//! Keeps two runs off one output. The system drops a dead run's lock, so none is ever stale.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use super::platform::still_names;

/// A file that this process alone holds. It is removed on drop, unless `keep` is set.
pub struct LockedFile {
    pub file: File,
    pub path: PathBuf,
    pub keep: bool,
}

impl LockedFile {
    /// Opens or creates `path`, leaving its content as it is.
    pub fn acquire(path: &Path) -> io::Result<Self> {
        loop {
            // Following a link that someone left here would overwrite the file behind it.
            if path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file()) {
                return Err(io::Error::other(format!("{} is in the way", path.display())));
            }
            let file =
                File::options().read(true).write(true).create(true).truncate(false).open(path)?;
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => {
                    return Err(io::Error::other(
                        "another puzzlekey run is already writing it, and holds the lock",
                    ));
                }
                Err(TryLockError::Error(error)) if error.kind() != io::ErrorKind::Unsupported => {
                    return Err(error);
                }
                // The last holder may have renamed or removed the file just before letting go.
                _ if still_names(path, &file) => {
                    return Ok(Self { file, path: path.into(), keep: false });
                }
                _ => {}
            }
        }
    }
}

impl Drop for LockedFile {
    fn drop(&mut self) {
        if !self.keep {
            let _ = fs::remove_file(&self.path);
        }
    }
}
