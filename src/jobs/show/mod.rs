//! Pictures of boards and their solutions.

pub mod canvas;

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::PathBuf;

use self::canvas::{Canvas, Picked};
use crate::engine::batches::Batches;
use crate::engine::inputs::{Inputs, file_ids};
use crate::engine::records::{Handler, Location, for_each_record};
use crate::engine::runner::Runner;
use crate::engine::summary::Summary;
use crate::error::Error;
use crate::io::sink::Sink;
use crate::puzzles::board::Board;
use crate::puzzles::common::solution::Search;
use crate::puzzles::common::states::StatesEvidence;
use crate::puzzles::solver::Solver;
use crate::read::open::Opener;
use crate::read::reader::Record;
use crate::words::listed;

/// A part holds no more records than this, since a board in memory dwarfs its text.
const MOST_PICKED: usize = 1024;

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
    /// The most records to show; 100 by default, and 0 for all.
    pub limit: usize,
    /// The file: text if its name ends in `.txt`, and else HTML. `None` is text on standard output.
    pub path: Option<PathBuf>,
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
        let (inputs, search) = Default::default();
        Self {
            inputs,
            ids: Vec::new(),
            limit: 100,
            path: None,
            title: None,
            colour: false,
            width: 80,
            search,
        }
    }
}

impl Runner {
    /// Draws the chosen records.
    pub fn show(&self, job: &Show) -> Result<Summary, Error> {
        self.run(None, || {
            let is_page = job.is_page()?;
            let sources = job.inputs.board_sources(self)?;
            let sink = Sink::open(job.path.as_deref(), &file_ids(&sources), &self.log)?;
            let mut canvas = Canvas::new(self, job, is_page, sink);
            let batches = Batches::new(self, Opener::new(&job.inputs.options), sources);
            let picker = Picker { ids: job.ids.iter().cloned().collect() };
            let mut unfound = picker.ids.clone();
            let mut room = if job.limit == 0 { usize::MAX } else { job.limit };
            let mut is_cut = false;
            for_each_record(self, batches, picker, |picked| {
                let mut picked = picked.unwrap_or_default();
                is_cut = picked.len() > room;
                picked.truncate(room);
                room -= picked.len();
                picked.iter().for_each(|(id, _)| _ = unfound.remove(id));
                canvas.draw(picked)?;
                Ok(if is_cut { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            })?;

            let cut =
                is_cut.then(|| format!("only the first {} of the records are shown", job.limit));
            canvas.finish(job.title.as_deref().unwrap_or("Puzzles"), cut.as_deref())?;
            let unknown: Vec<_> = job.ids.iter().filter(|id| unfound.contains(*id)).collect();
            if let Some(cut) = cut {
                self.log.warn(format!("{cut}; --limit shows more, and --id picks records"));
            } else if !unknown.is_empty() {
                self.log.warn(format!("no record has the id {}", listed(&unknown)));
                self.update(|summary| summary.unknown_ids = unknown.len() as u64);
            }
            Ok(())
        })
    }
}

impl Show {
    fn is_page(&self) -> Result<bool, Error> {
        let Some(path) = &self.path else { return Ok(false) };
        match &*path.extension().unwrap_or_default().to_ascii_lowercase().to_string_lossy() {
            "txt" => Ok(false),
            "html" | "htm" | "" => Ok(true),
            other => Err(Error::Options(format!(
                "show writes .html or .txt, not .{other}; for a PDF, print the page from a browser"
            ))),
        }
    }
}

struct Picker {
    ids: HashSet<String>,
}

impl Handler for Picker {
    type Part = Vec<Picked>;

    fn begin(&self) -> Self::Part {
        Vec::new()
    }

    fn handle(
        &self,
        record: &Record<'_>,
        at: Location<'_>,
        _: &mut Solver,
        part: &mut Self::Part,
    ) -> ControlFlow<()> {
        let id = at.id_of(record);
        if self.ids.is_empty() || self.ids.contains(&id) {
            part.push((id, record.board.cloned().map_err(|error| format!("{at}: {error}"))));
        }
        if part.len() == MOST_PICKED { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn hands(&self, part: &Self::Part) -> StatesEvidence {
        let mut hands = StatesEvidence::default();
        let boards = part.iter().filter_map(|(_, board)| board.as_ref().ok());
        boards.filter_map(Board::states_evidence).for_each(|of_board| hands += of_board);
        hands
    }
}
