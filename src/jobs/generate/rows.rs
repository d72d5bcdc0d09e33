//! Makes the board of each planned row, and writes it with the columns that `--with` adds.

use super::options::Generate;
use super::plan::{PlannedBatch, PlannedRow};
use crate::base::{BATCH_WORK, Failure, Flaw, Stop};
use crate::engine::{BatchOutput, Delivery, Worked};
use crate::jobs::solve::columns::{Column, ColumnValues, SolverColumns};
use crate::notation::{Form, Value};
use crate::puzzles::{Board, Effort, Grid, Search, Solver, Status};
use crate::write::Row;

pub struct SetRows(pub Delivery);

impl SetRows {
    /// Writes rows until they run out or prove costly, and leaves the rest in smaller batches.
    pub fn work(
        &self,
        (job, planned_rows): PlannedBatch,
        stop: &Stop,
    ) -> Worked<PlannedBatch, BatchOutput> {
        let count = planned_rows.len();
        let mut planned_rows = planned_rows.into_iter();
        let mut output = self.0.begin();
        output.failure = self.write(&job, &mut planned_rows, stop, &mut output).err();
        self.0.pack(&mut output, Default::default());

        let share = count - planned_rows.len();
        let mut rest = Vec::new();
        while output.failure.is_none() && planned_rows.len() > 0 {
            rest.push((job.clone(), planned_rows.by_ref().take(share).collect()));
        }
        (output, rest)
    }

    fn write(
        &self,
        job: &Generate,
        planned_rows: &mut impl Iterator<Item = PlannedRow>,
        stop: &Stop,
        output: &mut BatchOutput,
    ) -> Result<(), Failure> {
        let table = &*self.0.table;
        let kind = job.recipe.variant.kind();
        let mut generator = job.generator(stop)?;
        let before_board = table.constants(1, &[Value::of_text(&job.recipe.variant.name())]);
        let effort = Effort::new(Search::default(), Column::detail(&job.with), stop.clone());
        let (mut solver, mut board) = (Solver::with_effort(effort), Board::blank());
        let columns = job.key_columns();
        let states = job.states_column(generator.states()).map(|states| states.to_string());
        let states =
            states.as_ref().map(|digits| Value { bytes: digits.as_bytes(), form: Form::Digits });
        let after_board = table.constants(3, states.as_slice());
        let mut made = Grid::default();
        for planned in planned_rows {
            if planned.grid.is_none() {
                planned.make(&mut *generator, job, 0, &mut made)?;
            }
            let mut row = table.row(&mut output.rows);
            match &job.id_prefix {
                Some(prefix) => row.text(&format!("{prefix}{}", planned.id)),
                None => row.number(planned.id),
            }
            row.constants(&before_board);
            let grid = planned.grid.as_deref().unwrap_or(&made);
            row.board(grid.view());
            row.constants(&after_board);
            if !columns.is_empty() {
                let (variant, states) = (job.recipe.variant, generator.states());
                board.grid_mut().clone_from(grid);
                board
                    .check(variant, states)
                    .and_then(|()| write_key(&columns, &board, &mut solver, &mut row))
                    .map_err(|cause| Failure::Options(format!("board {}: {cause}", planned.id)))?;
            }
            row.end();
            let status = if planned.impossible { Status::Impossible } else { Status::Solved };
            output.tally.of(Some(kind)).count_status(status);
            if generator.work() + solver.effort().work() > BATCH_WORK {
                break;
            }
        }
        Ok(())
    }
}

impl Generate {
    /// A set has its board anyway, so for that only the states are added.
    pub(super) fn key_columns(&self) -> Vec<Column> {
        Column::in_order(&self.with, Column::Board)
    }

    /// The `states` column, if the set has one.
    pub(super) fn states_column(&self, states: Option<u8>) -> Option<u8> {
        states.or(self.with.contains(&Column::Board).then_some(0))
    }
}

/// Adds the `columns` of a key. A set has none to say that a board is undecided, so that is an error.
fn write_key(
    columns: &[Column],
    board: &Board,
    solver: &mut Solver,
    row: &mut Row<'_>,
) -> Result<(), Flaw> {
    let mut solver_columns = SolverColumns::default();
    if Column::need_solutions(columns) {
        solver_columns = SolverColumns::solve(columns, board, solver);
        if let Some(obstacle) = solver.solution.why_undecided() {
            return Err(format!("{obstacle}; leave --with out, and key the set with solve"));
        }
    }
    ColumnValues::of(Some(board), (&solver.solution, &solver_columns), None).write(columns, row);
    Ok(())
}
