//! Draws boards and their solutions, for a terminal or as a page to print.
//!
//! `canvas` turns each chosen record into a `card` on the workers. A card holds the
//! puzzle's own `Drawing`, which `terminal` renders as text, and `html` with `svg` as a page. Start
//! with `run`.

pub mod canvas;
pub mod card;
pub mod html;
pub mod options;
pub mod svg;
pub mod terminal;

use std::collections::HashSet;
use std::io::{Read, Write};
use std::ops::ControlFlow;

use self::canvas::{Canvas, Painter};
use self::options::Show;
use crate::base::{Error, Failure, listed};
use crate::engine::{Batches, Context, Event, Job, Runner, StandIn, Summary, for_each_record};
use crate::read::ReadRequest;

impl Runner {
    /// Draws the chosen records.
    pub fn show(&self, job: &Show) -> Result<Summary, Error> {
        self.run(job)
    }

    /// [`Runner::show`] with `input` in place of standard input, and `output` in place of standard
    /// output. A job that ends early still waits for a read that is under way.
    ///
    /// ```
    /// use puzzlekey::{Runner, Show};
    ///
    /// let mut text = Vec::new();
    /// Runner::new(0)?.show_stream(&Show::default(), "NRYN/ARYA".as_bytes(), &mut text)?;
    /// assert!(String::from_utf8(text)?.contains("RYAN"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn show_stream(
        &self,
        job: &Show,
        input: impl Read + Send,
        output: impl Write,
    ) -> Result<Summary, Error> {
        self.run_on(job, input, output)
    }
}

impl Job for Show {
    fn run(&self, context: &Context, stdout: StandIn<'_>) -> Result<(), Failure> {
        let is_page = self.is_page()?;
        let sources = self.inputs.board_sources(context)?;
        let mut sink = context.open_sink(self.path.as_deref(), stdout, &sources)?;
        // The pictures have colours of their own, and the users' text in them is escaped already.
        sink.escapes_controls &= !self.colour;
        let request = ReadRequest::new(&self.inputs.options).answered_on(&sink);
        let mut canvas = Canvas::new(is_page, sink);
        let batches = Batches::new(context, request, sources);
        let mut unfound: HashSet<_> = self.ids.iter().collect();
        let limit = self.limit();
        let mut is_cut = false;
        for_each_record(context, batches, Painter::new(self, is_page), |event| {
            if let Event::Done(pictures) = event {
                let room = limit - canvas.drawn;
                is_cut = pictures.is_cut || pictures.list.len() > room;
                for picture in pictures.list.into_iter().take(room) {
                    unfound.remove(&picture.id);
                    canvas.add(context, picture)?;
                }
            }
            Ok(if is_cut { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;

        let cut = is_cut.then(|| format!("only the first {limit} of the records are shown"));
        canvas.finish(context, self, cut.as_deref())?;
        let unknown: Vec<_> = self.ids.iter().filter(|id| unfound.contains(*id)).collect();
        if let Some(cut) = cut {
            context.log.warn(format!("{cut}; --limit shows more, and --id picks records"));
        } else if !unknown.is_empty() {
            context.log.warn(format!("no record has the id {}", listed(&unknown)));
            context.update(|summary| summary.unknown_ids = unknown.len() as u64);
        }
        Ok(())
    }
}
