use fearless_simd::Level;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::value::RawValue;

use super::cutter::Cutter;
use super::span::{Framing, Lost, PADDING};
use crate::testing::{levels, seeded};

const CSV: Framing = Framing::Rows { delimiter: b',', is_one_column: false, escape: None };

type Cuts = Result<Vec<(u64, String)>, Lost>;

fn cut_in_pieces(text: &str, framing: Framing, piece: usize, level: Level) -> Cuts {
    let mut cutter = Cutter::new(framing, 1);
    cutter.level = level;
    let (mut buffer, mut records) = (Vec::new(), Vec::new());
    for piece in text.as_bytes().chunks(piece).chain([&[][..]]) {
        buffer.extend_from_slice(piece);
        // Padding must never be read as data, so it is made of what would matter most.
        let padded = [&buffer[..], &b"\n\"".repeat(PADDING / 2)].concat();
        let mut spans = Vec::new();
        cutter.cut(&padded, buffer.len(), piece.is_empty(), &mut spans)?;
        records.extend(
            spans.iter().map(|s| (s.line, String::from_utf8(buffer[s.range()].to_vec()).unwrap())),
        );
        buffer.drain(..cutter.release());
    }
    Ok(records)
}

/// Cuts at once, and checks that no piece size or instruction set cuts otherwise.
fn cut(text: &str, framing: Framing, piece: usize) -> Cuts {
    let whole = cut_in_pieces(text, framing, usize::MAX, Level::new());
    for level in levels() {
        assert_eq!(cut_in_pieces(text, framing, piece, level), whole, "{level:?}");
    }
    whole
}

fn csv_rows(text: &str) -> Vec<Vec<String>> {
    let reader =
        ::csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(text.as_bytes());
    reader.into_records().map(|row| row.unwrap().iter().map(String::from).collect()).collect()
}

fn soup(parts: &'static [&'static str]) -> impl Strategy<Value = String> {
    vec(select(parts), 0..90).prop_map(|parts| parts.concat())
}

fn json_value() -> impl Strategy<Value = serde_json::Value> {
    let leaf = prop_oneof![
        any::<i32>().prop_map(Into::into),
        "[a\\]\\[{}\",\\\\\n]{0,70}".prop_map(Into::into)
    ];
    leaf.prop_recursive(4, 40, 6, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..6).prop_map(serde_json::Value::Array),
            vec(("[a\\]]{1,3}", inner), 0..4).prop_map(serde_json::Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn rows_are_cut_where_the_csv_crate_cuts_them(
        text in soup(&["a", "bcdefgh", ",", ",", "\n", "\r\n", "\r", "x\"", ",\"q\n,\",", ",\"\"\"\",", " ", "\"\""]),
        stray in prop::option::weighted(0.3, any::<prop::sample::Index>()),
        piece in 1..40usize,
    ) {
        let mut text = text;
        if let Some(at) = stray {
            text.insert(at.index(text.len() + 1), '"');
        }
        let cuts = cut(&text, CSV, piece);
        // Only a quote that opens a cell and is not closed in due form may stop the cut.
        let has_odd_quotes = stray.is_some() || text.replace(",\"q\n,\",", ",").replace("x\"", "x").replace("\"\"", "").contains('"');
        prop_assert!(cuts.is_ok() || has_odd_quotes, "{cuts:?}");
        if let Ok(records) = cuts {
            let has_content = |row: &Vec<String>| row.concat().contains(|c| !"\", \r\n".contains(c));
            let rows: Vec<_> = records.iter().map(|(_, record)| csv_rows(record)).collect();
            prop_assert!(rows.iter().all(|rows| rows.len() == 1));
            let ours: Vec<_> = rows.into_iter().flatten().filter(has_content).collect();
            prop_assert_eq!(ours, csv_rows(&text).into_iter().filter(has_content).collect::<Vec<_>>());
        }
    }

    #[test]
    fn lines_keep_their_true_numbers(text in soup(&["a", "\"", " ", "\n", "\r\n", "\r"]), piece in 1..40usize) {
        let plain = text.replace("\r\n", "\n").replace('\r', "\n");
        let lines = (1..).zip(plain.split('\n').map(String::from)).filter(|(_, line)| !line.trim().is_empty());
        prop_assert_eq!(cut(&text, Framing::Lines, piece), Ok(lines.collect()));
    }

    #[test]
    fn elements_are_cut_where_serde_cuts_them(values in vec(json_value(), 0..5), pretty: bool, piece in 1..90usize) {
        let text = if pretty { serde_json::to_string_pretty(&values) } else { serde_json::to_string(&values) }.unwrap();
        let elements: Vec<&RawValue> = serde_json::from_str(&text).unwrap();
        let line_of = |raw: &str| 1 + text[..raw.as_ptr() as usize - text.as_ptr() as usize].matches('\n').count() as u64;
        let expected = elements.iter().map(|raw| (line_of(raw.get()), raw.get().to_owned())).collect();
        prop_assert_eq!(cut(&text, Framing::Elements, piece), Ok(expected));
        prop_assert!(cut(&text[..text.len() - 1], Framing::Elements, piece).is_err());
    }

    #[test]
    fn broken_json_is_cut_the_same_in_any_pieces(
        text in soup(&["[", "]", "{", "}", "\"", "\\", ",", " ", "\n", "12345678"]), piece in 1..40usize,
    ) {
        for framing in [Framing::Elements, Framing::Values] {
            let cuts = cut(&format!("[{text}]"), framing, piece);
            let sound = text.replace(['[', ']', '{', '}', '"'], "");
            prop_assert!(cut(&format!("[{sound}]"), framing, piece).is_ok(), "{sound}");
            let records = cuts.unwrap_or_default();
            prop_assert!(records.iter().all(|(_, record)| !record.is_empty()));
        }
    }
}

#[test]
fn long_records_are_cut_like_short_ones() {
    let long = "x".repeat(5000);
    let text = format!("{long}\r\n{long},\"{long}\r{long}\"\r{long}");
    let expected = vec![(1, long.clone()), (2, format!("{long},\"{long}\r{long}\"")), (4, long)];
    for piece in [1, 1111, 5001, 5017] {
        assert_eq!(cut(&text, CSV, piece).unwrap(), expected);
    }
}

#[test]
fn a_quote_that_swallows_rows_stops_the_cut() {
    let lost = cut("id,board\n1,\"AB/AB\n2,\"AB/BA\"\n", CSV, 3).unwrap_err();
    assert_eq!(lost.line, Some(2));
}
