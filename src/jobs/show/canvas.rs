//! Picks the records to be shown, solves and draws them on the workers, and writes their pictures
//! in order.

use std::collections::HashSet;
use std::io::{self, Read, Seek, Write};
use std::ops::ControlFlow;

use tempfile::SpooledTempFile;

use super::card::{Card, Content, Part};
use super::html::{PageFrame, articles};
use super::options::Show;
use super::terminal::Terminal;
use crate::base::{BATCH_OUTPUT, BATCH_WORK, Failure, Host, Stop, excerpt};
use crate::engine::{Context, Event, Handler, Tally, Worked};
use crate::io::Sink;
use crate::puzzles::{Board, Detail, Effort, Search, Solver, Status};
use crate::read::{Location, Record};

const CARDS_A_BATCH: usize = 32;
/// A longer section of a page waits in a temporary file.
const MOST_IN_MEMORY: usize = 1 << 20;

/// Records, each with its number among those shown.
type NumberedCards = Vec<(Picked, usize)>;

pub struct Canvas<'a, 'out> {
    context: &'a Context,
    painter: Painter,
    sink: Sink<'out>,
    drawn: usize,
    frame: PageFrame,
    /// A page's puzzles and its answers.
    sections: [SpooledTempFile; 2],
}

#[derive(Clone)]
struct Painter {
    host: Host,
    search: Search,
    /// `None` for a page.
    terminal: Option<Terminal>,
    shows_ids: bool,
    part: Option<Part>,
}

#[derive(Default)]
struct Painted {
    /// The text for a screen and nothing; or a page's puzzles and its answers.
    texts: [String; 2],
    frame: PageFrame,
    tally: Tally,
}

impl<'a, 'out> Canvas<'a, 'out> {
    pub fn new(context: &'a Context, job: &Show, is_page: bool, sink: Sink<'out>) -> Self {
        let terminal = (!is_page).then_some(Terminal { colour: job.colour, width: job.width });
        let painter = Painter {
            host: context.pipeline.host.clone(),
            search: job.search,
            terminal,
            part: job.part,
            shows_ids: job.inputs.board.is_none(),
        };
        let sections = std::array::from_fn(|_| SpooledTempFile::new(MOST_IN_MEMORY));
        Self { context, painter, sink, drawn: 0, frame: PageFrame::default(), sections }
    }

    pub fn draw(&mut self, picked: Vec<Picked>) -> Result<(), Failure> {
        if picked.is_empty() {
            return Ok(());
        }
        let first_number = self.drawn + 1;
        self.drawn += picked.len();
        let mut numbered = picked.into_iter().zip(first_number..);
        let batches =
            std::iter::repeat_with(move || numbered.by_ref().take(CARDS_A_BATCH).collect());
        let batches = batches.take_while(|batch: &NumberedCards| !batch.is_empty()).map(Ok);
        let painter = self.painter.clone();
        let paint = move |batch, stop: &Stop| painter.paint(batch, stop);
        self.context.pipeline.run(batches, paint, |event| {
            if let Event::Done(painted) = event {
                self.add(painted)?;
            }
            Ok(ControlFlow::Continue(()))
        })
    }

    fn add(&mut self, painted: Painted) -> Result<(), Failure> {
        if self.painter.terminal.is_some() {
            self.sink.write(painted.texts[0].as_bytes())?;
        } else {
            for (section, text) in self.sections.iter_mut().zip(painted.texts) {
                section.write_all(text.as_bytes()).map_err(spool_failed)?;
            }
        }
        self.frame.merge(painted.frame);
        self.context.update(|summary| summary.add(painted.tally));
        Ok(())
    }

    /// `note` says what was left out.
    pub fn finish(mut self, title: &str, note: Option<&str>) -> Result<(), Failure> {
        if self.painter.terminal.is_none() {
            let [opening, middle, closing] = self.frame.pieces(title, note, self.painter.part);
            let mut block = vec![0; 1 << 16];
            for (before, section) in [opening, middle].iter().zip(&mut self.sections) {
                self.sink.write(before.as_bytes())?;
                section.rewind().map_err(spool_failed)?;
                while let length @ 1.. = section.read(&mut block).map_err(spool_failed)? {
                    self.sink.write(&block[..length])?;
                }
            }
            self.sink.write(closing.as_bytes())?;
        }
        self.sink.commit(self.context.interrupt())
    }
}

fn spool_failed(cause: io::Error) -> Failure {
    Failure::output("a temporary file", cause)
}

impl Painter {
    /// Paints cards until they run out or prove costly, and leaves the rest to be painted singly.
    fn paint(&self, batch: NumberedCards, stop: &Stop) -> Worked<NumberedCards, Painted> {
        let mut solver = Solver::with_effort(Effort::new(self.search, Detail::ALL, stop.clone()));
        solver.effort().host = Some(self.host.clone());
        let mut painted = Painted::default();
        let mut rest = batch.into_iter();
        for (picked, number) in rest.by_ref() {
            let card = card_of(picked, &mut solver, &mut painted.tally);
            let [first, second] = &mut painted.texts;
            if let Some(terminal) = self.terminal {
                *first += if number > 1 { "\n" } else { "" };
                *first += &terminal.card(&card, self.shows_ids, self.part);
            } else {
                let [puzzle, answer] = articles(&card, self.part);
                *first += &puzzle;
                *second += &answer;
                painted.frame.make_room_for(&card);
            }
            if solver.effort().work() >= BATCH_WORK || first.len() + second.len() >= BATCH_OUTPUT {
                break;
            }
        }
        (painted, rest.map(|card| vec![card]).collect())
    }
}

fn card_of((id, board): Picked, solver: &mut Solver, tally: &mut Tally) -> Card {
    tally.of(None).invalid += u64::from(board.is_err());
    let content = board.map(|board| {
        solver.effort().input = format!("the board with the id {}", excerpt(id.as_bytes())).into();
        let solution = solver.solve(&board);
        tally.of(Some(board.kind())).count_status(solution.status());
        let difficulty = (solution.status() == Status::Solved).then(|| solution.difficulty());
        Content {
            kind: board.variant().to_string(),
            label: board.label(),
            difficulty,
            drawing: board.draw(solution),
        }
    });
    Card { id, content }
}

/// A part holds no more records than this, since a board in memory dwarfs its text.
const MOST_PICKED: usize = 1024;

/// A record's id, and its board or its error.
pub type Picked = (String, Result<Board, String>);

pub struct Picker {
    /// All records are picked if there are none.
    pub ids: HashSet<String>,
}

impl Handler for Picker {
    type Part = Vec<Picked>;

    fn handle(&self, record: &Record<'_>, at: Location<'_>, _: &mut Solver, part: &mut Self::Part) {
        if self.uses_board(record, at) {
            let board = record.board.cloned().map_err(|error| format!("{at}: {error}"));
            part.push((at.id_of(record.fields).into_owned(), board));
        }
    }

    fn has_room(&self, part: &Self::Part) -> bool {
        part.len() < MOST_PICKED
    }

    fn uses_board(&self, record: &Record<'_>, at: Location<'_>) -> bool {
        self.ids.is_empty() || self.ids.contains(&at.id_of(record.fields).into_owned())
    }
}
