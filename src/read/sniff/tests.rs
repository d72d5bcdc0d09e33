//! Heads, and what each is taken for.

use super::head::{Head, Layer, Refusal, Sniffed};
use super::sniff;
use crate::io::stream::Filled;
use crate::read::dialect::{CsvLayout, Syntax};
use crate::read::options::{Header, InputFormat, ReadOptions};
use crate::read::request::ReadRequest;

/// The layout of a whole text.
pub fn sniff_text(text: &str, request: &ReadRequest) -> Result<Sniffed, Refusal> {
    let head =
        Head { layer: Layer::Text, bytes: text.into(), end: Filled::Ended, ..Head::default() };
    sniff(&head, request)
}

fn describe(sniffed: Result<Sniffed, Refusal>) -> String {
    let Ok(Sniffed::Records(dialect)) = sniffed else { return format!("{sniffed:?}") };
    let syntax = match dialect.syntax {
        Syntax::Csv(CsvLayout { quotes, .. }) => {
            format!("{:?} {:?}", quotes.delimiter as char, quotes.escape)
        }
        _ => format!("{:?}", dialect.framing),
    };
    let board = dialect.board_names.iter().find(|name| dialect.field(name).is_some());
    format!(
        "{syntax} after line {} in {}",
        dialect.last_heading_line,
        board.map_or("", |name| name)
    )
}

#[test]
fn heads_have_their_layouts() {
    use Filled::{Ended, Enough, Paused};
    use Layer::{Decompressed, Source, Text};
    let cases: [(Layer, &[u8], Filled, &str); _] = [
        (Source, b"\x1F\x8B\x08\0", Ended, "Compressed(Gzip)"),
        (Source, b"\x28\xB5\x2F\xFD", Ended, "Compressed(Zstd)"),
        (Decompressed, b"PAR1\x15", Ended, "Ok(Parquet)"),
        (Source, b"PAR1,board\n", Ended, "Encoded"),
        (Source, b"PARENT,board\n", Ended, "Encoded"),
        (Source, b"PARE\x9A\0\0\0", Ended, "encrypted Parquet"),
        (Source, b"\xFF\xFF\xFF\xFFx\0", Ended, "an Arrow stream"),
        (Source, b"BZh11AY&SY", Ended, "bzip2"),
        (Source, b"BZh9\x17rE8P\x90\0", Ended, "bzip2"),
        (Source, b"PK\x03\x04", Ended, "an xlsx workbook"),
        (Source, b"\xFF\xFE\0\0", Ended, "UTF-32"),
        (Source, b"\xEF\xBB\xBFAA", Ended, "mark_length: 3"),
        (Source, b"A\0A\0/\0\n\0", Ended, "--encoding utf-16le"),
        (Source, b"AA/BB", Paused, "NeedsMore(512)"),
        (Source, b"AA/BB\n", Paused, "encoding: None"),
        (Text, b"id,board\n1,AA/BB\n", Ended, "',' None after line 1 in board"),
        (Text, b"id,board\n1,AA/BB\n", Paused, "',' None after line 1 in board"),
        (Text, b"id,board\n1,AA/BB\n", Enough, "NeedsMore(4096)"),
        (Text, b"id,board\n", Paused, "NeedsMore(262144)"),
        (Text, b"Week one\nid;grid\n1;AA/BB\n", Ended, "';' None after line 2 in grid"),
        (Text, b"1\tAA/BB\n2\tAB/AB\n", Ended, "'\\t' None after line 0 in column2"),
        (Text, b"id,board\n\"a\\\"b\",AA/\n", Ended, "',' Some(92) after line 1"),
        (Text, b"a,b\nAA/BB,AB/AB\n", Ended, "--board-field"),
        (Text, b"AA/BB\nid,board\n1,AB/AB\n", Ended, "--header"),
        (Text, b"0330\n3223\n0320\n0333\n", Ended, "--input-format blocks"),
        (Text, b"x,y\n1,\"AA/BB\n", Ended, "line: Some(2)"),
        (Text, b"{\"puzzle\":\"AA/BB\"}\n{}\n", Ended, "Lines after line 0 in puzzle"),
        (Text, b"[{\"board\":\"AA\"}]", Ended, "Elements after line 0 in board"),
        (Text, b"{\n\"board\":\"AA\"\n}", Ended, "Values after line 0 in board"),
        (Text, b"[\"AABB\",\"ABAB\"]", Ended, "--input-format json"),
        (Text, b"{\"id\":[1],\"board\":[\"AA\"]}", Ended, "Wrapped(Columns)"),
        (Text, b"{\"id\":[1],\"board\":[\"AA\"]}", Paused, "NeedsMore"),
        (
            Text,
            b"{\"states\":2,\"a\":[\"011/110\"]}",
            Ended,
            "\"a\", DocumentDefaults { states: Some(2)",
        ),
        (Text, b"{\"a\":[\"011/110\"],\"b\":[\"111/110\"]}", Ended, "--records"),
    ];
    for (layer, bytes, end, expected) in cases {
        let head = Head { layer, bytes: bytes.into(), end, ..Head::default() };
        let found = describe(sniff(&head, &ReadRequest::default()));
        assert!(found.contains(expected), "{}: {found}", bytes.escape_ascii());
    }
}

#[test]
fn the_flag_that_a_refusal_names_settles_it() {
    type GiveFlag = fn(&mut ReadOptions);
    let cases: [(&str, GiveFlag, &str); _] = [
        ("a,b\nAA/BB,AB/AB\n", |options| options.board_field = Some("b".into()), "line 1 in b"),
        ("AA/BB\nid,board\n1,AB/AB\n", |options| options.header = Some(Header::Line(2)), "line 2"),
        ("0330\n3223\n", |options| options.format = Some(InputFormat::Blocks), "Grids"),
        ("[\"AABB\",\"ABAB\"]", |options| options.format = Some(InputFormat::Json), "Elements"),
        (
            "{\"a\":[\"011/110\"],\"b\":[\"111/110\"]}",
            |options| options.records = Some("b".into()),
            "\"b\"",
        ),
    ];
    for (text, give_flag, expected) in cases {
        let mut request = ReadRequest::default();
        give_flag(&mut request.options);
        let found = describe(sniff_text(text, &request));
        assert!(found.contains(expected) && !found.contains("Err"), "{text}: {found}");
    }
}
