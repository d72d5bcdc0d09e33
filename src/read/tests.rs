//! Holds the fast path to the general parsers, on generated records and on mutations of them.

use std::sync::Arc;

use fearless_simd::dispatch;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::Location;
use super::cut::chunk::{Framing, PADDING, Span};
use super::cut::cutter::Cutter;
use super::fast::LESSON_COST;
use super::fields::Fields;
use super::formats::json;
use super::options::ReadOptions;
use super::reader::Reader;
use super::record::Record;
use super::request::ReadRequest;
use super::schema::Schema;
use super::sniff::head::{Refusal, Sniffed};
use super::sniff::tests::sniff_text;

const AT: Location<'_> = Location { name: "", line: 1, number: 1 };
use crate::notation::value::Value;
use crate::puzzles::board::Board;
use crate::testing::{levels, seeded};

/// Opening, row opening, cell gap, row closing, row gap and closing of each spelling.
const SPELLINGS: [[&str; 6]; 10] = [
    ["", "", "", "", "/", "/"],
    ["", "", "", "", "\n", "\n/"],
    ["", "", "", "", "\\/", "\\/"],
    ["[", "\"", "", "\"", ", ", "]"],
    ["[", "'", "", "'", " ", "]"],
    ["[", "[\"", "\",\"", "\"]", ",", "]"],
    ["[", "[", ", ", "]", ", ", "]"],
    ["[", "[", " ", "]", "\n ", "]"],
    ["[", "array([", ", ", "], dtype=object)", " ", "]"],
    ["(", "(", ",", ",)", ",", ",)"],
];
const RISKY_SPELLINGS: [[&str; 6]; 4] = [
    ["[", "", "", "", ", ", "]"],
    ["", "", "", "", "", ""],
    ["[", "", ", ", "", ", ", "]"],
    ["[", "[", ". ", ".]", " ", "]"],
];
const JSON_VALUES: [&str; 14] = [
    "7",
    "0",
    "-1.5e+3",
    "123456789012345678901234567890123456",
    "\"007\"",
    "\"é\\u00e9\\n\\\"\"",
    "null",
    "true",
    "NaN",
    "-Infinity",
    "[]",
    "[1, {\"a\": [null]}]",
    "{\"x\": 4}",
    "\"\"",
];
const CSV_CELLS: [&str; 9] =
    ["7", "", "007", "é", "5\" tile", "\"a,b\"", "\"a\"\"b\"", "\"a\nb\"", "\"\""];
const MUTATIONS: [&str; 30] = [
    "", "\"", ",", "\\", "0", "3", "9", "A", "a", ".", "*", "/", " ", "[", "]", "{", "}", ":", ";",
    "e", "E", "-", "\t", "é", "NULL", "...", "\"\"", "'", "@", "\u{feff}",
];

fn rows() -> impl Strategy<Value = Vec<String>> {
    (1..10usize, 1..10usize, any::<bool>()).prop_flat_map(|(rows, cols, is_clock)| {
        let mut tiles: Vec<u8> = b"NNUULLAA**".iter().copied().take(rows * cols / 2 * 2).collect();
        tiles.resize(rows * cols, b'.');
        let cells = if is_clock {
            vec(b'0'..b'4', rows * cols).boxed()
        } else {
            Just(tiles).prop_shuffle().boxed()
        };
        cells.prop_map(move |cells| {
            cells.chunks(cols).map(|row| String::from_utf8(row.to_vec()).unwrap()).collect()
        })
    })
}

fn spell(rows: &[String], [open, row_open, gap, row_close, row_gap, close]: [&str; 6]) -> String {
    let row = |row: &String| {
        format!(
            "{row_open}{}{row_close}",
            row.chars().map(String::from).collect::<Vec<_>>().join(gap)
        )
    };
    format!(
        "{open}{}{}",
        rows.iter().map(row).collect::<Vec<_>>().join(row_gap),
        close.replace("\n/", "/")
    )
}

/// A header or first record, and a record that holds `board`.
fn file(
    board: &str,
    is_json: bool,
    others: [Index; 3],
    order: usize,
    spaced: bool,
) -> (String, String) {
    let mut names = ["id", "board", "note", "meta"];
    let pool: &[&str] = if is_json { &JSON_VALUES } else { &CSV_CELLS };
    let board = match is_json {
        true if json::check(board.as_bytes()).is_ok() && spaced => board.replace('\n', " "),
        true => serde_json::to_string(board).unwrap(),
        false if spaced || board.contains([',', '"', '\n']) => {
            format!("\"{}\"", board.replace('"', "\"\""))
        }
        false => board.into(),
    };
    let mut values = [*others[0].get(pool), &board, *others[1].get(pool), *others[2].get(pool)];
    names.rotate_left(order);
    values.rotate_left(order);
    if !is_json {
        return (names.join(if spaced { ", " } else { "," }), values.join(","));
    }
    let (colon, comma) = if spaced { (": ", ", ") } else { (":", ",") };
    let members: Vec<_> =
        names.iter().zip(values).map(|(name, value)| format!("\"{name}\"{colon}{value}")).collect();
    ("{\"board\":\"AA/\"}".into(), format!("{{{}}}", members.join(comma)))
}

