//! Warns of what may have been misread: the readers' doubts, and boards that seem to have fewer
//! states than they were read with.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::context::Context;
use super::tally::Tally;
use crate::puzzles::board::Board;
use crate::puzzles::common::states::{StatesEvidence, looks_like_lights};
use crate::puzzles::solver::Solver;
use crate::read::doubts::Doubt;
use crate::read::record::{Location, Locations, Record, Series};
use crate::vector::bits::{bits, live_lanes};

/// What some records of one input have shown.
#[derive(Default, Serialize, Deserialize)]
pub struct Signs {
    evidence: StatesEvidence,
    /// The place of the first board that alone looks like lights.
    lights: Option<String>,
    #[serde(skip)]
    doubts: Vec<Doubt>,
}

impl Signs {
    #[inline(always)]
    pub fn add_record(&mut self, record: &Record<'_>, board: &Board, at: Location<'_>) {
        for (topic, doubt) in record.doubts {
            self.doubts.push((topic, format!("{at}: {doubt}")));
        }
        let Some(evidence) = board.states_evidence() else { return };
        self.evidence += evidence;
        if evidence.has_binary() && self.lights.is_none() && looks_like_lights(board.cells()) {
            self.lights = Some(at.to_string());
        }
    }

    /// Adds the first boards of a series, which `solver` has just solved.
    pub fn add_stack(&mut self, series: &Series<'_>, at: Locations<'_>, solver: &Solver) {
        if series.model.states_evidence().is_none() {
            return;
        }
        let answers = solver.stack_answers();
        let boards = live_lanes(answers.len);
        self.evidence += StatesEvidence::of_boards(boards, answers.high_hands);
        if self.lights.is_none() {
            let mut binary = bits(boards & !answers.high_hands.above_one);
            let first = binary.find(|&board| looks_like_lights(series.stack.cells(board)));
            self.lights = first.map(|board| at.of(board).to_string());
        }
    }

    /// State files keep the counts, because a later run does not look at those boards again.
    pub fn store_in(&self, tally: &mut Tally) {
        tally.evidence += self.evidence;
    }

    fn stored_in(tally: &Tally) -> Self {
        Self { evidence: tally.stored_evidence(), ..Self::default() }
    }
}

/// Gathers the signs of one input after another.
pub struct Review<'a> {
    context: &'a Context,
    input: Option<Arc<str>>,
    signs: Signs,
}

impl<'a> Review<'a> {
    /// `earlier` counts the records that an earlier run did.
    pub fn new(context: &'a Context, earlier: &Tally) -> Self {
        Self { context, input: None, signs: Signs::stored_in(earlier) }
    }

    /// The batches of one input share the allocation of its name.
    pub fn add(&mut self, input: Arc<str>, signs: Signs) {
        if self.input.as_ref().is_some_and(|current| !Arc::ptr_eq(current, &input)) {
            self.end_input();
        }
        self.input = Some(input);
        self.signs.evidence += signs.evidence;
        self.signs.lights = self.signs.lights.take().or(signs.lights);
        for (topic, doubt) in signs.doubts {
            self.context.log.warn_once(topic, doubt);
        }
    }

    /// What the latest input has shown, for a process that will see all of it.
    pub fn into_signs(self) -> Signs {
        self.signs
    }

    pub fn end_input(&mut self) {
        if let Some(name) = self.input.take() {
            warn(self.context, &name, std::mem::take(&mut self.signs));
        }
    }
}

/// Gives again the warnings of an input whose key is up to date.
pub fn review_skipped(context: &Context, name: &str, tally: &Tally) {
    warn(context, name, Signs::stored_in(tally));
}

fn warn(context: &Context, name: &str, signs: Signs) {
    let Some(states) = signs.evidence.likely_states() else {
        if let Some(place) = signs.lights {
            let doubt = format!(
                "{place}: read with the default of 4 states, but no hand is above 1; if the board has 2 \
                 states its answer is wrong, so give --states 2 (or --states 4)"
            );
            context.log.warn_once("lights", doubt);
        }
        return;
    };
    context.log.warn(format!(
        "{name}: read with the default of 4 states, but no hand is above {}; if the boards have \
         {states} states the answers are wrong, so give --states {states} (or --states 4)",
        states - 1
    ));
    context.update(|summary| summary.likely_states = summary.likely_states.or(Some(states)));
}
