//! The scores of `--by`. Each group keeps two counts for each board, and nothing for each reply.

use std::collections::{BTreeMap, HashMap};

use crate::engine::Group;
use crate::puzzles::Cause;

/// What one graded row adds to its group.
pub struct Outcome {
    /// The JSON of its value for each field of `--by`.
    pub values: Vec<serde_json::Value>,
    /// Tells its board from the others.
    pub board: u64,
    pub is_correct: bool,
    pub cause: Option<Cause>,
}

/// The answers to one board within one group.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Attempts {
    answers: u64,
    correct: u64,
}

#[derive(Default)]
pub struct Groups {
    fields: Vec<String>,
    /// In order of first appearance, each with its boards.
    groups: Vec<(Group, BTreeMap<u64, Attempts>)>,
    /// By the values as text, so that `3` in JSON is `3` in CSV.
    places: HashMap<Vec<String>, usize>,
}

impl Groups {
    pub fn new(fields: &[String]) -> Self {
        Self { fields: fields.into(), ..Self::default() }
    }

    pub fn add(&mut self, Outcome { values, board, is_correct, cause }: Outcome) {
        let texts =
            values.iter().map(|value| value.as_str().map_or(value.to_string(), String::from));
        let place = *self.places.entry(texts.collect()).or_insert(self.groups.len());
        if place == self.groups.len() {
            let by = self.fields.iter().cloned().zip(values).collect();
            self.groups.push((Group { by, ..Group::default() }, BTreeMap::new()));
        }
        let (group, boards) = &mut self.groups[place];
        let attempts = boards.entry(board).or_default();
        attempts.answers += 1;
        attempts.correct += u64::from(is_correct);
        if let Some(cause) = cause {
            *group.causes.entry(cause).or_default() += 1;
        }
    }

    pub fn into_scores(self) -> Vec<Group> {
        self.groups.into_iter().map(|(group, boards)| scored(group, &boards)).collect()
    }
}

fn scored(group: Group, boards: &BTreeMap<u64, Attempts>) -> Group {
    let count = boards.len() as f64;
    let mean = |of: &dyn Fn(&Attempts) -> f64| boards.values().map(of).sum::<f64>() / count;
    let score = mean(&|board| board.pass_at(1));
    let variance = mean(&|board| (board.pass_at(1) - score).powi(2));
    let fewest = boards.values().map(|board| board.answers).min().unwrap_or(1);
    let powers = (0..=fewest.ilog2()).map(|power| 1 << power);
    Group {
        boards: boards.len() as u64,
        answers: boards.values().map(|board| board.answers).sum(),
        correct: boards.values().map(|board| board.correct).sum(),
        standard_error: (count > 1.0).then(|| (variance / (count - 1.0)).sqrt()),
        pass_at: powers.map(|k| (k, mean(&|board| board.pass_at(k)))).collect(),
        ..group
    }
}

impl Attempts {
    /// The chance that `k` of the answers, drawn without replacement, are not all failures. This
    /// is the unbiased estimate of Chen et al., "Evaluating Large Language Models Trained on Code".
    fn pass_at(self, k: u64) -> f64 {
        let failures = self.answers - self.correct;
        let fails_again =
            |drawn| failures.saturating_sub(drawn) as f64 / (self.answers - drawn) as f64;
        1.0 - (0..k).map(fails_again).product::<f64>()
    }
}
