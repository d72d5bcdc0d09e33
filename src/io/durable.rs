//! Syncs files to disk, on file systems that can.

use std::fs::File;
use std::io;
use std::path::Path;

use super::platform::is_unsupported;
use crate::report::log::Log;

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