fn describe_fields(fields: Fields<'_>) -> String {
    let value = |value: Value<'_>| {
        (value.text().into_owned(), value.is_string(), value.is_null(), value.is_number())
    };
    format!("{:?} {:?}", value(fields.id()), [0, 1, 2].map(|extra| value(fields.extra(extra))))
}

fn describe(record: &Record<'_>) -> String {
    let board = record.board.map(|board| (board.to_string(), board.kind(), board.states()));
    format!("{board:?} {}", describe_fields(record.fields))
}

fn schema_of(first_line: &str, options: ReadOptions) -> (Framing, Arc<Schema>) {
    let mut request = ReadRequest::new(&options);
    let Ok(Sniffed::Records(dialect)) = sniff_text(first_line, &request) else {
        panic!("{first_line} was not understood");
    };
    request.read = ["note", "meta.x", "board"].map(String::from).into();
    (dialect.framing, Arc::new(Schema::new(dialect.clone(), options.clone(), &request).unwrap()))
}

/// Reads `text` in series wherever the fast path expects one, and returns, for each record in a
/// series, whether it has its model's shape. Each must be what the general parsers make of it, unless
/// its cells are not valid.
fn compare_series(first_line: &str, text: &str) -> Vec<bool> {
    let (framing, schema) = schema_of(first_line, ReadOptions::default());
    let (buffer, mut spans) = (format!("{text}{}", " ".repeat(PADDING)).into_bytes(), Vec::new());
    let _ = Cutter::new(framing, 1).cut(&buffer, text.len(), true, &mut spans);
    let (mut general, mut in_series) = (Reader::new(schema.clone()), Vec::new());
    for level in levels() {
        let mut reader = Reader::new(schema.clone());
        reader.level = level;
        for (index, &span) in spans.iter().enumerate() {
            if dispatch!(level, simd => reader.read_fast(simd, &buffer, span).is_none()) {
                reader.read_generally(&buffer, span, AT);
                continue;
            }
            if reader.series_model().is_none() {
                continue;
            }
            let series = reader.read_series(&buffer, &spans[index + 1..]);
            let model_size = (series.model.rows(), series.model.cols());
            for (board, (fields, &span)) in series.fields().zip(&spans[index + 1..]).enumerate() {
                let (rows, cols) = series.stack.sizes[board];
                let cells = series.stack.cells(board);
                let expected = general.read_generally(&buffer, span, AT);
                in_series.push((rows, cols) == model_size);
                let Ok(board) = expected.board else {
                    assert!(
                        cells.iter().any(|cell| cell.wrapping_sub(b'0') >= series.model.states()),
                        "{text}"
                    );
                    continue;
                };
                assert_eq!(
                    (cells, cols, series.model.states()),
                    (board.grid().cells(), board.cols(), board.states())
                );
                assert_eq!(describe_fields(fields), describe_fields(expected.fields));
            }
        }
    }
    in_series
}

/// Reads `records` in turn with and without the fast path, and returns which of them the fast path took.
fn compare(first_line: &str, records: &[String]) -> Vec<bool> {
    compare_with(ReadOptions::default(), first_line, records)
}

fn compare_with(options: ReadOptions, first_line: &str, records: &[String]) -> Vec<bool> {
    let (framing, schema) = schema_of(first_line, options);
    let mut general = Reader::new(schema.clone());
    let mut readers: Vec<_> =
        levels().into_iter().map(|level| (level, Reader::new(schema.clone()))).collect();
    let mut taken = Vec::new();
    for text in records {
        // What follows a record must not matter, so it is more of the same.
        let buffer = format!(
            "{text}\n{}",
            text.repeat(PADDING / text.len().max(1) + 1) + &" ".repeat(PADDING)
        );
        let (buffer, mut spans) = (buffer.as_bytes(), Vec::<Span>::new());
        let _ = Cutter::new(framing, 1).cut(buffer, text.len(), true, &mut spans);
        for span in spans {
            let mut was_taken = true;
            for (level, reader) in &mut readers {
                let expected = describe(&general.read_generally(buffer, span, AT));
                let fast = dispatch!(*level, simd => reader.read_fast(simd, buffer, span));
                let fast = fast.map(|spelled| describe(&reader.fast_record(buffer, spelled, AT)));
                was_taken &= fast.is_some();
                let read =
                    fast.unwrap_or_else(|| describe(&reader.read_generally(buffer, span, AT)));
                assert_eq!(read, expected, "{text} at {level:?}");
            }
            taken.push(was_taken);
        }
    }
    taken
}

