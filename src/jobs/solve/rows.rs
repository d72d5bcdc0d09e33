//! One row of the answer key for each record.

use std::sync::{Arc, OnceLock};

use fearless_simd::{Level, Simd};

use super::columns::{Column, ColumnValues, NO_SOLVER_COLUMNS, SolverColumns, stacked_moves};
use super::memory::{Memory, Origin};
use super::options::Solve;
use crate::base::{Failure, dispatch};
use crate::engine::{BatchOutput, Context, Delivery, Handler, InputColumns};
use crate::notation::{StoredColumns, Value};
use crate::puzzles::{
    Detail, IMPOSSIBLE, Kind, Search, Solution, Solver, StackAnswers, Status, Variant,
};
use crate::read::{Locations, Record, Series};
use crate::write::{Constants, Format, Row};

/// The columns around the answers below this are made ready.
const READY_ANSWERS: u16 = 256;
const KIND_COLUMN: usize = 1;
const ERROR_COLUMN: usize = 4;

pub struct KeyRows {
    columns: InputColumns,
    with: Vec<Column>,
    pub delivery: Delivery,
    search: Search,
    memory: Option<Arc<Memory>>,
    /// By kind: the kind and the status of a solved board, and of an impossible one.
    statuses: Vec<[Constants; 2]>,
    no_error: Constants,
    /// By kind, and by each small number that a stack can answer: the columns from the kind to the error.
    stack_answers: [OnceLock<Vec<Constants>>; Kind::COUNT],
}

impl KeyRows {
    pub fn new(
        context: &Context,
        job: &Solve,
        format: Format,
        columns: InputColumns,
        memory: Option<Arc<Memory>>,
    ) -> Result<Self, Failure> {
        let all_columns = columns.around(&job.own_columns());
        let delivery = Delivery::new(context, (format, &job.output), all_columns, job.fail_fast)?;
        let table = &delivery.table;
        let statuses_of = |kind: &Kind| {
            [Status::Solved, Status::Impossible].map(|status| {
                table.constants(KIND_COLUMN, &[kind.name(), status.name()].map(Value::of_text))
            })
        };
        Ok(Self {
            statuses: Kind::ALL.iter().map(statuses_of).collect(),
            no_error: table.constants(ERROR_COLUMN, &[Value::of_text("")]),
            stack_answers: Default::default(),
            columns,
            with: job.columns(),
            delivery,
            search: job.search,
            memory,
        })
    }

    #[inline(always)]
    fn write_one<S: Simd>(
        &self,
        simd: S,
        record: &Record<'_>,
        solver: &mut Solver,
        output: &mut BatchOutput,
    ) {
        let at = record.at;
        self.columns.note_surprises(record, output);
        let Ok(board) = record.board else {
            let error = self.write_unanswered(record, "", output);
            return output.problem(|| error);
        };
        let (solver_columns, origin) = match &self.memory {
            Some(memory) => memory.solve(board, at, solver),
            None => (SolverColumns::solve(&self.with, board, solver), Origin::Searched),
        };
        let solution = &solver.solution;
        output.remembered += u64::from(origin == Origin::Remembered);
        output.tally.of(Some(board.kind())).count_status(solution.status());
        if let Some(obstacle) = solution.why_undecided() {
            let error = self.write_unanswered(record, obstacle, output);
            // A board that is put off is not bad, and may yet be solved in this run.
            if origin != Origin::PutOff {
                output.problem(|| error);
            }
            return;
        }

        let mut row = self.delivery.table.row(&mut output.rows);
        self.columns.write_id_inline(simd, &mut row, record.fields, at.number);
        let is_impossible = solution.status() == Status::Impossible;
        self.write_answer(&mut row, board.variant(), is_impossible, solution.answer().as_bytes());
        ColumnValues::of(Some(board), (solution, &solver_columns), Some(at))
            .write(&self.with, &mut row);
        self.columns.write_kept(&mut row, record.fields);
        row.end();
    }

    /// Writes the columns from the kind to the error. A kind without rules has its cells ready-made.
    #[inline(always)]
    fn write_answer(
        &self,
        row: &mut Row<'_>,
        variant: Variant,
        is_impossible: bool,
        answer: &[u8],
    ) {
        if variant.is_plain() {
            row.constants(&self.statuses[variant.kind() as usize][usize::from(is_impossible)]);
        } else {
            row.plain_text(variant.name().as_bytes());
            row.text(if is_impossible { Status::Impossible } else { Status::Solved }.name());
        }
        row.plain_text(answer);
        row.constants(&self.no_error);
    }

