//! Where a job's output goes. A file appears whole or not at all.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, IsTerminal, Seek, Write};
use std::path::{Path, PathBuf};

use super::digest::{Digest, Meter, hash_of};
use super::lock::LockedFile;
use super::platform::{FileId, Syncer, copy_access, user};
use crate::base::{Failure, Log, Stop, printable_lines};

pub struct Sink<'a> {
    name: String,
    destination: Destination<'a>,
    /// Whether control characters are spelled out, as they are for a terminal.
    pub escapes_controls: bool,
    written: Meter,
}

enum Destination<'a> {
    /// Standard output, a device or a FIFO: what is written cannot be taken back.
    Stream(Box<dyn Write + 'a>),
    /// A stream that gets nothing until the end.
    Spooled {
        spool: File,
        stream: Box<dyn Write + 'a>,
    },
    Staged(Staged),
}

/// A hidden file beside the output, which is renamed over it at the end. It is also the lock.
struct Staged {
    path: PathBuf,
    part: LockedFile,
    syncer: Syncer,
}

impl<'a> Sink<'a> {
    pub fn over(stream: impl Write + 'a) -> Self {
        Self {
            name: "the output stream".into(),
            destination: Destination::Stream(Box::new(stream)),
            escapes_controls: false,
            written: Meter::new(false),
        }
    }

    /// Opens `path`, or standard output for `None` and `-`. It must not be one of `inputs`.
    pub fn open(path: Option<&Path>, inputs: &HashSet<FileId>, log: &Log) -> Result<Self, Failure> {
        let path = path.filter(|&path| path != Path::new("-"));
        let name = path.map_or_else(|| "standard output".into(), |path| path.display().to_string());
        let id = path.map_or_else(|| FileId::of_open(io::stdout()), FileId::of_path);
        if id.is_some_and(|id| inputs.contains(&id)) {
            return Err(Failure::Options(format!(
                "{name} is both an input and the output; choose another output"
            )));
        }
        let (destination, is_terminal) = match path {
            Some(path) => {
                Destination::open(path, log).map_err(|cause| Failure::output(&name, cause))?
            }
            None => (Destination::Stream(Box::new(io::stdout())), io::stdout().is_terminal()),
        };
        Ok(Self { name, destination, escapes_controls: is_terminal, written: Meter::new(false) })
    }

    /// Makes it hash what is written, for [`Sink::digest`].
    pub fn hashed(self) -> Self {
        Self { written: Meter::new(true), ..self }
    }

    pub fn digest(&self) -> Digest {
        self.written.digest()
    }

    /// Makes a stream, too, get the whole output or nothing.
    pub fn spool(self) -> Result<Self, Failure> {
        let Destination::Stream(stream) = self.destination else { return Ok(self) };
        let spool =
            tempfile::tempfile().map_err(|cause| Failure::output("a temporary file", cause))?;
        Ok(Self { destination: Destination::Spooled { spool, stream }, ..self })
    }

    /// Whether someone may be waiting for each row as it is written.
    pub fn is_stream(&self) -> bool {
        matches!(self.destination, Destination::Stream(_))
    }

