//! Makes the board of each planned row, and writes it with the columns that `--with` adds.

use std::sync::Arc;

use fearless_simd::Level;

use super::options::Generate;
use super::plan::PlannedRow;
use crate::base::{BATCH_WORK, Failure, Flaw, Stop, dispatch};
use crate::engine::{BatchOutput, Delivery, Worked};
use crate::jobs::solve::columns::{Column, ColumnValues, SolverColumns};
use crate::notation::{Form, Value};
use crate::puzzles::{Board, Effort, Grid, Search, Solver, Status, Variant};
use crate::write::Row;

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

impl Generate {
    /// A set has its board anyway, so for that only the states are added.
    pub(super) fn key_columns(&self) -> Vec<Column> {
        Column::in_order(&self.with).into_iter().filter(|&column| column != Column::Board).collect()
    }

    /// The `states` column, if the set has one.
    pub(super) fn states_column(&self, states: Option<u8>) -> Option<u8> {
        states.or(self.with.contains(&Column::Board).then_some(0))
    }
}

pub struct KeyColumns {
    columns: Vec<Column>,
    needs_solutions: bool,
    variant: Variant,
    states: Option<u8>,
    board: Board,
    pub solver: Solver,
}

impl KeyColumns {
    pub fn new(job: &Generate, states: Option<u8>, stop: &Stop) -> Self {
        let effort = Effort::new(Search::default(), Column::detail(&job.with), stop.clone());
        Self {
            columns: job.key_columns(),
            needs_solutions: Column::need_solutions(&job.with),
            variant: job.recipe.variant,
            states,
            board: Board::blank(),
            solver: Solver::with_effort(effort),
        }
    }

    /// A set has no column to say that a board is undecided, so that is an error.
    pub fn write(&mut self, grid: &Grid, row: &mut Row<'_>) -> Result<(), Flaw> {
        if self.columns.is_empty() {
            return Ok(());
        }
        let Self { board, solver, columns, .. } = self;
        board.grid_mut().clone_from(grid);
        dispatch!(Level::new(), simd => board.check(simd, self.variant, self.states))?;
        let solver_columns = if self.needs_solutions {
            SolverColumns::solve(columns, board, solver)
        } else {
            SolverColumns::default()
        };
        let best = &solver.solution;
        ColumnValues::of(Some(board), (best, &solver_columns), None).write(columns, row);
        match best.why_undecided().filter(|_| self.needs_solutions) {
            Some(obstacle) => {
                Err(format!("{obstacle}; leave --with out, and key the set with solve"))
            }
            None => Ok(()),
        }
    }
}
