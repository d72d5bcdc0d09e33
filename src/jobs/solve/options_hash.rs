//! The hashes by which stored state knows the options of its key.
//!
//! Users' checkpoints and key folders hold these, so every name and its order here is fixed. A new
//! option goes at the end of its object, and is left out while it is unset.

use std::fmt::Display;

use serde_json::Value;

use super::options::{Column, Solve};
use crate::engine::input_columns::InputColumns;
use crate::engine::survey::{Keep, Kept};
use crate::io::compression::Compression;
use crate::io::digest::hash_of;
use crate::io::source::Source;
use crate::puzzles::common::solution::{Method, Search};
use crate::read::options::{Header, InputFormat, ReadOptions};
use crate::write::format::Format;

/// JSON whose keys stay in the order given.
type Json = String;

/// Every option that can change a key, with `max_search` in place of the job's own.
pub fn of_job(job: &Solve, max_search: u64) -> String {
    hash_of(job_json(job, max_search).as_bytes())
}

/// Those, and what the inputs have decided of one key.
/// It is made from the `max_search`.
pub fn of_key<'a>(
    job: &'a Solve,
    sources: &[Source],
    format: Format,
    columns: &InputColumns,
) -> impl Fn(u64) -> String + use<'a> {
    let compression = job.output.compression().map(|compression| match compression {
        Compression::Gzip => "gzip",
        Compression::Zstd => "zstd",
    });
    let of_inputs = [
        list(sources.iter().map(Source::name).map(value)),
        value(format.extension()),
        value(compression),
        columns_json(columns),
    ];
    move |max_search| {
        let parts = [value(of_job(job, max_search))].into_iter().chain(of_inputs.clone());
        hash_of(list(parts).as_bytes())
    }
}

fn job_json(job: &Solve, max_search: u64) -> Json {
    let Keep { fields, all } = &job.keep;
    let Search { method, max_search: _ } = job.search;
    let method = match method {
        Method::Auto => "auto",
        Method::Exhaustive => "exhaustive",
    };
    list([
        reading_json(&job.inputs.options),
        value(()),
        value(job.output.format.map(Format::extension)),
        value(job.output.raw_cells),
        list(job.columns().into_iter().map(column_name).map(value)),
        object([("fields", value(&fields[..])), ("all", value(*all))]),
        object([("method", value(method)), ("max_search", value(max_search))]),
        value(job.fail_fast),
    ])
}

fn reading_json(options: &ReadOptions) -> Json {
    // Every field is named, so that a new one cannot be forgotten here.
    let ReadOptions {
        format,
        delimiter,
        encoding,
        board_field,
        id_field,
        size,
        states,
        header,
        puzzle: _,
        cells,
        states_field,
        escape,
        records,
        inside,
        empty,
        wall,
    } = options.clone();
    let always = [
        ("format", value(format.map(input_format_name))),
        ("delimiter", value(delimiter)),
        ("encoding", value(encoding)),
        ("board_field", value(board_field)),
        ("id_field", value(id_field)),
        ("size", value(size.map(|(rows, cols)| vec![rows, cols]))),
        ("states", value(states)),
    ];
    let when_set = [
        ("header", header.map(header_json)),
        ("puzzle", options.puzzle.map(|named| value(named.to_string()))),
        ("cells", cells.map(value)),
        ("states_field", states_field.map(value)),
        ("escape", escape.map(value)),
        ("records", records.map(value)),
        ("inside", inside.then(|| value(true))),
        ("empty", (!empty.is_empty()).then(|| value(empty))),
        ("wall", (!wall.is_empty()).then(|| value(wall))),
    ];
    let set = when_set.into_iter().filter_map(|(name, json)| Some((name, json?)));
    object(always.into_iter().chain(set))
}

fn header_json(header: Header) -> Json {
    match header {
        Header::None => value("none"),
        Header::Line(line) => object([("line", value(line))]),
    }
}

fn columns_json(columns: &InputColumns) -> Json {
    let kept_json = |kept: &Kept| {
        object([("name", value(&*kept.name)), ("as_text", value(kept.is_among_strings))])
    };
    object([
        ("first_is_csv", value(columns.first_format == Format::Csv)),
        ("has_text_ids", value(columns.has_text_ids)),
        ("kept", list(columns.kept.iter().map(kept_json))),
    ])
}

fn input_format_name(format: InputFormat) -> &'static str {
    match format {
        InputFormat::Csv => "csv",
        InputFormat::Tsv => "tsv",
        InputFormat::Jsonl => "jsonl",
        InputFormat::Json => "json",
        InputFormat::Text => "text",
        InputFormat::Blocks => "blocks",
    }
}

fn column_name(column: Column) -> &'static str {
    match column {
        Column::Board => "board",
        Column::Moves => "moves",
        Column::Difficulty => "difficulty",
        Column::Proof => "proof",
        Column::Size => "size",
        Column::Source => "source",
        Column::Fingerprint => "fingerprint",
        Column::Prompt => "prompt",
        Column::Hints => "hints",
        Column::WinRate => "win_rate",
    }
}

fn value(value: impl Into<Value>) -> Json {
    value.into().to_string()
}

fn list(items: impl IntoIterator<Item = Json>) -> Json {
    format!("[{}]", Vec::from_iter(items).join(","))
}

fn object(members: impl IntoIterator<Item = (impl Display, Json)>) -> Json {
    let members = members.into_iter().map(|(name, json)| format!("\"{name}\":{json}"));
    format!("{{{}}}", Vec::from_iter(members).join(","))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::list::Kind;

    #[test]
    fn the_defaults_are_spelled_as_in_release_1() {
        let expected = concat!(
            r#"[{"format":null,"delimiter":null,"encoding":null,"board_field":null,"#,
            r#""id_field":null,"size":null,"states":null},null,null,false,[],"#,
            r#"{"fields":[],"all":false},{"method":"auto","max_search":4294967296},false]"#,
        );
        assert_eq!(job_json(&Solve::default(), Search::default().max_search), expected);
    }

    #[test]
    fn every_option_is_spelled_as_in_release_2() {
        let mut job = Solve { fail_fast: true, ..Solve::default() };
        job.inputs.options = ReadOptions {
            format: Some(InputFormat::Blocks),
            delimiter: Some(b';'),
            encoding: Some("cp949".into()),
            board_field: Some("판".into()),
            id_field: Some("a\"b".into()),
            size: Some((4, 6)),
            states: Some(2),
            header: Some(Header::Line(3)),
            puzzle: Some(Kind::Onet.into()),
            cells: Some(".O".into()),
            states_field: Some("k".into()),
            escape: Some(b'\\'),
            records: Some("data".into()),
            inside: true,
            ..ReadOptions::default()
        };
        job.output.format = Some(Format::Tsv);
        job.output.raw_cells = true;
        job.with = vec![Column::Fingerprint, Column::Board];
        job.keep = Keep { fields: vec!["a".into()], all: true };
        job.search = Search { method: Method::Exhaustive, max_search: 7 };
        let expected = concat!(
            r#"[{"format":"blocks","delimiter":59,"encoding":"cp949","board_field":"판","#,
            r#""id_field":"a\"b","size":[4,6],"states":2,"header":{"line":3},"puzzle":"onet","#,
            r#""cells":".O","states_field":"k","escape":92,"records":"data","inside":true},"#,
            r#"null,"tsv",true,"#,
            r#"["board","fingerprint"],{"fields":["a"],"all":true},"#,
            r#"{"method":"exhaustive","max_search":7},true]"#,
        );
        assert_eq!(job_json(&job, 7), expected);
    }
}
