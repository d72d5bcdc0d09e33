//! What differs between operating systems.

use std::fs::{File, Metadata};
use std::io;
use std::path::Path;
use std::time::Duration;

pub use system::*;

/// Tells whether two names, or a name and an open file, are the same regular file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FileId(Identity);

impl FileId {
    pub fn of_stdin() -> Option<Self> {
        Self::of_metadata(&duplicate(io::stdin())?.metadata().ok()?)
    }

    pub fn of_stdout() -> Option<Self> {
        Self::of_metadata(&duplicate(io::stdout())?.metadata().ok()?)
    }
}

#[cfg(unix)]
mod system {
    use std::fs::Permissions;
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};

    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use rustix::io::Errno;

    use super::*;

    pub(super) type Identity = (u64, u64);

    impl FileId {
        pub fn of_path(path: &Path) -> Option<Self> {
            Self::of_metadata(&path.metadata().ok()?)
        }

        pub fn of_metadata(metadata: &Metadata) -> Option<Self> {
            metadata.is_file().then(|| Self((metadata.dev(), metadata.ino())))
        }
    }

    pub fn duplicate(stream: impl std::os::fd::AsFd) -> Option<File> {
        stream.as_fd().try_clone_to_owned().ok().map(File::from)
    }

    pub fn read_at(file: &File, buffer: &mut [u8], position: u64) -> io::Result<usize> {
        std::os::unix::fs::FileExt::read_at(file, buffer, position)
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

    /// Unlike the time of modification, no program can set this back.
    pub fn change_time(metadata: &Metadata) -> Option<(i64, i64)> {
        Some((metadata.ctime(), metadata.ctime_nsec()))
    }

    /// Whether a sync or a lock failed only because the file system has none.
    pub fn is_unsupported(error: &io::Error) -> bool {
        let refusals = [Errno::INVAL, Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOSYS, Errno::NOLCK];
        Errno::from_io_error(error).is_some_and(|errno| refusals.contains(&errno))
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

    /// Lets any user open `file`, to see whether it is locked.
    pub fn open_to_all(file: &File) {
        let _ = file.set_permissions(Permissions::from_mode(0o644));
    }

    /// Gives `file` the group and permissions of `model`, and with `is_final` its owner too. Returns
    /// whether the group could be kept; if not, the other group gets no more than anyone.
    pub fn copy_access(file: &File, model: &Metadata, is_final: bool) -> bool {
        const OWNER_WRITES: u32 = 0o600;
        const GROUP: u32 = 0o070;
        // A file system without owners or permissions may refuse; the content matters more.
        let _ = fchown(file, None, Some(model.gid()));
        let has_group = file.metadata().is_ok_and(|metadata| metadata.gid() == model.gid());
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
}

#[cfg(not(unix))]
mod system {
    use super::*;

    pub(super) type Identity = std::path::PathBuf;

    impl FileId {
        pub fn of_path(path: &Path) -> Option<Self> {
            path.canonicalize().ok().map(Self)
        }

        pub fn of_metadata(_: &Metadata) -> Option<Self> {
            None
        }
    }

    pub fn duplicate<T>(_: T) -> Option<File> {
        None
    }

    pub fn read_at(file: &File, buffer: &mut [u8], position: u64) -> io::Result<usize> {
        std::os::windows::fs::FileExt::seek_read(file, buffer, position)
    }

    pub fn still_names(path: &Path, file: &File) -> bool {
        file.metadata().is_ok() && path.exists()
    }

    pub fn change_time(metadata: &Metadata) -> Option<(i64, i64)> {
        let since = metadata.modified().ok()?.duration_since(std::time::UNIX_EPOCH).ok()?;
        Some((since.as_secs() as i64, since.subsec_nanos().into()))
    }

    pub fn is_unsupported(error: &io::Error) -> bool {
        error.kind() == io::ErrorKind::Unsupported
    }

    pub fn enlarge_pipe(_: &File) {}

    pub fn is_readable(_: &File, _: Duration) -> bool {
        true
    }

    pub fn user() -> u32 {
        0
    }

    pub fn is_ours(_: &File) -> bool {
        true
    }

    pub fn create_new(path: &Path, _is_private: bool) -> io::Result<File> {
        File::create_new(path)
    }

    pub fn open_to_all(_: &File) {}

    pub fn copy_access(file: &File, model: &Metadata, is_final: bool) -> bool {
        if is_final {
            let _ = file.set_permissions(model.permissions());
        }
        true
    }
}
