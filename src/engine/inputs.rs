//! What a job is told to read.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::context::Context;
use crate::base::{Failure, listed_files};
use crate::io::{FileId, PassedOver, SUBFOLDER, Selection, Source, data_stem, list_sources};
use crate::read::ReadOptions;

/// The boards that a job reads.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Inputs {
    /// Files, folders (their data files, in name order), or `-`. With none, standard input is read.
    pub paths: Vec<PathBuf>,
    /// One board to read in place of any file.
    pub board: Option<String>,
    /// How the files are to be read.
    pub options: ReadOptions,
    /// Folders are read with their subfolders.
    pub recursive: bool,
    /// A folder's files that were written to more recently are passed over.
    pub min_age: Option<Duration>,
}

/// Whether a file is named as `solve --out-dir` names its keys.
pub fn is_key(path: &Path) -> bool {
    path.file_name().is_some_and(|name| {
        data_stem(name).is_some_and(|stem| stem.as_encoded_bytes().ends_with(b".key"))
    })
}

impl Inputs {
    pub(crate) fn paths_or_stdin(&self) -> Vec<PathBuf> {
        if self.paths.is_empty() && self.board.is_none() {
            vec!["-".into()]
        } else {
            self.paths.clone()
        }
    }

    /// Checks the options, and lists the sources. From folders, only `wanted` files are taken.
    pub(crate) fn sources(
        &self,
        context: &Context,
        wanted: &dyn Fn(&Path) -> bool,
    ) -> Result<Vec<Source>, Failure> {
        self.options.check_for_files()?;
        if let Some(kind) = self.options.puzzle.filter(|named| !named.kind().descriptor().has_hands)
            && self.options.cells.is_some()
        {
            let warning = format!(
                "--cells does not apply to {kind} boards; name their cells with --empty and --wall"
            );
            context.log.warn_once("--cells", warning);
        }
        let sources = match (&self.board, &self.paths[..]) {
            (Some(board), []) => vec![Source::Board(board.clone())],
            (Some(_), _) => {
                return Err(Failure::Options("give --board or input files, not both".into()));
            }
            (None, _) => self.listed_sources(context, wanted)?,
        };
        if sources.iter().filter(|source| source.is_stdin()).count() > 1 {
            return Err(Failure::Options("standard input (-) can be read only once".into()));
        }
        Ok(sources)
    }

    fn listed_sources(
        &self,
        context: &Context,
        wanted: &dyn Fn(&Path) -> bool,
    ) -> Result<Vec<Source>, Failure> {
        let summary = &context.summary_file;
        let is_summary = |path: &Path| summary.is_some() && FileId::of_path(path) == *summary;
        let wanted = &|path: &Path| wanted(path) && !is_summary(path);
        let selection = Selection { recursive: self.recursive, min_age: self.min_age, wanted };
        let mut listing = list_sources(&self.paths_or_stdin(), selection)?;
        let mut by_reason = BTreeMap::<_, Vec<_>>::new();
        for PassedOver { path, reason } in &listing.passed_over {
            by_reason.entry(reason).or_default().push(path.clone());
        }
        if let Some(folders) = by_reason.get(&SUBFOLDER).filter(|_| listing.sources.is_empty()) {
            return Err(Failure::Options(format!(
                "there is no file to read, but there are subfolders ({}); give -r to go into them",
                listed_files(folders)
            )));
        }
        for (reason, paths) in by_reason {
            context.log.warn(format!("passing over what is {reason}: {}", listed_files(&paths)));
        }
        context.update(|summary| summary.passed_over.append(&mut listing.passed_over));
        for source in listing.sources.iter_mut().filter(|source| source.is_stdin()) {
            source.clone_from(&context.stdin);
        }
        Ok(listing.sources)
    }

    /// [`Inputs::sources`] without the keys that lie in folders, and with the progress's total set.
    pub(crate) fn board_sources(&self, context: &Context) -> Result<Vec<Source>, Failure> {
        let wanted = |path: &Path| {
            if is_key(path) {
                let note = format!(
                    "passing over {} and any other key (*.key.*) in a folder",
                    path.display()
                );
                context.log.warn_once("keys", note);
            }
            !is_key(path)
        };
        self.sources(context, &wanted).inspect(|sources| expect_bytes(context, sources))
    }
}

/// Sets the total that progress is measured against.
pub fn expect_bytes(context: &Context, sources: &[Source]) {
    let total = sources.iter().map(Source::size).sum();
    context.update(|summary| summary.bytes_total = total);
}
