//! Parsers for the values of flags.

use std::ffi::OsStr;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::error::{ContextKind, ContextValue};
use clap::{Arg, Command};
use puzzlekey::{Column, Header, Kind, Stage, Variant};

/// One of a few names, which help and completions list.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    choices: &[(&'static str, T)],
) -> impl TypedValueParser<Value = T> + use<T> {
    let choices = choices.to_vec();
    PossibleValuesParser::new(choices.iter().map(|(name, _)| *name)).try_map(move |given| {
        let chosen = choices.iter().find(|(name, _)| *name == given);
        chosen.map(|(_, value)| *value).ok_or("not a choice")
    })
}

pub fn column() -> impl TypedValueParser<Value = Column> {
    one_of(&Vec::from_iter(Column::choices().map(|(column, name, _)| (name, column))))
}

pub fn columns_help() -> String {
    let lines = Column::choices().map(|(_, name, help)| format!("\n  {name:12} {help}"));
    format!("More columns, such as board,moves,proof\n{}", String::from_iter(lines))
}

/// The names by which people know the puzzles, in small letters alone.
const OTHER_NAMES: [(&[&str], &str); 2] = [
    (&["lightsout", "lights", "flip"], "Lights Out is called 'clock' here"),
    (
        &["shisensho", "sichuan", "mahjongconnect", "pikachu"],
        "with the classic two bends it is called 'onet' here, and with one bend 'shisen'",
    ),
];

/// A puzzle's name and its rules. One of its other names gets a tip.
#[derive(Clone)]
pub struct KindParser;

impl TypedValueParser for KindParser {
    type Value = Variant;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> Result<Variant, clap::Error> {
        if value.to_string_lossy().contains('+') {
            return Variant::from_str.parse_ref(command, arg, value);
        }
        let choices = Vec::from_iter(Kind::ALL.iter().map(|&kind| (kind.name(), kind.into())));
        one_of(&choices).parse_ref(command, arg, value).map_err(|mut error| {
            let letters = value.to_string_lossy().to_lowercase().replace(['-', '_', ' '], "");
            if let Some((_, tip)) = OTHER_NAMES.iter().find(|(names, _)| names.contains(&&*letters))
            {
                error.remove(ContextKind::SuggestedValue);
                error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
            }
            error
        })
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(Kind::ALL.iter().map(|kind| PossibleValue::new(kind.name()))))
    }
}

pub fn size(text: &str) -> Result<(usize, usize), &'static str> {
    let (rows, cols) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    side(rows).zip(side(cols)).ok_or("expected ROWSxCOLS or one number, such as 4x6 or 8")
}

pub fn delimiter(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        [byte] => Ok(*byte),
        _ => Err("expected one ASCII character, or 'tab'"),
    }
}

pub fn character(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        [byte] => Ok(*byte),
        _ => Err("expected one ASCII character"),
    }
}

pub fn header(text: &str) -> Result<Header, &'static str> {
    match text.parse() {
        Ok(line @ 1..) => Ok(Header::Line(line)),
        _ if text.eq_ignore_ascii_case("none") => Ok(Header::None),
        _ => Err("expected a line's number, counted from 1, or 'none'"),
    }
}

/// `1000000`, `1_000_000`, `1e6` or `2^20`. A power too large for 64 bits counts as the largest.
pub fn count(text: &str) -> Result<u64, &'static str> {
    let text = text.replace(['_', ','], "");
    let power = |base: u64, exponent: &str| Some(base.saturating_pow(exponent.parse().ok()?));
    let count = match (text.split_once('^'), text.split_once(['e', 'E'])) {
        (Some((base, exponent)), _) => base.parse().ok().and_then(|base| power(base, exponent)),
        (_, Some((factor, exponent))) => {
            factor.parse().ok().zip(power(10, exponent)).map(|(a, b)| u64::saturating_mul(a, b))
        }
        _ => text.parse().ok(),
    };
    count.ok_or("expected a whole number below 2^64, such as 1000000, 1e6 or 2^20")
}

/// `3..5`, `3`, `3..` or `..5`, both ends included.
pub fn range(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (low, high) = text.split_once("..=").or(text.split_once("..")).unwrap_or((text, text));
    let end = |end: &str, open: u32| {
        if end.is_empty() && !text.is_empty() { Some(open) } else { end.parse().ok() }
    };
    end(low, 0)
        .zip(end(high, u32::MAX))
        .map(|(low, high)| low..=high)
        .ok_or("expected MIN..MAX, such as 3..5")
}

/// `0.2..0.5`, `0.5`, `0.2..` or `..0.5`, both ends included.
pub fn shares(text: &str) -> Result<RangeInclusive<f64>, &'static str> {
    let (low, high) = text.split_once("..").unwrap_or((text, text));
    let end = |end: &str, open: f64| {
        if end.is_empty() && !text.is_empty() { Some(open) } else { end.parse().ok() }
    };
    let ends = end(low, 0.0).zip(end(high, 1.0)).filter(|_| !text.contains("..."));
    ends.map(|(low, high)| low..=high).ok_or("expected MIN..MAX, such as 0.2..0.5 or ..0.5")
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("expected a number of seconds, such as 3600 or 0.5")
}

pub fn stage(text: &str) -> Result<Stage, &'static str> {
    match text {
        "piece" => Ok(Stage::Piece),
        "join" => Ok(Stage::Join),
        _ => count(text.strip_prefix("split=").ok_or("not a stage")?).map(Stage::Split),
    }
}

pub fn edition(text: &str) -> Result<(), &'static str> {
    if text == "2" { Ok(()) } else { Err("there is one generator; leave --edition out") }
}