    #[inline(always)]
    fn write_stack<S: Simd>(
        &self,
        simd: S,
        series: &Series<'_>,
        at: Locations<'_>,
        solver: &mut Solver,
        output: &mut BatchOutput,
    ) -> usize {
        // Such an id needs a warning, which only the path for one record gives.
        if self.columns.has_surprising_ids(series) {
            return 0;
        }
        let kind = series.model.kind();
        let answers = solver.solve_stack(simd, series.model, series.stack);
        let variant = series.model.variant();
        let ready = if answers.are_texts {
            &[][..]
        } else {
            self.stack_answers[kind as usize].get_or_init(|| self.ready_answers(kind))
        };
        let table = &*self.delivery.table;
        // The usual answer key, which need not gather the other optional values.
        let has_only_moves = self.with == [Column::Moves];
        let mut impossible = 0;
        for (board, (&number, fields)) in
            answers.numbers[..answers.len].iter().zip(series.fields()).enumerate()
        {
            let mut row = table.row(&mut output.rows);
            self.columns.write_id_inline(simd, &mut row, fields, at.first_number + board as u64);
            if let Some(columns) = ready.get(usize::from(number)) {
                row.constants(columns);
            } else if number == StackAnswers::IMPOSSIBLE {
                self.write_answer(&mut row, variant, true, IMPOSSIBLE.as_bytes());
                impossible += 1;
            } else if answers.are_texts {
                self.write_answer(&mut row, variant, false, &answers.bytes(board)[..number.into()]);
            } else {
                self.write_answer(&mut row, variant, false, number.to_string().as_bytes());
            }
            if has_only_moves {
                row.moves(simd, stacked_moves(series, answers, board));
            } else if !self.with.is_empty() {
                ColumnValues::of_stacked(series, answers, board, at.of(board))
                    .write(&self.with, &mut row);
            }
            self.columns.write_kept(&mut row, fields);
            row.end();
        }
        let counts = output.tally.of(Some(kind));
        counts.impossible += impossible;
        counts.solved += answers.len as u64 - impossible;
        answers.len
    }

    #[cold]
    fn ready_answers(&self, kind: Kind) -> Vec<Constants> {
        let columns_of = |number: u16| {
            let texts = [kind.name(), Status::Solved.name(), &number.to_string(), ""];
            self.delivery.table.constants(KIND_COLUMN, &texts.map(Value::of_text))
        };
        (0..READY_ANSWERS).map(columns_of).collect()
    }

    /// Returns the row's error.
    #[cold]
    fn write_unanswered(
        &self,
        record: &Record<'_>,
        obstacle: &str,
        output: &mut BatchOutput,
    ) -> String {
        let at = record.at;
        let (status, error) = match record.board {
            Ok(_) => (Status::Undecided.name(), format!("{at}: {obstacle}")),
            Err(error) => {
                output.tally.of(error.variant.map(Variant::kind)).invalid += 1;
                ("invalid", format!("{at}: {error}"))
            }
        };
        let mut row = self.delivery.table.row(&mut output.rows);
        self.columns.write_id(&mut row, record.fields.id(), at.number);
        for text in [&*record.variant().map(Variant::name).unwrap_or_default(), status, "", &error]
        {
            row.text(text);
        }
        let nothing = Solution::default();
        ColumnValues::of(record.board.ok(), (&nothing, &NO_SOLVER_COLUMNS), Some(at))
            .write(&self.with, &mut row);
        self.columns.write_kept(&mut row, record.fields);
        row.end();
        error
    }
}

impl Handler for KeyRows {
    type Part = BatchOutput;

    fn takes_series(&self) -> bool {
        !Column::are_one_by_one(&self.with)
    }

    fn begin(&self) -> BatchOutput {
        self.delivery.begin()
    }

    fn has_room(&self, output: &BatchOutput) -> bool {
        self.delivery.has_room(output)
    }

    fn finish(&self, output: &mut BatchOutput, stored: StoredColumns) {
        self.delivery.pack(output, stored);
    }

    fn solving(&self) -> (Search, Detail) {
        (self.search, Column::detail(&self.with))
    }

    fn handle(&self, record: &Record<'_>, solver: &mut Solver, output: &mut BatchOutput) {
        dispatch!(Level::new(), simd => self.write_one(simd, record, solver, output));
    }

    fn handle_series(
        &self,
        series: &Series<'_>,
        at: Locations<'_>,
        solver: &mut Solver,
        output: &mut BatchOutput,
    ) -> usize {
        dispatch!(Level::new(), simd => self.write_stack(simd, series, at, solver, output))
    }
}
