//! One row of the answer key for each record.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use fearless_simd::{Level, Simd, dispatch};

use super::{Column, Solve};
use crate::append::Snippet;
use crate::engine::kept::InputColumns;
use crate::engine::output::{Delivery, Rows};
use crate::engine::records::{Handler, Location};
use crate::notation::moves;
use crate::puzzles::board::Board;
use crate::puzzles::common::solution::{Detail, IMPOSSIBLE, Search, Solution, Status};
use crate::puzzles::common::stack::StackAnswers;
use crate::puzzles::common::states::StatesEvidence;
use crate::puzzles::list::Kind;
use crate::puzzles::solver::Solver;
use crate::read::reader::{Record, Series};
use crate::write::format::Format;
use crate::write::rows::{Row, Table};

const OWN_COLUMNS: [&str; 5] = ["id", "kind", "status", "answer", "error"];

pub struct KeyRows {
    pub table: Table,
    columns: InputColumns,
    with: Vec<Column>,
    delivery: Delivery,
    search: Search,
    /// By kind, and by whether the board is impossible: from the id up to the answer's text.
    before_answer: Vec<[Snippet; 2]>,
    /// From the answer's text to the end of an empty error.
    after_answer: Snippet,
    /// Both of those around each answer that a series can have: by presses, and then `IMPOSSIBLE`.
    around_answers: OnceLock<Vec<Snippet>>,
}

impl KeyRows {
    pub fn new(job: &Solve, format: Format, columns: InputColumns, delivery: Delivery) -> Self {
        let with = job.columns();
        let mut own = OWN_COLUMNS.to_vec();
        own.extend(with.iter().flat_map(|column| match column {
            Column::Board => &["board", "states"][..],
            Column::Moves => &["moves"],
            Column::Difficulty => &["difficulty"],
            Column::Proof => &["proof"],
        }));
        let table = Table::new(format, columns.names(&own), job.output.raw_cells);
        let before_answer = Kind::ALL
            .iter()
            .map(|kind| {
                ["solved", "impossible"].map(|status| {
                    table.snippet(1, |row| {
                        row.text(kind.name());
                        row.text(status);
                        row.open();
                    })
                })
            })
            .collect();
        let after_answer = table.snippet(4, |row| {
            row.close();
            row.text("");
        });
        Self {
            table,
            columns,
            with,
            delivery,
            search: job.search,
            before_answer,
            after_answer,
            around_answers: OnceLock::new(),
        }
    }

    #[inline(always)]
    fn write_one<S: Simd>(
        &self,
        simd: S,
        record: &Record<'_>,
        at: Location<'_>,
        solver: &mut Solver,
        rows: &mut Rows,
    ) -> ControlFlow<()> {
        self.columns.note_surprises(record, at, rows);
        let Ok(board) = record.board else {
            self.write_unanswered(record, at, "", rows);
            return self.delivery.has_room(rows);
        };
        rows.tally.evidence += board.states_evidence().unwrap_or_default();
        let solution = solver.solve_inline(simd, board);
        rows.tally.of(Some(board.kind())).count_status(solution.status());
        if solution.status() == Status::Undecided {
            self.write_unanswered(record, at, &solution.obstacle, rows);
            return self.delivery.has_room(rows);
        }
        let is_impossible = solution.status() == Status::Impossible;

        let mut row = self.table.row(&mut rows.bytes);
        self.columns.write_id_inline(simd, &mut row, record.fields, at.number);
        self.before_answer[board.kind() as usize][usize::from(is_impossible)].append_to(row.out);
        row.out.extend_from_slice(solution.answer.as_bytes());
        self.after_answer.append_to(row.out);
        row.skip(OWN_COLUMNS.len() - 1);
        if !self.with.is_empty() {
            self.write_optional(&mut row, Some(board), solution);
        }
        self.columns.write_kept(&mut row, record.fields);
        row.end();
        self.delivery.has_room(rows)
    }

