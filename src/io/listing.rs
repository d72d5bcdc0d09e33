//! The data files of folders, and what else they hold.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::endings::{data_stem, unreadable_ending};
use super::source::Source;
use crate::report::failure::Failure;

/// Something in a folder that was not read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PassedOver {
    /// The entry's path, which starts with the folder's as that was given.
    pub path: PathBuf,
    /// Why, in a user's words.
    pub reason: &'static str,
}

pub const NOT_DATA: &str = "not a data file";
pub const SUBFOLDER: &str = "a folder, which only --recursive goes into";
const READ_ELSEWHERE: &str = "a link to a folder that is read anyway, or that holds this one";
pub const CONVERTED: &str = "in a format that is not read, beside a file of its stem that is";
const TOO_NEW: &str = "newer than --min-age";

/// The names of files that look like data, and that Hugging Face and Windows leave in folders.
const METADATA: [&str; 3] = ["dataset_info.json", "dataset_infos.json", "Thumbs.db"];

/// Which entries of a folder are taken.
#[derive(Clone, Copy)]
pub struct Selection<'a> {
    pub recursive: bool,
    pub min_age: Option<Duration>,
    /// What this refuses is left out without a word, as hidden entries are.
    pub wanted: &'a dyn Fn(&Path) -> bool,
}

impl Selection<'_> {
    pub const FLAT: Self = Self { recursive: false, min_age: None, wanted: &|_| true };
}

/// What some paths stand for.
#[derive(Default)]
pub struct Listing {
    pub sources: Vec<Source>,
    pub passed_over: Vec<PassedOver>,
}

/// Replaces each folder with its data files, in name order.
pub fn list_sources(paths: &[PathBuf], selection: Selection<'_>) -> Result<Listing, Failure> {
    let mut listing = Listing::default();
    for path in paths {
        if path == Path::new("-") {
            listing.sources.push(Source::Stdin);
        } else if path.is_dir() {
            let root =
                path.canonicalize().map_err(|cause| Failure::input(path.display(), cause))?;
            root.ancestors().skip(1).try_for_each(refuse_delta_table)?;
            FolderWalk { selection, trees: vec![root], listing: &mut listing }.add_folder(path)?;
        } else {
            listing.sources.push(Source::File(path.clone()));
        }
    }
    Ok(listing)
}

/// The files of a Delta table include those that its log has removed.
fn refuse_delta_table(folder: &Path) -> Result<(), Failure> {
    if !folder.join("_delta_log").is_dir() {
        return Ok(());
    }
    let cause = "this is a Delta table, whose files are not its rows; export it with Polars: \
        pl.read_delta(FOLDER).write_parquet('boards.parquet')";
    Err(Failure::input(folder.display(), cause))
}

struct FolderWalk<'a> {
    selection: Selection<'a>,
    /// Where the folder really is, and each other one that a link has led to.
    trees: Vec<PathBuf>,
    listing: &'a mut Listing,
}

impl FolderWalk<'_> {
    fn add_folder(&mut self, folder: &Path) -> Result<(), Failure> {
        refuse_delta_table(folder)?;
        let entries =
            self.entries(folder).map_err(|cause| Failure::input(folder.display(), cause))?;
        let is_readable = |path: &Path| unreadable_ending(path).is_none() && !path.is_dir();
        let readable = entries.iter().filter(|path| is_readable(path));
        let readable_stems: HashSet<_> =
            readable.map(|path| data_stem(path.file_name()?)).collect();
        for path in &entries {
            let stem = path.file_name().and_then(data_stem);
            let reason = if path.is_dir() {
                self.add_subfolder(path)?
            } else if stem.is_none() || METADATA.iter().any(|name| path.ends_with(name)) {
                Some(NOT_DATA)
            } else if !is_readable(path) && readable_stems.contains(&stem) {
                Some(CONVERTED)
            } else if self.is_too_new(path) {
                Some(TOO_NEW)
            } else {
                self.listing.sources.push(Source::File(path.clone()));
                None
            };
            if let Some(reason) = reason {
                self.listing.passed_over.push(PassedOver { path: path.clone(), reason });
            }
        }
        Ok(())
    }

    fn entries(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let mut paths = Vec::new();
        for entry in folder.read_dir()? {
            let name = entry?.file_name();
            // Excel keeps a lock file named `~$...` beside each open file.
            let is_hidden = matches!(name.as_encoded_bytes(), [b'.', ..] | [b'~', b'$', ..]);
            let path = folder.join(name);
            if !is_hidden && (self.selection.wanted)(&path) {
                paths.push(path);
            }
        }
        paths.sort();
        Ok(paths)
    }

    /// Returns why it was not gone into, if it was not.
    fn add_subfolder(&mut self, path: &Path) -> Result<Option<&'static str>, Failure> {
        if !self.selection.recursive {
            return Ok(Some(SUBFOLDER));
        }
        // Hadoop keeps unfinished copies there.
        if path.ends_with("_temporary") {
            return Ok(Some(NOT_DATA));
        }
        if path.is_symlink() {
            let target =
                path.canonicalize().map_err(|cause| Failure::input(path.display(), cause))?;
            if self.trees.iter().any(|tree| target.starts_with(tree) || tree.starts_with(&target)) {
                return Ok(Some(READ_ELSEWHERE));
            }
            self.trees.push(target);
        }
        self.add_folder(path)?;
        Ok(None)
    }

    /// A file that cannot be looked at is taken, and fails with the cause.
    fn is_too_new(&self, path: &Path) -> bool {
        let age = || Some(path.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default());
        self.selection.min_age.is_some_and(|least| age().is_some_and(|age| age < least))
    }
}
