//! An answer as its record has it.

use std::borrow::Cow;

use crate::notation::moves;
use crate::puzzles::common::grade::Claim;
use crate::puzzles::list::Kind;
use crate::read::record::Record;

/// The text of a record's answer, moves and proof.
#[derive(PartialEq)]
pub struct Reply<'a>(pub [Option<Cow<'a, str>>; 3]);

impl<'a> Reply<'a> {
    pub fn of(record: &Record<'a>, first_field: usize) -> Self {
        let values = [0, 1, 2].map(|field| record.fields.extra(first_field + field));
        Self(values.map(|value| (!value.is_null()).then(|| value.text())))
    }

    pub fn is_absent(&self) -> bool {
        self.0.iter().all(Option::is_none)
    }

    pub fn claim(&self, kind: Kind) -> Claim {
        let [answer, moves, proof] = self.0.each_ref().map(Option::as_deref);
        let moves =
            moves.filter(|moves| !moves.trim().is_empty()).map(|text| moves::parse(text, kind));
        Claim { answer: answer.map(String::from), moves, proof: proof.map(String::from) }
    }
}
