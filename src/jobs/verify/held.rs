//! The side of a join that is held in memory: the values of many records, end to end.

use crate::notation::value::{Extent, Form, Value};
use crate::read::formats::typed;

/// Records in the order of their files. Each has some values, of which the first is its id, and
/// its `Facts`.
pub struct Held<Facts> {
    values: Vec<u8>,
    /// Where each record's values start.
    starts: Vec<usize>,
    pub facts: Vec<Facts>,
}

impl<Facts> Default for Held<Facts> {
    fn default() -> Self {
        Self { values: Vec::new(), starts: Vec::new(), facts: Vec::new() }
    }
}

impl<Facts> Held<Facts> {
    pub fn push<'a>(&mut self, facts: Facts, values: impl IntoIterator<Item = Value<'a>>) {
        self.starts.push(self.values.len());
        self.facts.push(facts);
        for value in values {
            typed::push_value(&mut self.values, |out| {
                out.extend_from_slice(value.bytes);
                value.form
            });
        }
    }

    pub fn append(&mut self, later: Self) {
        self.starts.extend(later.starts.iter().map(|start| start + self.values.len()));
        self.facts.extend(later.facts);
        self.values.extend(later.values);
    }

    pub fn value(&self, index: usize, place: usize) -> Value<'_> {
        let end = self.starts.get(index + 1).copied().unwrap_or(self.values.len());
        let record = &self.values[self.starts[index]..end];
        let absent = Extent::new(0..0, Form::Absent);
        typed::values(record, 0..record.len()).nth(place).unwrap_or(absent).value(record)
    }

    pub fn id(&self, index: usize) -> &[u8] {
        self.value(index, 0).bytes
    }

    /// The ids of the records whose facts pass.
    pub fn ids_where(&self, pass: impl Fn(&Facts) -> bool) -> Vec<&str> {
        let such = (0..self.facts.len()).filter(|&index| pass(&self.facts[index]));
        such.filter_map(|index| str::from_utf8(self.id(index)).ok()).collect()
    }
}