    /// The regular file that it will become, unless it is a stream.
    pub fn file_path(&self) -> Option<&Path> {
        if let Destination::Staged(staged) = &self.destination { Some(&staged.path) } else { None }
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Failure> {
        let shown = self.escapes_controls.then(|| printable_lines(&String::from_utf8_lossy(bytes)));
        let bytes = shown.as_ref().map_or(bytes, String::as_bytes);
        let written = match &mut self.destination {
            Destination::Stream(stream) => stream.write_all(bytes).and_then(|()| stream.flush()),
            Destination::Spooled { spool, .. } => spool.write_all(bytes),
            Destination::Staged(staged) => staged.part.file.write_all(bytes),
        };
        self.written.add(bytes);
        written.map_err(|cause| Failure::output(&self.name, cause))
    }

    /// Makes the output whole and durable: sync, rename, and sync the folder. It is not put in
    /// place once `interrupt` is set, for the signal may have cut a pipe's input short.
    pub fn commit(&mut self, interrupt: &Stop) -> Result<(), Failure> {
        self.commit_in_folder(interrupt)?;
        let Destination::Staged(staged) = &self.destination else { return Ok(()) };
        staged
            .syncer
            .folder(folder_of(&staged.path))
            .map_err(|cause| Failure::output(&self.name, cause))
    }

    /// [`Sink::commit`] for a caller that syncs the folder itself, once for many files.
    pub fn commit_in_folder(&mut self, interrupt: &Stop) -> Result<(), Failure> {
        let unwritable = |cause| Failure::output(&self.name, cause);
        if let Destination::Staged(staged) = &mut self.destination
            && !interrupt.is_set()
        {
            staged.prepare().map_err(unwritable)?;
        }
        if interrupt.is_set() {
            return Err(Failure::Interrupted);
        }
        let committed = match &mut self.destination {
            Destination::Stream(stream) => stream.flush(),
            Destination::Spooled { spool, stream } => {
                spool.rewind().and_then(|()| io::copy(spool, stream)).and_then(|_| stream.flush())
            }
            Destination::Staged(staged) => fs::rename(&staged.part.path, &staged.path),
        };
        committed.map_err(unwritable)
    }
}

impl Destination<'_> {
    /// Also returns whether it is a terminal.
    fn open(path: &Path, log: &Log) -> io::Result<(Self, bool)> {
        let is_special = path.metadata().is_ok_and(|metadata| !metadata.is_file());
        match follow_links(path)? {
            Some(path) if !is_special => Ok((Self::Staged(Staged::open(path, log)?), false)),
            _ => {
                let device = File::options().append(true).open(path)?;
                let is_terminal = device.is_terminal();
                Ok((Self::Stream(Box::new(device)), is_terminal))
            }
        }
    }
}

/// The file that `path` leads to, which need not exist; `None` for an open descriptor such as
/// `/dev/stdout`, which must not be replaced even when a regular file is behind it.
fn follow_links(path: &Path) -> io::Result<Option<PathBuf>> {
    let mut path = path.to_owned();
    for _ in 0..40 {
        let folder = folder_of(&path).canonicalize()?;
        if folder.starts_with("/proc") || folder.starts_with("/dev/fd") {
            return Ok(None);
        }
        match path.read_link() {
            Ok(next) => path = folder.join(next),
            Err(_) => return Ok(Some(path)),
        }
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The name of a hidden file of ours that belongs to `path`, such as `.key.csv.puzzlekey-part`.
pub fn hidden_beside(path: &Path, what: &str) -> PathBuf {
    let name = path.file_name().unwrap_or_default();
    let short_name = name.to_str().filter(|name| name.len() <= 200);
    let name = short_name.map_or_else(|| hash_of(name.as_encoded_bytes()), String::from);
    path.with_file_name(format!(".{name}.puzzlekey-{what}"))
}

impl Staged {
    fn open(path: PathBuf, log: &Log) -> io::Result<Self> {
        path.file_name().ok_or(io::ErrorKind::InvalidFilename)?;
        let claim =
            |what: &str| LockedFile::for_writing(&hidden_beside(&path, what), path.exists(), log);
        let part = match claim("part") {
            // In a folder like /tmp, what another user's dead run has left cannot be removed.
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                claim(&format!("part-{}", user()))?
            }
            claimed => claimed?,
        };
        // A dead run's part is of no use, and nor is a checkpoint that describes it.
        if part.file.metadata()?.len() > 0 {
            part.file.set_len(0)?;
            let _ = fs::remove_file(hidden_beside(&path, "checkpoint"));
        }
        copy_access(&part.file, &path, false);
        Ok(Self { path, part, syncer: Syncer(log.clone()) })
    }

    /// All that a commit takes but the rename.
    fn prepare(&mut self) -> io::Result<()> {
        if !copy_access(&self.part.file, &self.path, true) {
            self.syncer.0.warn(format!(
                "{}: its group cannot be kept, as this user is not in it",
                self.path.display()
            ));
        }
        self.syncer.file(&self.part.file)?;
        if !self.part.is_in_place() {
            return Err(io::Error::other("another run has taken it over"));
        }
        Ok(())
    }
}
