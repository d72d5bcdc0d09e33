//! One row of the set for each row.

use std::sync::Arc;

use super::columns::KeyColumns;
use super::options::Generate;
use super::requests::PlannedRow;
use crate::engine::delivery::{BatchOutput, Delivery};
use crate::engine::pipeline::Worked;
use crate::notation::value::{Form, Value};
use crate::puzzles::common::grid::Grid;
use crate::puzzles::common::solution::Status;
use crate::report::failure::Failure;
use crate::work::stop::Stop;
use crate::work::tuning::BATCH_WORK;

pub struct SetRows {
    pub job: Arc<Generate>,
    pub delivery: Delivery,
}

impl SetRows {
    /// Writes rows until they run out or prove costly, and leaves the rest in smaller batches.
    pub fn work(
        &self,
        planned_rows: Vec<PlannedRow>,
        stop: &Stop,
    ) -> Worked<Vec<PlannedRow>, BatchOutput> {
        let count = planned_rows.len();
        let mut planned_rows = planned_rows.into_iter();
        let mut output = self.delivery.begin();
        output.failure = self.write(&mut planned_rows, stop, &mut output).err();
        self.delivery.pack(&mut output, Default::default());

        let share = count - planned_rows.len();
        let mut rest = Vec::new();
        while output.failure.is_none() && planned_rows.len() > 0 {
            rest.push(planned_rows.by_ref().take(share).collect());
        }
        (output, rest)
    }

    fn write(
        &self,
        planned_rows: &mut impl Iterator<Item = PlannedRow>,
        stop: &Stop,
        output: &mut BatchOutput,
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
        for planned in planned_rows {
            if planned.grid.is_none() {
                planned.make(&mut *generator, &self.job, 0, &mut made)?;
            }
            let mut row = table.row(&mut output.rows);
            match &self.job.id_prefix {
                Some(prefix) => row.text(&format!("{prefix}{}", planned.id)),
                None => row.number(planned.id),
            }
            row.constants(&before_board);
            let grid = planned.grid.as_deref().unwrap_or(&made);
            row.board(grid.view());
            row.constants(&after_board);
            let written = key.write(grid, &mut row);
            row.end();
            written.map_err(|cause| Failure::Options(format!("board {}: {cause}", planned.id)))?;
            let status = if planned.impossible { Status::Impossible } else { Status::Solved };
            output.tally.of(Some(kind)).count_status(status);
            if generator.work() + key.solver.effort().work() > BATCH_WORK {
                break;
            }
        }
        Ok(())
    }
}
