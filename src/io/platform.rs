//! What we ask of the operating system beyond the standard library: files' identities, permissions
//! and syncs.

use std::fs::{File, Metadata, Permissions};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use std::path::Path;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

use crate::base::Log;

/// Tells whether two names, or a name and an open file, are the same regular file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FileId(u64, u64);

impl FileId {
    pub fn of_path(path: &Path) -> Option<Self> {
        Self::of_metadata(&path.metadata().ok()?)
    }

    pub fn of_open(stream: impl AsFd) -> Option<Self> {
        Self::of_metadata(&duplicate(stream).ok()?.metadata().ok()?)
    }

    pub fn of_metadata(metadata: &Metadata) -> Option<Self> {
        metadata.is_file().then(|| Self(metadata.dev(), metadata.ino()))
    }
}

pub fn duplicate(stream: impl AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

/// Lets a pipe's producer run further ahead, so that fewer and larger reads do.
pub fn enlarge_pipe(_pipe: &File) {
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(_pipe, 1 << 20);
}

/// Whether a read would return, if need be after waiting so long.
pub fn is_readable(file: &File, wait: Duration) -> bool {
    let mut files = [PollFd::new(file, PollFlags::IN)];
    poll(&mut files, Timespec::try_from(wait).ok().as_ref()).is_ok_and(|ready| ready > 0)
}

/// Whether `path` still names the open `file`.
pub fn still_names(path: &Path, file: &File) -> bool {
    file.metadata().is_ok_and(|open| FileId::of_metadata(&open) == FileId::of_path(path))
}

/// Whether a sync or a lock failed only because the file system has none.
pub fn is_unsupported(error: &io::Error) -> bool {
    let refusals = [Errno::INVAL, Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOSYS, Errno::NOLCK];
    Errno::from_io_error(error).is_some_and(|errno| refusals.contains(&errno))
}

/// Whether a lock failed only because the file is not open for writing, as it must be on NFS.
pub fn needs_writing(error: &io::Error) -> bool {
    Errno::from_io_error(error) == Some(Errno::BADF)
}

pub fn user() -> u32 {
    rustix::process::geteuid().as_raw()
}

pub fn is_ours(file: &File) -> bool {
    file.metadata().is_ok_and(|metadata| metadata.uid() == user())
}

pub fn create_new(path: &Path, is_private: bool) -> io::Result<File> {
    let mode = if is_private { 0o600 } else { 0o666 };
    File::options().read(true).write(true).create_new(true).mode(mode).open(path)
}

/// Lets any user lock `file`. On NFS, that takes the right to write.
pub fn open_to_all(file: &File) {
    let _ = file.set_permissions(Permissions::from_mode(0o666));
}

/// Gives `file` the access control list of `model`, or none if that has none.
#[cfg(target_os = "linux")]
fn copy_acl(file: &File, model: &Path) {
    use rustix::fs::{XattrFlags, fremovexattr, fsetxattr, getxattr};
    const NAME: &str = "system.posix_acl_access";
    let mut list = vec![0; 1 << 16];
    let _ = match getxattr(model, NAME, &mut list[..]) {
        Ok(length) => fsetxattr(file, NAME, &list[..length], XattrFlags::empty()),
        Err(_) => fremovexattr(file, NAME),
    };
}

/// Gives `file` the group and permissions of the file at `path`, and with `is_final` its owner too. Returns
/// whether the group could be kept; if not, the other group gets no more than anyone.
pub fn copy_access(file: &File, path: &Path, is_final: bool) -> bool {
    const OWNER_WRITES: u32 = 0o600;
    const GROUP: u32 = 0o070;
    let Ok(model) = path.metadata() else { return true };
    // A file system without owners or permissions may refuse; the content matters more.
    let _ = fchown(file, None, Some(model.gid()));
    let has_group = file.metadata().is_ok_and(|metadata| metadata.gid() == model.gid());
    #[cfg(target_os = "linux")]
    copy_acl(file, path);
    let mut mode = model.mode() & 0o7777;
    if !has_group {
        mode &= !GROUP | mode << 3;
    }
    let _ = file.set_permissions(Permissions::from_mode(if is_final {
        mode
    } else {
        mode | OWNER_WRITES
    }));
    if is_final {
        let _ = fchown(file, Some(model.uid()), None);
    }
    has_group
}

/// SMB and FUSE refuse to sync. That gets one warning, and any other error stays an error.
#[derive(Clone)]
pub struct Syncer(pub Log);

impl Syncer {
    pub fn file(&self, file: &File) -> io::Result<()> {
        self.excuse(file.sync_all())
    }

    pub fn content(&self, file: &File) -> io::Result<()> {
        self.excuse(file.sync_data())
    }

    pub fn folder(&self, folder: &Path) -> io::Result<()> {
        // Some systems cannot open a folder; there the rename is all that can be done.
        File::open(folder).map_or(Ok(()), |folder| self.file(&folder))
    }

    fn excuse(&self, synced: io::Result<()>) -> io::Result<()> {
        match synced {
            Err(cause) if is_unsupported(&cause) => {
                let warning = format!(
                    "the file system cannot sync ({cause}), so a power cut soon after the run could damage its output"
                );
                self.0.warn_once("no sync", warning);
                Ok(())
            }
            other => other,
        }
    }
}
