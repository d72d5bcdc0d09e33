//! Files as people and their tools save them.

use std::io::Write;

use puzzlekey::Board;
use serde_json::Value;

use crate::common::{ROOT, Sandbox, filled, pipe};

#[test]
fn files_from_real_tools_give_the_right_answers_in_any_chunks() {
    let folder = format!("{ROOT}/tests/fixtures/inputs");
    let cases: Value =
        serde_json::from_slice(&std::fs::read(format!("{folder}/expected.json")).unwrap()).unwrap();
    for (name, case) in cases.as_object().unwrap() {
        for chunk in [3, 1 << 18] {
            let sandbox = Sandbox::new().with_env("PUZZLEKEY_CHUNK_BYTES", chunk);
            sandbox.write(name, std::fs::read(format!("{folder}/{name}")).unwrap());
            let run = sandbox.run(&format!("solve {name} --format jsonl"));
            let Some(expected) = case["answers"].as_array() else {
                run.exits(2).says(name);
                continue;
            };
            let answer = |row: Value| {
                if row["status"] == "invalid" { Value::Null } else { row["answer"].clone() }
            };
            assert_eq!(&run.rows().into_iter().map(answer).collect::<Vec<_>>(), expected, "{name}");
            run.exits(expected.contains(&Value::Null).into());
        }
    }
}

#[test]
fn spellings_of_one_board() {
    let clock = [
        "0123",
        "01/23/",
        " 01 / 23 ",
        "01\r\n23\r\n",
        "01\\/23",
        "0 1\n2 3",
        "0,1/2,3",
        "'01/23",
        "=\"0123\"",
        "[0, 1, 2, 3]",
        "[[0.0, 1.0], [2.0, 3.0]]",
        "((0, 1), (2, 3))",
        "{{0,1},{2,3}}",
        "[01, 23]",
        "[b'01', b'23']",
        "[[\"0\",\"1\"],[\"2\",\"3\"]]",
        "array([[0, 1],\n       [2, 3]], shape=(2, 2), dtype=int8)",
        "tensor([[0., 1.], [2., 3.]])",
        "[list([0, 1]) list([2, 3])]",
        "[[0.000e+00 1.000e+00]\n [2.000e+00 3.000e+00]]",
    ];
    let shisen = [
        "a./*a",
        "[A., *A]",
        "[[A, .], [*, A]]",
        "['A.' '*A']",
        "array(['A.', '*A'], dtype='<U2')",
        "[np.str_('A.'), np.str_('*A')]",
        "[\"\\u0041.\", \"*A\"]",
    ];
    for (spellings, expected) in [(&clock[..], "01/23"), (&shisen, "A./*A")] {
        for text in spellings {
            assert_eq!(
                text.parse::<Board>().map(|board| board.to_string()).as_deref(),
                Ok(expected),
                "{text}"
            );
        }
    }
}