    #[inline(always)]
    fn write_series<S: Simd>(
        &self,
        simd: S,
        series: &Series<'_>,
        first_number: u64,
        solver: &mut Solver,
        rows: &mut Rows,
    ) -> usize {
        // Such an id needs a warning, which only the path for one record gives.
        if series.fields().any(|fields| self.columns.has_surprising_id(fields)) {
            return 0;
        }
        let answers = solver.solve_stack(simd, series.model, series.stack);
        let around_answers =
            self.around_answers.get_or_init(|| self.spell_answers(series.model.kind()));
        let mut impossible = 0;
        for ((&presses, fields), number) in
            answers.numbers[..answers.len].iter().zip(series.fields()).zip(first_number..)
        {
            let mut row = self.table.row(&mut rows.bytes);
            self.columns.write_id_inline(simd, &mut row, fields, number);
            around_answers[usize::from(presses)].append_to(row.out);
            row.skip(OWN_COLUMNS.len() - 1);
            self.columns.write_kept(&mut row, fields);
            row.end();
            impossible += u64::from(presses == StackAnswers::IMPOSSIBLE);
        }
        let (count, counts) = (answers.len, rows.tally.of(Some(series.model.kind())));
        counts.impossible += impossible;
        counts.solved += count as u64 - impossible;
        if series.model.states_evidence().is_some() {
            rows.tally.evidence += answers.evidence;
        }
        count
    }

    #[cold]
    fn spell_answers(&self, kind: Kind) -> Vec<Snippet> {
        let answers = (0..u8::MAX).map(|presses| presses.to_string()).chain([IMPOSSIBLE.into()]);
        let spell = |answer: String| {
            self.table.snippet(1, |row| {
                self.before_answer[kind as usize][usize::from(answer == IMPOSSIBLE)]
                    .append_to(row.out);
                row.out.extend_from_slice(answer.as_bytes());
                self.after_answer.append_to(row.out);
            })
        };
        answers.map(spell).collect()
    }

    #[cold]
    fn write_unanswered(
        &self,
        record: &Record<'_>,
        at: Location<'_>,
        obstacle: &str,
        rows: &mut Rows,
    ) {
        let (kind, status, error) = match record.board {
            Ok(board) => (Some(board.kind()), "undecided", format!("{at}: {obstacle}")),
            Err(error) => (error.kind, "invalid", format!("{at}: {error}")),
        };
        rows.tally.of(kind).invalid += u64::from(record.board.is_err());
        let mut row = self.table.row(&mut rows.bytes);
        self.columns.write_id(&mut row, record.fields.id(), at.number);
        for text in [kind.map_or("", Kind::name), status, "", &error] {
            row.text(text);
        }
        self.write_optional(&mut row, record.board.ok(), &Solution::default());
        self.columns.write_kept(&mut row, record.fields);
        row.end();
        rows.problem(|| error);
    }

    #[inline(never)]
    fn write_optional(&self, row: &mut Row<'_>, board: Option<&Board>, solution: &Solution) {
        for column in &self.with {
            match column {
                Column::Board => {
                    row.open();
                    board.inspect(|board| board.grid().spell(row.out));
                    row.close();
                    row.number(board.map_or(0, Board::states).into());
                }
                Column::Moves => {
                    row.list(solution.moves().is_empty(), |out| moves::spell(solution.moves(), out))
                }
                Column::Difficulty => row.number(solution.difficulty().into()),
                Column::Proof => row.text(solution.proof()),
            }
        }
    }
}

impl Handler for KeyRows {
    type Part = Rows;

    fn solving(&self) -> (Search, Detail) {
        let has = |column| self.with.contains(&column);
        (
            self.search,
            Detail {
                moves: has(Column::Moves),
                difficulty: has(Column::Difficulty),
                proof: has(Column::Proof),
            },
        )
    }

    fn begin(&self) -> Rows {
        self.delivery.begin()
    }

    fn handle(
        &self,
        record: &Record<'_>,
        at: Location<'_>,
        solver: &mut Solver,
        rows: &mut Rows,
    ) -> ControlFlow<()> {
        dispatch!(Level::new(), simd => self.write_one(simd, record, at, solver, rows))
    }

    #[inline(always)]
    fn takes_series(&self, model: &Board, solver: &Solver) -> bool {
        self.with.is_empty() && solver.takes_stack(model)
    }

    fn handle_series(
        &self,
        series: &Series<'_>,
        at: Location<'_>,
        solver: &mut Solver,
        rows: &mut Rows,
    ) -> usize {
        dispatch!(Level::new(), simd => self.write_series(simd, series, at.number + 1, solver, rows))
    }

    fn hands(&self, rows: &Rows) -> StatesEvidence {
        rows.tally.evidence
    }

    fn finish(&self, rows: &mut Rows) {
        self.delivery.pack(rows);
    }
}
