//! Where a job's output goes. A file appears whole or not at all.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, IsTerminal, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::digest::{Digest, Meter, hash_of};
use super::durable::Syncer;
use super::lock::LockedFile;
use super::platform::{FileId, copy_access, user};
use super::state_file;
use crate::report::failure::Failure;
use crate::report::log::Log;
use crate::report::words::printable_lines;
use crate::work::stop::Stop;

pub struct Sink<'a> {
    name: String,
    destination: Destination<'a>,
    /// Whether control characters are spelled out, as they are for a terminal.
    pub escapes_controls: bool,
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
pub struct Staged {
    path: PathBuf,
    part: LockedFile,
    log: Log,
    pub checkpoint: PathBuf,
    /// What has been written; `None` until the part's old content is kept or dropped.
    written: Option<Meter>,
    pub is_committed: bool,
    pub sync_failed: bool,
}

impl<'a> Sink<'a> {
    pub fn over(stream: impl Write + 'a) -> Self {
        Self {
            name: "the output stream".into(),
            destination: Destination::Stream(Box::new(stream)),
            escapes_controls: false,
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
        Ok(Self { name, destination, escapes_controls: is_terminal })
    }

    pub fn name(&self) -> &str {
        &self.name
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

    pub fn staged(&mut self) -> Option<&mut Staged> {
        match &mut self.destination {
            Destination::Staged(staged) => Some(staged),
            _ => None,
        }
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Failure> {
        let shown = self.escapes_controls.then(|| printable_lines(&String::from_utf8_lossy(bytes)));
        let bytes = shown.as_ref().map_or(bytes, String::as_bytes);
        let written = match &mut self.destination {
            Destination::Stream(stream) => stream.write_all(bytes).and_then(|()| stream.flush()),
            Destination::Spooled { spool, .. } => spool.write_all(bytes),
            Destination::Staged(staged) => staged.write(bytes),
        };
        written.map_err(|cause| Failure::output(&self.name, cause))
    }

    /// Makes the output whole and durable: sync, rename, and sync the folder. It is not put in
    /// place once `interrupt` is set, for the signal may have cut a pipe's input short.
    pub fn commit(&mut self, interrupt: &Stop) -> Result<(), Failure> {
        self.commit_in_folder(interrupt)?;
        let Destination::Staged(staged) = &self.destination else { return Ok(()) };
        staged
            .syncer()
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
            Destination::Staged(staged) => staged.rename(),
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

impl Staged {
    fn open(path: PathBuf, log: &Log) -> io::Result<Self> {
        let name = path.file_name().ok_or(io::ErrorKind::InvalidFilename)?;
        let short_name = name.to_str().filter(|name| name.len() <= 200);
        let name = short_name.map_or_else(|| hash_of(name.as_encoded_bytes()), String::from);
        let is_replacing = path.exists();
        let claim = |suffix: &str| {
            let hidden = |what| path.with_file_name(format!(".{name}.puzzlekey-{what}{suffix}"));
            let part = LockedFile::for_writing(&hidden("part"), is_replacing, log)?;
            io::Result::Ok((part, hidden("checkpoint")))
        };
        let (mut part, checkpoint) = match claim("") {
            // In a folder like /tmp, what another user's dead run has left cannot be removed.
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                claim(&format!("-{}", user()))?
            }
            claimed => claimed?,
        };
        part.keep = checkpoint.exists();
        copy_access(&part.file, &path, false);
        Ok(Self {
            path,
            part,
            log: log.clone(),
            checkpoint,
            written: None,
            is_committed: false,
            sync_failed: false,
        })
    }

    pub fn syncer(&self) -> Syncer {
        Syncer(self.log.clone())
    }

    /// Starts from nothing, hashing what is written if `hashes`.
    pub fn start_afresh(&mut self, hashes: bool) -> io::Result<()> {
        self.abandon();
        self.continue_after(Meter::new(hashes))
    }

    /// Goes on after `earlier`, if the part still starts with it.
    pub fn resume(&mut self, earlier: &Digest, interrupt: &Stop) -> io::Result<bool> {
        let Some(meter) = earlier.verify(&self.part.file, interrupt)? else { return Ok(false) };
        self.continue_after(meter).map(|()| true)
    }

    fn continue_after(&mut self, meter: Meter) -> io::Result<()> {
        if self.part.file.metadata()?.len() != meter.bytes() {
            self.part.file.set_len(meter.bytes())?;
        }
        self.part.file.seek(SeekFrom::Start(meter.bytes()))?;
        self.written = Some(meter);
        Ok(())
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.written.is_none() {
            self.start_afresh(false)?;
        }
        self.part.file.write_all(bytes)?;
        if let Some(written) = &self.written {
            written.add(bytes);
        }
        Ok(())
    }

    pub fn len(&self) -> u64 {
        self.written.as_ref().map_or(0, Meter::bytes)
    }

    /// Everything that has been written in full.
    pub fn digest(&self) -> Digest {
        self.written.as_ref().map(Meter::digest).unwrap_or_default()
    }

    /// A handle by which another thread can sync the part.
    pub fn handle(&self) -> io::Result<File> {
        self.part.file.try_clone()
    }

    /// Leaves the part for the next run, if a checkpoint describes it.
    pub fn keep_for_resume(&mut self) {
        self.part.keep = self.checkpoint.exists();
    }

    /// Gives up any resume, so that nothing is left behind.
    pub fn abandon(&mut self) {
        state_file::remove(&self.checkpoint);
        self.part.keep = false;
    }

    /// All that a commit takes but the rename.
    fn prepare(&mut self) -> io::Result<()> {
        self.write(b"")?;
        if !copy_access(&self.part.file, &self.path, true) {
            self.log.warn(format!(
                "{}: its group cannot be kept, as this user is not in it",
                self.path.display()
            ));
        }
        self.syncer().file(&self.part.file).inspect_err(|_| self.sync_failed = true)?;
        if !self.part.is_in_place() {
            return Err(io::Error::other("another run has taken it over"));
        }
        Ok(())
    }

    fn rename(&mut self) -> io::Result<()> {
        // The checkpoint goes first: after the rename, its name belongs to the next run.
        self.abandon();
        fs::rename(&self.part.path, &self.path)?;
        self.is_committed = true;
        Ok(())
    }
}
