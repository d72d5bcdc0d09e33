//! The columns of a key that `--with` adds to a set.

use fearless_simd::Level;

use super::options::Generate;
use crate::jobs::solve::columns::{Column, ColumnValues, SolverColumns};
use crate::puzzles::board::Board;
use crate::puzzles::common::effort::Effort;
use crate::puzzles::common::grid::Grid;
use crate::puzzles::common::solution::Search;
use crate::puzzles::solver::Solver;
use crate::puzzles::variant::Variant;
use crate::report::words::Flaw;
use crate::vector::dispatch::dispatch;
use crate::work::stop::Stop;
use crate::write::row::Row;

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
