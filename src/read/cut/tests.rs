use fearless_simd::Level;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::value::RawValue;

use super::chunk::{Framing, Lost, PADDING};
use super::cutter::Cutter;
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

/// The chunks of a whole input, whichever threads cut them.
mod whole_inputs {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;
    use std::io::Read;

    use crate::base::searches::Stop;
    use crate::io::digest::Meter;
    use crate::io::shared_file::SharedFile;
    use crate::io::source::Source;
    use crate::read::cut::chunk::Position;
    use crate::read::cut::*;
    use crate::read::formats::encoding::Charset;
    use crate::testing::seeded;

    const CSV: Framing = Framing::Rows { delimiter: b',', is_one_column: false, escape: None };
    const ROWS: [&str; 9] = [
        "1,AA/BB\n",
        "2,\"AA\nBB\nCC\"\r\n",
        "\"3\",\"[\"\"AA\"\",\n\"\"BB\"\"]\"\n",
        "5\" tile,AA\r",
        "\n",
        ",,\r\n",
        "\"\n\",\",\"\n",
        "\"\",x\n",
        "a rather long id that spans more than the smallest blocks,AA\n",
    ];

    /// What comes of `text`, with a digest that fits it, and how many records the workers cut.
    fn cut(
        text: &[u8],
        framing: Framing,
        chunk_bytes: usize,
        threads: Option<usize>,
    ) -> (Vec<String>, usize) {
        let stored = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&stored, text).unwrap();
        let file = SharedFile::open(&Source::File(stored.path().into())).unwrap().unwrap();
        let meter = Meter::new(true);
        let charset = Charset {
            encoding: Arc::default(),
            notes: std::sync::mpsc::channel().0,
            flags: Default::default(),
        };
        let input = Input {
            stream: charset.decoded(meter.over(Stream::new(file.at(0)), 0)),
            start: Position { offset: 0, line: 1 },
            file: threads.map(|_| file),
            meter: meter.clone(),
            charset,
        };
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(1)).build().unwrap();

        let mut records = Vec::new();
        let mut by_workers = 0;
        for chunk in TextChunks::new(input, framing, Arc::new(pool), (chunk_bytes, false)) {
            let Ok(chunk) = chunk.map_err(|error| records.push(format!("{error:?}"))) else {
                break;
            };
            for span in &chunk.spans {
                let bytes = chunk.buffer[span.range()].escape_ascii();
                records.push(format!("{}: {bytes}", chunk.lines_before + span.line));
                by_workers += usize::from(chunk.lines_before > 0);
            }
        }
        assert!(meter.fits(text, &Stop::default()).unwrap());
        let middle = meter.bytes() as usize / 2;
        let changed = text[..middle].chain(&b"~"[..]).chain(&text[middle + 1..]);
        assert!(!meter.fits(changed, &Stop::default()).unwrap());
        (records, by_workers)
    }

    #[test]
    fn the_workers_cut_most_of_a_file_even_with_line_breaks_in_its_cells() {
        let tall = format!("7,\"{}\"\n", "0123456789\n".repeat(600));
        for (row, count, chunk_bytes) in
            [(ROWS[1], 3000, 256), (ROWS[2], 3000, 256), (&tall, 300, 16 << 10)]
        {
            let (records, by_workers) =
                cut(row.repeat(count).as_bytes(), CSV, chunk_bytes, Some(2));
            assert_eq!(records.len(), count);
            assert!(10 * by_workers > 8 * count, "{by_workers} of {count}");
        }
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn blocks_hold_the_records_that_one_reader_finds(
            rows in vec(select(&ROWS[..]), 20..200), framing in select(vec![CSV, CSV, Framing::Lines]),
            oddity in select(vec![&b""[..], b"", b"\"", b",\"", "é".as_bytes(), b"\xE9t\xE9", b"\xFF"]),
            place: prop::sample::Index, chunk_bytes in 24..200usize, threads in 1..4usize,
        ) {
            let mut text = rows.concat().into_bytes();
            let place = place.index(text.len());
            text.splice(place..place, oddity.iter().copied());
            let (expected, _) = cut(&text, framing, chunk_bytes, None);
            prop_assert_eq!(cut(&text, framing, chunk_bytes, Some(threads)).0, expected);
        }
    }
}
