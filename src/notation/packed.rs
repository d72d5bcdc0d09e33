//! A board in little memory, for jobs that hold many.

use super::board::{Hints, parse_board};
use super::cells::Notation;
use super::error::BoardError;
use super::value::Value;
use crate::puzzles::board::Board;
use crate::puzzles::common::descriptor::Parameters;
use crate::puzzles::list::Kind;

#[derive(PartialEq)]
pub struct PackedBoard {
    kind: Kind,
    parameters: Parameters,
    text: Box<str>,
}

impl PackedBoard {
    pub fn new(board: &Board) -> Self {
        Self { kind: board.kind(), parameters: board.parameters(), text: board.to_string().into() }
    }

    pub fn unpack(&self) -> Result<Board, BoardError> {
        let hints = Hints { parameters: self.parameters, ..Hints::default() };
        parse_board(Value::of_text(&self.text), Notation::new(Some(self.kind), None), &hints)
    }
}
