//! Warns of what only an input's boards together can show: that they have fewer states than they
//! were read with.

use std::sync::Arc;

use super::context::Context;
use super::tally::Tally;
use crate::puzzles::board::Board;
use crate::puzzles::common::states::StatesEvidence;
use crate::puzzles::solver::Solver;

/// What some boards of one input have shown.
#[derive(Clone, Copy, Default)]
pub struct Signs(StatesEvidence);

impl Signs {
    #[inline(always)]
    pub fn add_board(&mut self, board: &Board) {
        if let Some(evidence) = board.states_evidence() {
            self.0 += evidence;
        }
    }

    /// Adds the stack of boards like `model` that `solver` has just solved.
    pub fn add_stack(&mut self, model: &Board, solver: &Solver) {
        if model.states_evidence().is_some() {
            self.0 += solver.stack_answers().evidence;
        }
    }

    /// State files keep them, because a later run does not look at those boards again.
    pub fn store_in(self, tally: &mut Tally) {
        tally.evidence += self.0;
    }

    fn stored_in(tally: &Tally) -> Self {
        Self(tally.stored_evidence())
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
        self.signs.0 += signs.0;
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

fn warn(context: &Context, name: &str, Signs(evidence): Signs) {
    let Some(states) = evidence.likely_states() else { return };
    context.log.warn(format!(
        "{name}: read with the default of 4 states, but no hand is above {}; if the boards have \
         {states} states the answers are wrong, so give --states {states} (or --states 4)",
        states - 1
    ));
    context.update(|summary| summary.likely_states = summary.likely_states.or(Some(states)));
}
