//! Runs a job away from the interpreter, and turns its rows into Python's columns.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};

use crate::{Error, Format, InputFormat, Inputs, Output, Runner, Summary};

/// How often a running job looks for Ctrl-C.
const TICK: Duration = Duration::from_millis(50);

/// The columns whose cells are numbers or lists. The others are text.
const JSON_COLUMNS: [&str; 10] = [
    "states",
    "moves",
    "difficulty",
    "rows",
    "cols",
    "hints",
    "win_rate",
    "steps",
    "left",
    "reward",
];

/// The inputs of a job that reads our own JSONL.
pub fn inputs() -> Inputs {
    let mut inputs = Inputs::default();
    inputs.options.format = Some(InputFormat::Jsonl);
    inputs
}

/// The output of a job whose rows become columns. Unlike JSONL, it has its names even with no rows.
pub fn output() -> Output {
    Output { format: Some(Format::Csv), raw_cells: true, ..Output::default() }
}

/// Returns the columns that `job` writes, after the first `skipped`. Each call has its own
/// threads, so none is missing after a fork.
pub fn run<'py>(
    py: Python<'py>,
    (threads, skipped): (usize, usize),
    job: impl FnOnce(&Runner, &mut Vec<u8>) -> Result<Summary, Error> + Send,
) -> PyResult<Bound<'py, PyDict>> {
    let runner = &Runner::new(threads).map_err(raise)?;
    let mut csv = Vec::new();
    py.detach(|| {
        std::thread::scope(|scope| {
            let ((sender, outcome), csv) = (channel(), &mut csv);
            std::thread::Builder::new()
                .spawn_scoped(scope, move || sender.send(job(runner, csv)).is_ok())?;
            loop {
                match outcome.recv_timeout(TICK) {
                    Err(RecvTimeoutError::Timeout) => {
                        Python::attach(|py| py.check_signals())
                            .inspect_err(|_| runner.interrupt())?;
                    }
                    ended => return ended.map_err(crash)?.map_err(raise),
                }
            }
        })
    })?;
    columns_of(py, &csv, skipped)
}

fn columns_of<'py>(py: Python<'py>, csv: &[u8], skipped: usize) -> PyResult<Bound<'py, PyDict>> {
    let mut reader = csv::Reader::from_reader(csv);
    let names = reader.headers().map_err(crash)?.clone();
    let lists = Vec::from_iter(
        names.iter().map(|name| (name, PyList::empty(py), JSON_COLUMNS.contains(&name))),
    );
    let loads = py.import("json")?.getattr("loads")?;
    let mut row = csv::StringRecord::new();
    while reader.read_record(&mut row).map_err(crash)? {
        py.check_signals()?;
        for ((_, list, is_json), cell) in lists.iter().zip(&row).skip(skipped) {
            match is_json.then(|| cell.parse::<i64>()) {
                Some(Ok(number)) => list.append(number)?,
                Some(Err(_)) => list.append(loads.call1((cell,))?)?,
                None => list.append(without_place(cell))?,
            }
        }
    }
    let columns = PyDict::new(py);
    lists.iter().skip(skipped).try_for_each(|(name, list, _)| columns.set_item(name, list))?;
    Ok(columns)
}

/// The only row of `columns`. It raises the cause, which is in `cause`, if the board is invalid.
pub fn only_row<'py>(
    columns: Bound<'py, PyDict>,
    cause: [&str; 2],
) -> PyResult<Bound<'py, PyDict>> {
    check_boards(&columns, cause)?;
    let row = PyDict::new(columns.py());
    columns.iter().try_for_each(|(name, list)| row.set_item(name, list.get_item(0)?))?;
    Ok(row)
}

/// Raises the cause of the first row whose `status` is invalid.
pub fn check_boards(columns: &Bound<'_, PyAny>, [status, cause]: [&str; 2]) -> PyResult<()> {
    let Ok(row) = columns.get_item(status)?.call_method1("index", ("invalid",)) else {
        return Ok(());
    };
    Err(PyValueError::new_err(columns.get_item(cause)?.get_item(row)?.to_string()))
}

/// A record's place in our own stream says nothing that its index does not.
fn without_place(message: &str) -> &str {
    let place_and_rest = message.strip_prefix("<stream>").and_then(|rest| rest.split_once(": "));
    place_and_rest.map_or(message, |(_, rest)| rest)
}

fn raise(error: Error) -> PyErr {
    match error {
        Error::Options(cause) | Error::Input(cause) => {
            PyValueError::new_err(without_place(&cause).to_owned())
        }
        other => crash(other),
    }
}

fn crash(cause: impl ToString) -> PyErr {
    PyRuntimeError::new_err(cause.to_string())
}
