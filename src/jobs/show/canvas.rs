//! Solves and draws the chosen records on the workers, and writes their pictures in order.

use std::collections::HashSet;
use std::io::{self, Read, Seek, Write};

use tempfile::SpooledTempFile;

use super::card::{Card, Content, Part};
use super::html::{PageFrame, articles};
use super::options::Show;
use super::terminal::Terminal;
use crate::base::{BATCH_OUTPUT, Failure};
use crate::engine::{Context, Handler, Tally};
use crate::io::Sink;
use crate::puzzles::{Detail, Search, Solution, Solver, Status};
use crate::read::Record;

/// A longer section of a page waits in a temporary file.
const MOST_IN_MEMORY: usize = 1 << 20;

/// Draws the records that a job has chosen.
pub struct Painter {
    job: Show,
    /// All records are chosen if there are no ids.
    ids: HashSet<String>,
    is_page: bool,
}

/// One record as it will be written.
#[derive(Default)]
pub struct Picture {
    pub id: String,
    /// The text for a screen and nothing; or the record's part of a page's puzzles and answers.
    texts: [String; 2],
    frame: PageFrame,
    tally: Tally,
}

#[derive(Default)]
pub struct Pictures {
    pub list: Vec<Picture>,
    bytes: usize,
    /// A record after these lies past the job's limit.
    pub is_cut: bool,
}

impl Painter {
    pub fn new(job: &Show, is_page: bool) -> Self {
        Self { job: job.clone(), ids: job.ids.iter().cloned().collect(), is_page }
    }
}

impl Handler for Painter {
    type Part = Pictures;

    fn solving(&self) -> (Search, Detail) {
        (self.job.search, Detail::ALL)
    }

    fn handle(&self, record: &Record<'_>, solver: &mut Solver, pictures: &mut Pictures) {
        pictures.is_cut = self.ids.is_empty() && record.at.number > self.job.limit() as u64;
        if pictures.is_cut || !self.uses_board(record) {
            return;
        }
        let mut picture = Picture::default();
        let Show { colour, width, part, ref inputs, .. } = self.job;
        let card = card_of(
            record,
            Some(solver).filter(|_| part != Some(Part::Puzzles)),
            &mut picture.tally,
        );
        if self.is_page {
            picture.texts = articles(&card, part);
            picture.frame.make_room_for(&card);
        } else {
            picture.texts[0] = Terminal { colour, width }.card(&card, inputs.board.is_none(), part);
        }
        pictures.bytes += size_of::<Picture>() + picture.texts[0].len() + picture.texts[1].len();
        pictures.list.push(Picture { id: card.id, ..picture });
    }

    fn has_room(&self, pictures: &Pictures) -> bool {
        pictures.bytes < BATCH_OUTPUT && !pictures.is_cut
    }

    fn uses_board(&self, record: &Record<'_>) -> bool {
        self.ids.is_empty() || self.ids.contains(&*record.id_text())
    }
}

/// Without a solver, the card has only its puzzle.
fn card_of(record: &Record<'_>, solver: Option<&mut Solver>, tally: &mut Tally) -> Card {
    tally.of(None).invalid += u64::from(record.board.is_err());
    let content = record.board_or_error().map(|board| {
        let solved = solver.map(|solver| solver.solve(board));
        solved.inspect(|solution| tally.of(Some(board.kind())).count_status(solution.status()));
        let unsolved = Solution::default();
        let solution = solved.unwrap_or(&unsolved);
        Content {
            kind: board.variant().to_string(),
            label: board.label(),
            is_solved: solution.status() == Status::Solved,
            drawing: board.draw(solution),
        }
    });
    Card { id: record.id_text().into_owned(), content }
}

/// Takes pictures in order. Text is written at once, and a page when all its pictures are known.
pub struct Canvas<'out> {
    sink: Sink<'out>,
    pub drawn: usize,
    frame: PageFrame,
    /// A page's puzzles and its answers.
    sections: Option<[SpooledTempFile; 2]>,
}

impl<'out> Canvas<'out> {
    pub fn new(is_page: bool, sink: Sink<'out>) -> Self {
        let sections = is_page.then(|| [MOST_IN_MEMORY; 2].map(SpooledTempFile::new));
        Self { sink, drawn: 0, frame: PageFrame::default(), sections }
    }

    pub fn add(&mut self, context: &Context, picture: Picture) -> Result<(), Failure> {
        if let Some(sections) = &mut self.sections {
            for (section, text) in sections.iter_mut().zip(picture.texts) {
                section.write_all(text.as_bytes()).map_err(spool_failed)?;
            }
        } else {
            let gap = if self.drawn > 0 { "\n" } else { "" };
            self.sink.write(format!("{gap}{}", picture.texts[0]).as_bytes())?;
        }
        self.drawn += 1;
        self.frame.merge(picture.frame);
        context.update(|summary| {
            summary.tally += picture.tally;
            summary.records += 1;
        });
        Ok(())
    }

    /// `note` says what was left out.
    pub fn finish(
        mut self,
        context: &Context,
        job: &Show,
        note: Option<&str>,
    ) -> Result<(), Failure> {
        if let Some(sections) = &mut self.sections {
            let title = job.title.as_deref().unwrap_or("Puzzles");
            let [opening, middle, closing] = self.frame.pieces(title, note, job.part);
            let mut block = vec![0; 1 << 16];
            for (before, section) in [opening, middle].iter().zip(sections) {
                self.sink.write(before.as_bytes())?;
                section.rewind().map_err(spool_failed)?;
                while let length @ 1.. = section.read(&mut block).map_err(spool_failed)? {
                    self.sink.write(&block[..length])?;
                }
            }
            self.sink.write(closing.as_bytes())?;
        }
        self.sink.commit(context.interrupt())
    }
}

fn spool_failed(cause: io::Error) -> Failure {
    Failure::output("a temporary file", cause)
}
