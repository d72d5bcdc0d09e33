//! The handler of any job that writes a row for each record.

use std::ops::ControlFlow;

use super::delivery::{Delivery, UnitOutput};
use super::handler::Handler;
use crate::notation::column_type::StoredColumns;
use crate::puzzles::common::solution::{Detail, Search};
use crate::puzzles::solver::Solver;
use crate::read::record::{Location, Locations, Record, Series};

/// What such a job has to say. The rest of its [`Handler`] follows from its delivery.
pub trait RowWriter: Send + Sync + 'static {
    /// Whether it has a [`RowWriter::write_series`].
    const TAKES_SERIES: bool = false;

    fn delivery(&self) -> &Delivery;

    fn solving(&self) -> (Search, Detail);

    fn write(
        &self,
        record: &Record<'_>,
        at: Location<'_>,
        solver: &mut Solver,
        unit: &mut UnitOutput,
    );

    /// See [`Handler::handle_series`].
    fn write_series(
        &self,
        _: &Series<'_>,
        _: Locations<'_>,
        _: &mut Solver,
        _: &mut UnitOutput,
    ) -> usize {
        0
    }
}

impl<W: RowWriter> Handler for W {
    type Part = UnitOutput;

    const TAKES_SERIES: bool = W::TAKES_SERIES;

    fn solving(&self) -> (Search, Detail) {
        RowWriter::solving(self)
    }

    fn begin(&self) -> UnitOutput {
        self.delivery().begin()
    }

    #[inline(always)]
    fn has_room(&self, unit: &UnitOutput) -> ControlFlow<()> {
        self.delivery().has_room(unit)
    }

    #[inline(always)]
    fn handle(
        &self,
        record: &Record<'_>,
        at: Location<'_>,
        solver: &mut Solver,
        unit: &mut UnitOutput,
    ) {
        self.write(record, at, solver, unit);
    }

    fn handle_series(
        &self,
        series: &Series<'_>,
        at: Locations<'_>,
        solver: &mut Solver,
        unit: &mut UnitOutput,
    ) -> usize {
        self.write_series(series, at, solver, unit)
    }

    fn finish(&self, unit: &mut UnitOutput, stored: StoredColumns) {
        self.delivery().pack(unit, stored);
    }
}
