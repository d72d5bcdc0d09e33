//! Pictures of boards and their solutions.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::PathBuf;

use super::feed::Feed;
use super::inputs::file_ids;
use super::opened::Opener;
use super::scan::{Handler, Location, scan};
use super::summary::Tally;
use super::{Inputs, Runner, Summary};
use crate::Error;
use crate::formats::{Record, listed};
use crate::puzzles::{Board, DEFAULT_STATES, Detail, Search, Solver, Status};
use crate::render::{Card, Content, Terminal, page};
use crate::stop::Stop;
use crate::stream::{Sink, Source};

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

/// A record's id, and its board or its error.
type Picked = (String, Result<Board, String>);

impl Runner {
    /// Draws the chosen records.
    pub fn show(&self, job: &Show) -> Result<Summary, Error> {
        self.run(None, || {
            let is_page = job.is_page()?;
            let sources = job.inputs.board_sources(self)?;
            let mut sink = Sink::open(job.path.as_deref(), &file_ids(&sources))?;
            let (picked, cut) = job.pick(self, sources)?;
            let (terminal, search) =
                (Terminal { colour: job.colour, width: job.width }, job.search);
            let mut cards = Vec::new();
            let draw = move |picked, stop: &Stop| (draw(picked, search, stop), Vec::new());
            self.pipeline.run(picked.into_iter().map(Ok), draw, |drawn| {
                if let Some((card, tally)) = drawn {
                    if is_page {
                        cards.push(card);
                    } else {
                        let gap = if self.summary().records > 0 { "\n" } else { "" };
                        let shows_id = job.inputs.board.is_none();
                        sink.write(format!("{gap}{}", terminal.card(&card, shows_id)).as_bytes())?;
                    }
                    self.update(|summary| summary.add(tally));
                }
                Ok(ControlFlow::Continue(()))
            })?;
            if is_page {
                sink.write(
                    page(job.title.as_deref().unwrap_or("Puzzles"), &cards, cut.as_deref())
                        .as_bytes(),
                )?;
            }
            sink.commit()?;
            cut.inspect(|cut| {
                self.note(format!("{cut}; --limit shows more, and --id picks records"))
            });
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

    /// Returns the records to show, and a note if the limit left some out.
    fn pick(
        &self,
        runner: &Runner,
        sources: Vec<Source>,
    ) -> Result<(Vec<Picked>, Option<String>), Error> {
        let limit = if self.limit == 0 { usize::MAX } else { self.limit };
        let picker = Picker { ids: self.ids.iter().cloned().collect(), limit };
        let mut picked = Vec::new();
        scan(
            runner,
            Feed::new(runner, Opener::new(&self.inputs.options), sources),
            picker,
            |part| {
                picked.extend(part.into_iter().flatten());
                Ok(if picked.len() > limit {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                })
            },
        )?;
        if picked.len() > limit {
            picked.truncate(limit);
            return Ok((picked, Some(format!("only the first {limit} of the records are shown"))));
        }
        let found: HashSet<_> = picked.iter().map(|(id, _)| id).collect();
        let unknown: Vec<_> = self.ids.iter().filter(|id| !found.contains(id)).collect();
        if !unknown.is_empty() {
            runner.note(format!("no record has the id {}", listed(&unknown)));
            runner.update(|summary| summary.unknown_ids = unknown.len() as u64);
        }
        Ok((picked, None))
    }
}

struct Picker {
    ids: HashSet<String>,
    limit: usize,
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
        if part.len() > self.limit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

fn draw((id, board): Picked, search: Search, stop: &Stop) -> (Card, Tally) {
    let mut tally = Tally::default();
    tally.of(None).invalid += u64::from(board.is_err());
    let content = board.map(|board| {
        let mut solver = Solver::new(search, Detail::ALL, stop.clone());
        let solution = solver.solve(&board);
        tally.count(board.kind(), solution.status());
        let mut label = format!("{} {}×{}", board.kind(), board.rows(), board.cols());
        if ![0, DEFAULT_STATES].contains(&board.states()) {
            label += &format!(", {} states", board.states());
        }
        let difficulty = (solution.status() == Status::Solved).then(|| solution.difficulty());
        Content { label, difficulty, drawing: board.draw(solution) }
    });
    (Card { id, content }, tally)
}
