//! What a user can ask of `show`.

use std::path::PathBuf;

use super::card::Part;
use crate::base::Failure;
use crate::engine::Inputs;
use crate::puzzles::Search;

/// The job of drawing boards with their solutions, as text or as a page to print.
///
/// ```
/// use puzzlekey::{Runner, Show};
///
/// let folder = tempfile::tempdir()?;
/// let page = folder.path().join("key.html");
/// let mut job = Show::default();
/// job.inputs.board = Some("NRYN/ARYA".into());
/// job.path = Some(page.clone());
/// Runner::new(0)?.show(&job)?;
///
/// assert!(std::fs::read_to_string(page)?.contains("RYAN"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Show {
    /// The boards.
    pub inputs: Inputs,
    /// Only the records with these ids; all of them if there are none.
    pub ids: Vec<String>,
    /// The most records to show, or 0 for all. By default a file gets all, and standard output 100.
    pub limit: Option<usize>,
    /// The file: text if its name ends in `.txt`, and else HTML. `None` is text on standard output.
    pub path: Option<PathBuf>,
    /// Only this part; by default, both.
    pub part: Option<Part>,
    /// The page's title.
    pub title: Option<String>,
    /// Whether text has terminal colours.
    pub colour: bool,
    /// The columns that text may use; 80 by default.
    pub width: usize,
    /// How clock boards are searched.
    pub search: Search,
}

impl Default for Show {
    fn default() -> Self {
        Self {
            inputs: Inputs::default(),
            ids: Vec::new(),
            limit: None,
            path: None,
            part: None,
            title: None,
            colour: false,
            width: 80,
            search: Search::default(),
        }
    }
}

impl Show {
    pub(super) fn limit(&self) -> usize {
        match self.limit {
            None if self.path.is_none() => 100,
            None | Some(0) => usize::MAX,
            Some(limit) => limit,
        }
    }

    pub(super) fn is_page(&self) -> Result<bool, Failure> {
        let Some(path) = &self.path else { return Ok(false) };
        match &*path.extension().unwrap_or_default().to_ascii_lowercase().to_string_lossy() {
            "txt" => Ok(false),
            "html" | "htm" | "" => Ok(true),
            other => Err(Failure::Options(format!(
                "show writes .html or .txt, not .{other}; for a PDF, print the page from a browser"
            ))),
        }
    }
}
