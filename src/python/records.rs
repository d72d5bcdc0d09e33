//! Turns Python's values into the records of a job, as JSONL.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};

use super::options::{Object, parsed};
use crate::{Variant, parse};

/// No board nests deeper, and a list that holds itself must end somewhere.
const DEEPEST: u8 = 8;

/// The fields of some records, each with a value for every record.
pub struct Records<'py>(Vec<(&'static str, Vec<Object<'py>>)>);

impl<'py> Records<'py> {
    /// `kind` and `states` are one value, or one for each board.
    pub fn new(
        boards: Vec<Object<'py>>,
        kind: Option<Object<'py>>,
        states: Option<Object<'py>>,
    ) -> PyResult<Self> {
        let count = boards.len();
        let mut records = Self(vec![("board", boards)]);
        for (name, value) in [("kind", kind), ("states", states)] {
            let Some(value) = value else { continue };
            if !value.is_instance_of::<PyString>() && value.try_iter().is_ok() {
                records.add(name, items_of(name, &value)?)?;
                continue;
            }
            // One wrong value would make every board invalid, so it is refused as a flag would be.
            match name {
                "kind" => _ = parsed(name, &value, str::parse::<Variant>)?,
                _ => _ = parsed(name, &value, states_of)?,
            }
            records.add(name, vec![value; count])?;
        }
        Ok(records)
    }

    pub fn add(&mut self, name: &'static str, values: Vec<Object<'py>>) -> PyResult<()> {
        let (boards, count) = (self.0[0].1.len(), values.len());
        if count != boards {
            let cause = format!("there are {boards} boards, but {count} values of {name}");
            return Err(PyValueError::new_err(cause));
        }
        self.0.push((name, values));
        Ok(())
    }

    pub fn to_jsonl(&self) -> PyResult<Vec<u8>> {
        let mut lines = Vec::new();
        for record in 0..self.0[0].1.len() {
            for (index, (name, values)) in self.0.iter().enumerate() {
                for part in [if index == 0 { "{\"" } else { ",\"" }, name, "\":"] {
                    lines.extend_from_slice(part.as_bytes());
                }
                append_json(&values[record], DEEPEST, &mut lines)?;
            }
            lines.extend_from_slice(b"}\n");
        }
        Ok(lines)
    }
}

/// A set's `states` column has 0 for a board of tiles.
fn states_of(text: &str) -> Result<u64, &'static str> {
    parse::count(text).ok().filter(|states| matches!(states, 0 | 2..=10)).ok_or("expected 2 to 10")
}

/// The items of a list, a column or an array, which the argument `name` must be.
pub fn items_of<'py>(name: &str, values: &Object<'py>) -> PyResult<Vec<Object<'py>>> {
    let is_one = values.is_instance_of::<PyString>()
        || values.is_instance_of::<PyBytes>()
        || values.is_instance_of::<PyDict>();
    match as_builtin(values)?.as_ref().unwrap_or(values).try_iter() {
        Ok(items) if !is_one => items.collect(),
        _ => Err(wrong_type(&format!("{name} must be a list"), values)),
    }
}

/// What numpy, pandas, Polars or Arrow make of their own value in Python's plain types.
fn as_builtin<'py>(value: &Object<'py>) -> PyResult<Option<Object<'py>>> {
    let mut methods = ["tolist", "to_list", "to_pylist", "as_py"].into_iter();
    methods.find_map(|name| value.getattr(name).ok()).map(|method| method.call0()).transpose()
}

/// A text as it is, and anything else as its JSON.
pub fn text_of(value: &Object<'_>) -> PyResult<String> {
    if let Ok(text) = value.cast::<PyString>() {
        return Ok(text.to_string_lossy().into());
    }
    let mut json = Vec::new();
    append_json(value, DEEPEST, &mut json)?;
    Ok(String::from_utf8_lossy(&json).into())
}

fn append_json(value: &Object<'_>, depth: u8, out: &mut Vec<u8>) -> PyResult<()> {
    let written = if let Ok(text) = value.cast::<PyString>() {
        serde_json::to_writer(out, &text.to_string_lossy())
    } else if let Ok(truth) = value.cast::<PyBool>() {
        serde_json::to_writer(out, &truth.is_true())
    } else if value.is_instance_of::<PyInt>()
        && let Ok(number) = value.extract::<i64>()
    {
        serde_json::to_writer(out, &number)
    } else if value.is_instance_of::<PyFloat>() || value.is_instance_of::<PyInt>() {
        // pandas' NaN becomes null.
        serde_json::to_writer(out, &value.extract::<f64>().ok())
    } else if depth == 0 {
        return Err(PyValueError::new_err("the lists are nested too deeply for a board"));
    } else if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
        out.push(b'[');
        for (index, item) in value.try_iter()?.enumerate() {
            out.extend((index > 0).then_some(b','));
            append_json(&item?, depth - 1, out)?;
        }
        out.push(b']');
        Ok(())
    } else if value.is_none() || value.get_type().name()? == "NAType" {
        serde_json::to_writer(out, &())
    } else {
        let unknown = || wrong_type("expected text, a number, a list or an array", value);
        return append_json(&as_builtin(value)?.ok_or_else(unknown)?, depth - 1, out);
    };
    written.map_err(|cause| PyValueError::new_err(cause.to_string()))
}

/// The text of a completion, which is that text or a list of chat messages.
pub fn reply_of<'py>(completion: Object<'py>) -> PyResult<Object<'py>> {
    if completion.is_none() || completion.is_instance_of::<PyString>() {
        return Ok(completion);
    }
    let mut reply = String::new();
    for message in items_of("a completion that is no text", &completion)? {
        let message = message.cast::<PyDict>()?;
        if message.get_item("role")?.is_some_and(|role| role.ne("assistant").unwrap_or(true)) {
            continue;
        }
        reply = match message.get_item("content")?.filter(|content| !content.is_none()) {
            Some(text) if text.is_instance_of::<PyString>() => text_of(&text)?,
            Some(parts) => {
                let mut parts = items_of("a message's content", &parts)?;
                parts.retain(|part| {
                    part.get_item("type").is_ok_and(|kind| kind.to_string() == "text")
                });
                parts
                    .iter()
                    .map(|part| text_of(&part.get_item("text")?))
                    .collect::<PyResult<_>>()?
            }
            None => String::new(),
        };
    }
    Ok(PyString::new(completion.py(), &reply).into_any())
}

fn wrong_type(expected: &str, value: &Object<'_>) -> PyErr {
    PyTypeError::new_err(format!("{expected}, but got {}", value.get_type()))
}