#[test]
fn damage_is_named() {
    let too_large = filled('0', 65, 2);
    let cases = [
        ("330322303200333", "leading zeros"),
        ("0", "leading zeros"),
        ("3.3E+14", "floating-point"),
        ("3,3E+14", "floating-point"),
        ("[1 3 ... 3 0]", "numpy"),
        ("[[1 3]\n ...\n [3 0]]", "numpy"),
        ("['A.A' ... 'B.B']", "numpy"),
        ("01/2", "row 1 has 1 cell"),
        ("01//23", "row 1 is empty"),
        ("04/00", "(0, 1) is 4"),
        ("[[0, 1.5], [2, 3]]", "'1.5'"),
        ("[[0, -1], [2, 3]]", "'-1'"),
        ("[[0, 10], [2, 3]]", "'10'"),
        ("[[0,,1], [2,3]]", "missing"),
        ("[[0, nan], [2, 3]]", "nan"),
        ("[true, true]", "not a square"),
        ("[NULL, NU..]", "NULL"),
        ("A1/A1", "mixes"),
        ("[[0,1],[2,3]", "never closes"),
        ("[[0,1],[2,3]] 4", "follows"),
        ("[[[0]]]", "nested"),
        ("AA/가.", "'가'"),
        ("[]", "empty"),
        (&too_large, "64x64"),
    ];
    for (text, cause) in cases {
        let error = text.parse::<Board>().expect_err(text).to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[track_caller]
fn assert_answers(flags: &str, input: impl Into<Vec<u8>>, expected: &[&str]) {
    assert_eq!(pipe(&format!("solve --format jsonl {flags}"), input).column("answer"), expected);
}

#[test]
fn sizes_and_states_come_from_the_record_before_the_flags() {
    assert_answers(
        "--size 3x2",
        "board,rows,cols\nABCABC,2,3\nAABBCC,,\nABAB,3,3\nAB/AB,2.0,2\nAB/AB,x,2\n",
        &["ABC", "ABC", "", "AB", ""],
    );
    assert_answers(
        "",
        "{\"board\":\"AB/AB\",\"n\":17}\n{\"board\":[330,320]}\n{\"board\":\"AA\",\"board\":\"BB\"}",
        &["AB", "", ""],
    );
    assert_answers("--states 3", "board,states\n1/,\n1/,10\n1/,1\nAA,0\n", &["2", "9", "", "A"]);
}

#[test]
fn tables_of_every_layout() {
    let tables = [
        "id|board\n1|AB/AB\n2|AA/\n",
        "Board\nid;Board;note, more\n1;AB/AB;a,b\n2;AA/;\n",
        "Report, week 3\nmade 01/02/23\n\nGRID\tid\nAB/AB\t1\nAA/\t2",
        "when,puzzle\n01/02/23,AB/AB\n01/02/23,AA/\n",
        ",0\n0,AB/AB\n1,AA/\n",
        "[['A','B'],['A','B']]\n[['A','A']]\n",
        "id,board\n1,AB/AB,\n2,AA/,,\n\x1a",
        "[\"AB/AB\", \"AA/\"]",
        "{\n \"board\": \"AB/AB\"\n}\n{\n \"board\": \"AA/\"\n}\n",
        "{\"Task\":{\"cells\":[\"AB\",\"AB\"]}}\n{\"Task\":{\"cells\":\"AA/\"}}\n",
    ];
    for table in tables {
        assert_answers("", table, &["AB", "A"]);
    }
}

#[test]
fn spaces_around_ids_are_dropped_only_where_the_header_has_them() {
    let ids = |header| {
        pipe("solve --format jsonl", format!("{header}\n{}", "AA, x \n".repeat(20))).column("id")
    };
    assert_eq!([ids("board, id"), ids("board,id")], [["x"; 20], [" x "; 20]]);
}

#[test]
fn a_damaged_first_record_is_not_taken_for_a_header() {
    for table in [
        "1,oops\n2,AB/AB\n",
        "p1,\np2,AB/AB\n",
        "AB/B\nAB/AB\n",
        "nonsense\n{\"board\":\"AB/AB\"}\n",
        "{\"id\":1}\n{\"board\":\"AB/AB\"}\n",
    ] {
        assert_answers("", table, &["", "AB"]);
    }
}

#[test]
fn fields_can_be_named() {
    let input = r#"{"a":"AA/","meta":{"Board":"BB/","key":"k"}}"#;
    pipe("solve", input).exits(2).says("a, meta.Board").says("--board-field");
    let named = pipe("solve --board-field meta.board --id-field META.key", input).exits(0);
    assert_eq!([named.column("id"), named.column("answer")], [["k"], ["B"]]);
    assert_eq!(
        pipe("solve --id-field column1 --format jsonl", "x,AA/\ny,BB/\n").column("id"),
        ["x", "y"]
    );
}

#[test]
fn what_cannot_be_read_is_refused_once_with_the_way_out() {
    let cases: [(&str, &[u8], &str); 10] = [
        ("", b"id,name\n1001,x\n1002,y\n", "the fields are: id, name"),
        ("", b"{\"id\":1,\"name\":\"x\"}\n{\"id\":2}\n", "the fields are: id, name"),
        ("--board-field nope", b"id,board\n1,AA\n", "no field is named nope"),
        ("--id-field nope", b"id,board\n1,AA\n", "no field is named nope"),
        ("", b"board,Board\nAA,BB\n", "several columns"),
        ("", b"0330\n3223\n0320\n0333\n", "--input-format text"),
        ("", b"PAR1\0...", "Parquet"),
        ("", b"PK\x03\x04....", "CSV UTF-8"),
        ("", b"id,board,note\n1,AA,\"open\n2,BB,5\" tile\n", "line 2 never closes"),
        ("", b"[{\"board\":\"AA\"},\n{\"board\":\"BB\"}", "never closes"),
    ];
    for (flags, input, way_out) in cases {
        assert_eq!(
            pipe(&format!("solve {flags}"), input).exits(2).says(way_out).err.lines().count(),
            1
        );
    }
}

#[test]
fn a_row_with_more_cells_than_the_header_is_invalid() {
    let run = pipe("solve --format jsonl", "id,board\n1,[[0,1],[2,3]]\n2,AA\n")
        .exits(1)
        .says("5 cells, but the header has 2");
    assert_eq!(run.column("id"), ["1", "2"]);
}

#[test]
fn ids_come_out_as_the_right_characters() {
    let table = |id: &str| format!("id,board\n{}{id},AA\n", "x,AA\n".repeat(70_000));
    let utf16 = |text: String, order: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(order).collect::<Vec<_>>()
    };
    let legacy =
        |encoding: &'static encoding_rs::Encoding, id| encoding.encode(&table(id)).0.into_owned();
    let cases = [
        ("", table("사천성").into_bytes(), "사천성", ""),
        ("", utf16(format!("\u{feff}{}", table("😀")), u16::to_be_bytes), "😀", ""),
        ("", legacy(encoding_rs::EUC_KR, "첫 번째 문제"), "첫 번째 문제", "EUC-KR"),
        ("", legacy(encoding_rs::WINDOWS_1252, "Ärger’s café"), "Ärger’s café", "windows-1252"),
        (
            "",
            legacy(encoding_rs::SHIFT_JIS, "東京都の天気は晴れです"),
            "東京都の天気は晴れです",
            "Shift_JIS",
        ),
        ("--encoding shift_jis", legacy(encoding_rs::SHIFT_JIS, "四川省"), "四川省", ""),
    ];
    for (flags, bytes, id, guess) in cases {
        let run = pipe(&format!("solve -q {flags}"), bytes).exits(0).says(guess);
        assert!(run.out.ends_with(&format!("\n{id},shisen,solved,A,\n")), "{id}");
        assert_eq!(run.err.is_empty(), guess.is_empty());
    }
    assert_answers(
        "",
        ["id,board\n가,AA\n나,BB\n".as_bytes(), b"\xFF,CC\n4,DD\n"].concat(),
        &["A", "B", "", "D"],
    );
}

#[test]
fn compressed_streams_are_read_whole_or_refused() {
    let text = "{\"board\":\"AB/AB\"}\n".repeat(20_000);
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(text.as_bytes()).unwrap();
    let mut zstd = zstd::Encoder::new(b"\x50\x2A\x4D\x18\0\0\0\0".to_vec(), 1).unwrap();
    zstd.include_checksum(true)
        .and_then(|()| zstd.window_log(28))
        .and_then(|()| zstd.write_all(text.as_bytes()))
        .unwrap();
    for (member, checksum) in [(gzip.finish().unwrap(), 6), (zstd.finish().unwrap(), 2)] {
        let mut whole = member.repeat(2);
        assert_eq!(pipe("solve", whole.clone()).exits(0).out.lines().count(), 40_000);
        pipe("solve", &whole[..whole.len() - 3]).exits(2).says("ends early");
        whole[2 * member.len() - checksum] ^= 1;
        pipe("solve", whole).exits(2).says("corrupt");
    }
}

#[test]
fn several_inputs_and_folders_make_one_key() {
    let sandbox = Sandbox::new();
    sandbox.run("generate shisen --count 2 --seed 1 --size 1x2 -o in/b.tsv.zst").exits(2);
    sandbox.write("in/a.csv", "board,level\nBB,3\n");
    sandbox.run("generate shisen --count 2 --seed 1 --size 1x2 -o in/b.tsv.zst").exits(0);
    for name in ["in/.hidden.csv", "in/a.key.csv", "in/notes.md"] {
        sandbox.write(name, "not boards");
    }
    let run = sandbox.pipe("solve in - --keep level", "CC/\n").exits(0).says("notes.md");
    assert_eq!(
        run.out,
        "id,kind,status,answer,error,level\n1,shisen,solved,B,,3\n1,shisen,solved,A,,\n2,shisen,solved,A,,\n4,shisen,solved,C,,\n"
    );
}

#[test]
fn a_record_past_a_limit_is_one_invalid_row() {
    let (long, good) = ("A".repeat(18 << 20), "{\"board\":\"BB\"}");
    let cases = [
        (format!("{{\"board\":\"{long}\"}}\n{good}\n"), "16 MiB"),
        (format!("[{{\"board\":\"{long}\"}},{good}]"), "16 MiB"),
        (format!("id,board\n1,\"{long}\n\"\n2,BB\n"), "16 MiB"),
        (format!("{long}\nBB/\n"), "16 MiB"),
        (format!("{}\n{good}\n", "[".repeat(1_000_000)), "128"),
        (
            format!("{{\"board\":\"AA\",\"x\":{}{}}}\n{good}\n", "[".repeat(128), "]".repeat(128)),
            "128",
        ),
        (format!("id,board\n1{}\n2,BB\n", ",x".repeat(1 << 20)), "65536"),
    ];
    for (input, limit) in cases {
        let run = pipe("solve --format jsonl", input).exits(1).says(limit);
        assert_eq!(run.column("answer"), ["", "B"]);
    }
}
