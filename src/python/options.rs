//! Turns keyword arguments into the options of a job. Each is read as the command line reads its text.

use std::fmt::Display;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::{Board, Column, Generate, ReadOptions, Search, parse};

pub type Object<'py> = Bound<'py, PyAny>;

/// Reads the text of the argument `name`.
pub fn parsed<T, E: Display>(
    name: &str,
    value: &Object<'_>,
    parse: impl Fn(&str) -> Result<T, E>,
) -> PyResult<T> {
    parse(&value.str()?.to_string_lossy())
        .map_err(|cause| PyValueError::new_err(format!("{name}={value:?}: {cause}")))
}

/// The items of a list, or of a text with commas between them.
fn list_of(value: &Object<'_>) -> PyResult<Vec<String>> {
    if value.is_instance_of::<PyString>() {
        return Ok(value.to_string().split(',').map(String::from).collect());
    }
    value.try_iter()?.map(|item| Ok(item?.to_string())).collect()
}

pub fn columns_of(columns: Option<Object<'_>>) -> PyResult<Vec<Column>> {
    let names = columns.as_ref().map(list_of).transpose()?.unwrap_or_default();
    let column = |name: &String| {
        name.parse().map_err(|cause| PyValueError::new_err(format!("{name} is no column: {cause}")))
    };
    names.iter().map(column).collect()
}

pub fn search_of(max_search: Option<Object<'_>>) -> PyResult<Search> {
    let max_search =
        max_search.map(|limit| parsed("max_search", &limit, parse::count)).transpose()?;
    Ok(Search { max_search, ..Search::default() })
}

/// The number of threads, where 0 is every core.
pub fn threads_of(jobs: Option<Object<'_>>) -> PyResult<usize> {
    let threads =
        |text: &str| text.parse().ok().filter(|&jobs| jobs <= 1024).ok_or("expected 0 to 1024");
    jobs.map_or(Ok(0), |jobs| parsed("jobs", &jobs, threads))
}

/// Gives `job` the flags of `generate`, and returns the number of threads.
pub fn set_flags(job: &mut Generate, flags: &Bound<'_, PyDict>) -> PyResult<usize> {
    let (mut like, mut spelling, mut threads) = (None, ReadOptions::default(), 0);
    for (name, value) in flags.iter().filter(|(_, value)| !value.is_none()) {
        let (name, recipe) = (&*name.to_string(), &mut job.recipe);
        match name {
            "size" => recipe.size = parsed(name, &value, parse::size)?,
            "difficulty" => recipe.difficulty = Some(parsed(name, &value, parse::range)?),
            "win_rate" => recipe.win_rate = Some(parsed(name, &value, parse::shares)?),
            "states" => recipe.states = Some(parsed(name, &value, str::parse)?),
            "pairs" => recipe.pairs = Some(parsed(name, &value, str::parse)?),
            "copies" => recipe.copies = Some(parsed(name, &value, str::parse)?),
            "walls" => recipe.walls = Some(parsed(name, &value, str::parse)?),
            "inside" if !value.extract::<bool>()? => {}
            "inside" => {
                recipe.variant =
                    parsed(name, &value, |_| format!("{}+inside", recipe.variant).parse())?
            }
            "impossible" => job.impossible = parsed(name, &value, str::parse)?,
            "ramp" => job.ramp = value.extract()?,
            "unique" => job.unique = value.extract()?,
            "exclude" => {
                job.exclude = value.extract().map(|path| vec![path]).or_else(|_| value.extract())?
            }
            "id_prefix" => job.id_prefix = Some(value.extract()?),
            "like" => like = Some(value),
            "empty" => spelling.empty = list_of(&value)?,
            "wall" => spelling.wall = list_of(&value)?,
            "jobs" => threads = threads_of(Some(value))?,
            _ => return Err(PyTypeError::new_err(format!("generate has no flag {name}"))),
        }
    }
    (spelling.puzzle, spelling.states) = (Some(job.recipe.variant), job.recipe.states);
    // Lists and arrays print in spellings that a board may have.
    let board = |like| parsed("like", &like, |text| Board::parse_with(text, &spelling));
    job.recipe.like = like.map(board).transpose()?;
    Ok(threads)
}
