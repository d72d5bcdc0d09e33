//! Keeps two runs off one output. The system drops a dead run's lock, so none is ever stale.
//!
//! Where a lock cannot be had or cannot be seen, the later run puts a file of its own under the
//! name. The two then never write to one file, and the earlier finds out before it commits.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Seek};
use std::path::{Path, PathBuf};

use super::platform::{
    create_new, is_ours, is_unsupported, needs_writing, open_to_all, still_names,
};
use crate::base::Log;

/// A file that this process alone holds. It is removed on drop, unless `keep` is set.
pub struct LockedFile {
    pub file: File,
    pub path: PathBuf,
    pub keep: bool,
}

impl LockedFile {
    /// Opens or creates `path` to be written, keeping its content. With `is_private`, only its
    /// owner can open a new one.
    pub fn for_writing(path: &Path, is_private: bool, log: &Log) -> io::Result<Self> {
        let mut displaced: Option<File> = None;
        loop {
            let (mut file, is_new) = match open(path, is_private, log)? {
                Access::New(file) => (file, true),
                Access::Writable(file) => (file, false),
                Access::ReadOnly(file) => {
                    lock(&file, log)?;
                    displaced = displace(path, file)?;
                    continue;
                }
            };
            let is_locked = lock(&file, log)?;
            let is_usable = is_new || is_locked && is_ours(&file);
            if !is_usable {
                displaced = displace(path, file)?;
            } else if still_names(path, &file) {
                if is_new && let Some(mut earlier) = displaced {
                    io::copy(&mut earlier, &mut file)?;
                    file.rewind()?;
                }
                return Ok(Self { file, path: path.into(), keep: false });
            }
        }
    }

    /// Holds `path` for the lock's sake alone.
    pub fn as_lock(path: &Path, log: &Log) -> io::Result<Self> {
        loop {
            let file = match open(path, false, log)? {
                Access::New(file) => {
                    open_to_all(&file);
                    file
                }
                Access::Writable(file) | Access::ReadOnly(file) => file,
            };
            lock(&file, log)?;
            // The last holder may have removed the file just before letting go.
            if still_names(path, &file) {
                return Ok(Self { file, path: path.into(), keep: false });
            }
        }
    }

    /// Whether no later run has put its own file under the name.
    pub fn is_in_place(&self) -> bool {
        still_names(&self.path, &self.file)
    }
}

impl Drop for LockedFile {
    fn drop(&mut self) {
        if !self.keep && self.is_in_place() {
            let _ = fs::remove_file(&self.path);
        }
        // A worker that is still winding down may hold a duplicate, which shares the lock.
        let _ = self.file.unlock();
    }
}

enum Access {
    New(File),
    Writable(File),
    ReadOnly(File),
}

fn open(path: &Path, is_private: bool, log: &Log) -> io::Result<Access> {
    loop {
        match create_new(path, is_private) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            created => return created.map(Access::New),
        }
        // Following a link that someone left here would overwrite the file behind it.
        if path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(io::Error::other(format!("{} is in the way", path.display())));
        }
        let writable = File::options().read(true).write(true).open(path).map(Access::Writable);
        match writable.or_else(|_| File::open(path).map(Access::ReadOnly)) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                fs::remove_file(path)?;
                log.warn(format!("removed {}, which another user's run had left", path.display()));
            }
            opened => return opened,
        }
    }
}

/// Returns whether the file system has locks.
fn lock(file: &File, log: &Log) -> io::Result<bool> {
    let locked = match file.try_lock() {
        // A shared lock still shows whether a run holds the file.
        Err(TryLockError::Error(cause)) if needs_writing(&cause) => file.try_lock_shared(),
        locked => locked,
    };
    match locked {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => {
            Err(io::Error::other("another puzzlekey run is already writing it, and holds the lock"))
        }
        Err(TryLockError::Error(cause)) if is_unsupported(&cause) => {
            let warning = format!(
                "the file system cannot lock ({cause}), so a second run on the same output would make this one fail"
            );
            log.warn_once("no lock", warning);
            Ok(false)
        }
        Err(TryLockError::Error(cause)) => Err(cause),
    }
}

/// Frees the name of a file that cannot be used as it is, and returns the file for its content.
fn displace(path: &Path, file: File) -> io::Result<Option<File>> {
    // The last holder may have renamed it to its output just before letting go.
    if !still_names(path, &file) {
        return Ok(None);
    }
    fs::remove_file(path)?;
    Ok(Some(file))
}
