//! One row of the set for each request.

use std::sync::Arc;

use super::columns::KeyColumns;
use super::options::Generate;
use super::requests::Request;
use crate::engine::delivery::{Delivery, UnitOutput};
use crate::engine::pipeline::Worked;
use crate::notation::value::{Form, Value};
use crate::puzzles::common::grid::Grid;
use crate::puzzles::common::solution::Status;
use crate::report::failure::Failure;
use crate::work::stop::Stop;
use crate::work::tuning::UNIT_WORK;

pub struct SetRows {
    pub job: Arc<Generate>,
    pub delivery: Delivery,
}

impl SetRows {
    /// Writes requests until they run out or prove costly, and leaves the rest in smaller units.
    pub fn work(&self, requests: Vec<Request>, stop: &Stop) -> Worked<Vec<Request>, UnitOutput> {
        let count = requests.len();
        let mut requests = requests.into_iter();
        let mut unit = self.delivery.begin();
        unit.failure = self.write(&mut requests, stop, &mut unit).err();
        self.delivery.pack(&mut unit, Default::default());

        let piece = count - requests.len();
        let mut rest = Vec::new();
        while unit.failure.is_none() && requests.len() > 0 {
            rest.push(requests.by_ref().take(piece).collect());
        }
        (unit, rest)
    }

    fn write(
        &self,
        requests: &mut impl Iterator<Item = Request>,
        stop: &Stop,
        unit: &mut UnitOutput,
    ) -> Result<(), Failure> {
        let table = &*self.delivery.table;
        let kind = self.job.recipe.variant.kind();
        let mut generator = self.job.generator(stop)?;
        let before_board = table.constants(1, &[Value::of_text(&self.job.recipe.variant.name())]);
        let mut key = KeyColumns::new(&self.job, generator.states(), stop);
        let states = self.job.states_column(generator.states()).map(|states| states.to_string());
        let states =
            states.as_ref().map(|digits| Value { bytes: digits.as_bytes(), form: Form::Digits });
        let after_board = table.constants(3, states.as_slice());
        let mut made = Grid::default();
        for request in requests {
            if request.grid.is_none() {
                request.make(&mut *generator, &self.job, 0, &mut made)?;
            }
            let mut row = table.row(&mut unit.rows);
            match &self.job.id_prefix {
                Some(prefix) => row.text(&format!("{prefix}{}", request.id)),
                None => row.number(request.id),
            }
            row.constants(&before_board);
            let grid = request.grid.as_deref().unwrap_or(&made);
            row.board(grid.view());
            row.constants(&after_board);
            let written = key.write(grid, &mut row);
            row.end();
            written.map_err(|cause| Failure::Options(format!("board {}: {cause}", request.id)))?;
            let status = if request.impossible { Status::Impossible } else { Status::Solved };
            unit.tally.of(Some(kind)).count_status(status);
            if generator.work() + key.solver.effort().work() > UNIT_WORK {
                break;
            }
        }
        Ok(())
    }
}