fn mutate(text: &str, (at, removed, inserted): (Index, usize, &str)) -> String {
    let mut characters: Vec<char> = text.chars().collect();
    let at = at.index(characters.len() + 1);
    characters.splice(at..(at + removed).min(characters.len()), inserted.chars());
    characters.into_iter().collect()
}

fn mutation() -> impl Strategy<Value = (Index, usize, &'static str)> {
    (any::<Index>(), select(vec![0, 1, 1, 1, 3, 4]), select(&MUTATIONS[..]))
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn every_spelling_is_read_and_the_lane_learns_it(
        rows in rows(), spelling in select(&SPELLINGS[..]), is_json: bool, others: [Index; 3], order in 0..4usize, spaced: bool,
    ) {
        let board = spell(&rows, spelling);
        let expected = rows.join("/") + if rows.len() == 1 { "/" } else { "" };
        prop_assert_eq!(board.parse::<Board>().unwrap().to_string(), expected);
        let (first_line, record) = file(&board, is_json, others, order, spaced);
        prop_assert_eq!(compare(&first_line, &[record.clone(), record]), [false, true]);
    }

    #[test]
    fn the_fast_path_never_reads_a_mutated_record_otherwise(
        rows in rows(), spelling in select([&SPELLINGS[..], &RISKY_SPELLINGS[..]].concat()),
        is_json: bool, others: [[Index; 3]; 4], order in 0..4usize, spaced: bool, mutations in vec(mutation(), 40),
    ) {
        let board = spell(&rows, spelling);
        let files = others.map(|others| file(&board, is_json, others, order, spaced));
        let mut records: Vec<String> = files.iter().map(|(_, record)| record.clone()).collect();
        for (turn, mutation) in mutations.into_iter().enumerate() {
            records.push(mutate(&records[turn % 7 % records.len()], mutation));
        }
        // A record that has been seen is taken, so the fast path was at work among the others.
        records.extend(vec![files[0].1.clone(); 2 * LESSON_COST as usize]);
        let taken = compare(&files[0].0, &records);
        prop_assert!(taken.contains(&true) || RISKY_SPELLINGS.contains(&spelling));
    }

    #[test]
    fn symbols_are_read_as_digits_are_and_the_fast_path_learns_them(
        rows in (2..10usize, 2..10usize).prop_flat_map(|(rows, cols)| vec(vec(0..2usize, cols), rows)),
        symbols in select(vec![".O", "10", "#*", "-+", "QX", ".1", "○●"]), spelling in select(&SPELLINGS[..]),
        is_json: bool, others: [Index; 3], spaced: bool, mutations in vec(mutation(), 20),
    ) {
        let written = |symbols: &str| -> Vec<String> {
            rows.iter().map(|row| row.iter().map(|&hand| symbols.chars().nth(hand).unwrap()).collect()).collect()
        };
        let options = ReadOptions { cells: Some(symbols.into()), ..ReadOptions::default() };
        let board = spell(&written(symbols), spelling);
        prop_assert_eq!(Board::parse_with(&board, &options).unwrap(), Board::parse(&written("01").join("/"), 2).unwrap());
        let (first_line, record) = file(&board, is_json, others, 0, spaced);
        let mut records = vec![record.clone(); 2];
        records.extend(mutations.into_iter().map(|mutation| mutate(&record, mutation)));
        prop_assert_eq!(&compare_with(options, &first_line, &records)[..2], [false, symbols.is_ascii()]);
    }

    #[test]
    fn the_fast_path_learns_clocks_with_holes_wherever_those_lie(
        rows in (1..8usize, 1..8usize).prop_flat_map(|(rows, cols)| vec(vec(select(vec!['0', '1', '3', '*']), cols), rows)),
        spelling in select([&SPELLINGS[..], &RISKY_SPELLINGS[..]].concat()),
        is_json: bool, others: [Index; 3], spaced: bool, mutations in vec(mutation(), 40),
    ) {
        let rows = Vec::from_iter(rows.iter().map(String::from_iter));
        let turned = Vec::from_iter(rows.iter().map(|row| String::from_iter(row.chars().rev())));
        let [(first_line, record), (_, other)] = [rows, turned].map(|rows| file(&spell(&rows, spelling), is_json, others, 0, spaced));
        let mut records = vec![record.clone(), other];
        records.extend(mutations.into_iter().map(|mutation| mutate(&record, mutation)));
        let options = ReadOptions { puzzle: Some("clock+holes".parse().unwrap()), ..ReadOptions::default() };
        let taken = compare_with(options, &first_line, &records);
        prop_assert!(taken[1] || spelling != SPELLINGS[0]);
    }

    #[test]
    fn the_fast_path_never_reads_an_escape_otherwise(
        rows in rows(), spelling in select(&SPELLINGS[..]), others: [Index; 3], order in 0..4usize,
        escapes in vec((any::<Index>(), Just(0), select(vec!["\\", "\\\"", "\\\\"])), 30),
    ) {
        let (header, record) = file(&spell(&rows, spelling), false, others, order, true);
        let mut records = vec![record.clone(); 2];
        records.extend(escapes.into_iter().map(|escape| mutate(&record, escape)));
        let options = ReadOptions { escape: Some(b'\\'), ..ReadOptions::default() };
        prop_assert!(compare_with(options, &header, &records).contains(&true) || record.contains('\\'));
    }

    #[test]
    fn a_series_holds_only_records_that_read_the_same_alone(
        digits in "[01]{12}", spelling in select([&SPELLINGS[..], &RISKY_SPELLINGS[..]].concat()),
        is_json: bool, mutations in vec(mutation(), 12),
    ) {
        let board = spell(&[digits[..6].into(), digits[6..].into()], spelling);
        let (first_line, record) = if is_json { ("{\"board\":\"AA/\"}", format!(r#"{{"id":7,"m":2,"n":6,"states":3,"board":{board:?},"note":"é"}}"#)) } else { ("m,n,states,board,id", format!("2,6,3,\"{}\",x", board.replace('"', "\"\""))) };
        let mut records = vec![record.clone(); 10];
        for mutation in mutations {
            records.push(mutate(&record, mutation));
            records.extend(vec![record.clone(); 8]);
        }
        let in_series = compare_series(first_line, &records.join("\n"));
        prop_assert!(!in_series.is_empty() || RISKY_SPELLINGS.contains(&spelling));
    }

    #[test]
    fn a_series_mixes_shapes_only_where_the_spelling_alone_gives_them(
        digits in "[0-3]{16}", spelling in select([&SPELLINGS[..], &RISKY_SPELLINGS[..]].concat()),
        has_sizes: bool, turns in vec(0..4usize, 30),
    ) {
        let shapes = [(4, 4), (2, 8), (2, 2), (3, 3)];
        let record = |(rows, cols): (usize, usize), (m, n)| {
            let rows: Vec<_> = (0..rows).map(|row| digits[row * cols..][..cols].to_owned()).collect();
            format!("{m},{n},\"{}\"", spell(&rows, spelling).replace('"', "\"\""))
        };
        // The fast path learns each shape from a true record, and then all claim to be 4×4.
        let mut text = shapes.map(|shape| record(shape, shape)).to_vec();
        let turns = (0..4).cycle().take(16).chain([0; 12]).chain(turns);
        text.extend(turns.map(|turn| record(shapes[turn], (4, 4))));
        let in_series = compare_series(if has_sizes { "m,n,board" } else { "x,y,board" }, &text.join("\n"));
        if SPELLINGS.contains(&spelling) {
            prop_assert_eq!(in_series.contains(&false), !has_sizes);
        }
    }

    #[test]
    fn whatever_parses_as_a_board_survives_our_own_spelling(
        rows in rows(), spelling in select([&SPELLINGS[..], &RISKY_SPELLINGS[..]].concat()), mutations in vec(mutation(), 0..4),
    ) {
        let text = mutations.into_iter().fold(spell(&rows, spelling), |text, mutation| mutate(&text, mutation));
        match text.parse::<Board>() {
            Ok(board) => prop_assert_eq!(board.to_string().parse::<Board>().unwrap(), board),
            Err(error) => prop_assert!(!error.to_string().is_empty()),
        }
    }

    #[test]
    fn detection_takes_any_text(parts in vec(select([&MUTATIONS[..], &["\n", "\n", "board", "AB/AB", "sep=", "0330"]].concat()), 0..30)) {
        let sniffed = sniff_text(&parts.concat(), &ReadRequest::default());
        prop_assert!(!matches!(sniffed, Err(Refusal::NeedsMore(_))));
    }
}
