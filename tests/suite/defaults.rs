//! With no flag, a result is right, or the run is refused with the flag that settles it.

use crate::common::{ROOT, Run, Sandbox, pipe, run};

fn with_files(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    files.iter().for_each(|(name, text)| sandbox.write(name, text));
    sandbox
}

fn key(flags: &str, text: &str) -> Run {
    pipe(&format!("solve --format jsonl {flags}"), text)
}

#[test]
fn clocks_that_may_have_fewer_states_are_refused() {
    let unsure = [
        "id,board\n1,010/111/010\n".to_owned(),
        "kind,board,states\nshisen,AA/,\nclock,33/30,4\nclock+holes,01/1*,\n".into(),
        r#"{"data": [{"board": [[0, 1], [1, 1]]}]}"#.into(),
        "12/20\n".repeat(10),
    ];
    for text in &unsure {
        assert_eq!(key("", text).exits(2).says("--states").out, "", "{text}");
        key("--states 4", text).exits(0);
    }
    let sure = [
        "01/11\n".repeat(500) + "33/30\n",
        "12/20\n".repeat(9),
        "00/00\n".into(),
        "board,states\n01/11,2\n".into(),
        r#"{"states": 2, "data": [{"board": "01/11"}]}"#.into(),
        r#"{"board": [[false, true], [true, true]]}"#.into(),
        r#"{"input": {"clockHands": [[0, 1], [1, 1]]}}"#.into(),
    ];
    for text in &sure {
        assert!(!key("", text).exits(0).err.contains("--states"), "{text}");
    }
    run("show --board 111/111/111").exits(2).says("--states 2");
}

#[test]
fn zeros_that_could_be_tiles_are_refused() {
    let paired = "0 1 2 2/1 0 2 2\n";
    key("--puzzle onet", paired).exits(2).says("--empty");
    assert_eq!(key("--puzzle onet --empty 0", paired).exits(0).column("answer"), ["1 2 2"]);
    key("--puzzle onet", &format!("{paired}0 1 1/0 0 .\n")).exits(0);
}

#[test]
fn a_misspelt_kind_is_invalid_and_a_foreign_one_is_not() {
    let rows = "kind,board\nclock-wrap,33/30\nOnet Fall,A B/B A\nshisensho,AA/\neasy,33/30\n";
    let statuses = key("", rows).exits(1).column("status");
    assert_eq!(statuses, ["invalid", "invalid", "invalid", "solved"]);
    key("", r#"{"kind": "clock_wrap", "data": ["33/30"]}"#).exits(2).says("clock_wrap");
}

#[test]
fn a_partition_counts_anywhere_in_the_path() {
    let sandbox = with_files(&[("d/states=3/x/p.csv", "board\n020/222/020\n")]);
    for path in ["d/states=3/x/p.csv", "d/states=3/x", "d -r"] {
        assert_eq!(sandbox.run(&format!("solve {path} --format jsonl")).column("answer"), ["1"]);
    }
}

#[test]
fn two_columns_that_could_hold_the_board_are_refused() {
    key("--states 2", "puzzle,solution\n010111010,000/010/000\n").exits(2).says("--board-field");
    let plain = "name,day,level,puzzle\nAnna,10/11,3,33/30\nOtto,11/11,2,ABBA/\n";
    assert_eq!(key("", plain).exits(0).column("answer"), ["1", "BA"]);
}

#[test]
fn letters_with_no_row_breaks_may_be_a_square_or_a_grid() {
    key("", "board\nABCDEFGHHGFEDCBA\n").exits(1).says("--size 4");
    assert_eq!(key("", "board\nABCDEFGHHGFEDCBA/\nABBA\n").column("answer"), ["HGFEDCBA", "BA"]);
    for grid in [".O.O.\nO...O\n.O.O.\n", "ABBA\nCDDC\n"] {
        key("", grid).exits(2).says("--input-format");
        key("--input-format text", grid).exits(0);
    }
}

#[test]
fn a_last_row_that_was_cut_is_invalid() {
    let rows = "id,board,states\n".to_owned() + &"1,33/30,4\n".repeat(100);
    let last_status = |text: String| key("", &text).column("status").pop().unwrap();
    assert_eq!(last_status(rows.clone() + "2,33/30"), "invalid");
    assert_eq!(last_status(rows.clone() + "2,33/30\n"), "solved");
    assert_eq!(last_status(rows.clone() + "2,33/30,4"), "solved");
    assert_eq!(last_status(rows + "2,33/30\n3,33/30"), "solved");
}

#[test]
fn a_second_header_with_other_columns_fails_the_run() {
    let first = "id,board,states\n1,33/30,4\n";
    let joined = key("", &format!("{first}states,board,id\n2,01/11,3\n")).exits(2);
    assert_eq!(joined.says("<stdin>:3: a second header").column("status"), ["solved", "invalid"]);
    key("", &first.repeat(2)).exits(1);
}

#[test]
fn the_encoding_is_the_flags_or_a_guess_that_is_named() {
    let text = "id,board\nлегко,33/30\nуровень,33/30\nзадача,33/30\n";
    let bytes = encoding_rs::WINDOWS_1251.encode(text).0.into_owned();
    let guessed = pipe("solve --format jsonl", bytes.clone()).exits(0).says("windows-1251");
    assert_eq!(guessed.column("id"), ["легко", "уровень", "задача"]);
    let marked = [b"\xEF\xBB\xBF", &bytes[..]].concat();
    assert_eq!(pipe("solve --format jsonl --encoding cp1251", marked).out, guessed.out);
    let wide = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    pipe("solve", wide.clone()).exits(2).says("--encoding utf-16le");
    assert_eq!(pipe("solve --format jsonl --encoding utf-16le", wide).out, guessed.out);
}

#[test]
fn a_folder_loses_no_data_file() {
    let board = "board\n33/30\n";
    let solve = |files: &[(&str, &str)]| with_files(files).run("solve d");
    for name in ["d/b.csv.xz", "d/b.xlsx", "d/b.orc"] {
        solve(&[("d/a.csv", board), (name, "?")]).exits(2).says(name);
        solve(&[("d/b.csv", board), (name, "?")]).exits(0);
    }
    solve(&[("d/a.csv", board), ("d/dataset_info.json", "{}"), ("d/card.pdf", "?")]).exits(0);
    solve(&[("d/monday/a.csv", board)]).exits(2).says("give -r");
    let table = with_files(&[("d/day=1/a.csv", board), ("d/_delta_log/0.json", "{}")]);
    table.run("solve d -r").exits(2).says("Delta");
    table.run("solve d/day=1").exits(2).says("Delta");
}

#[test]
fn exclude_fails_where_boards_could_leak() {
    let board = "id,board\n1,33/30\n";
    let generate = |files: &[(&str, &str)]| {
        with_files(files).run("generate clock --size 2 --count 5 --seed 1 --exclude d")
    };
    generate(&[("d/a.csv", board), ("d/b.dat", board)]).exits(2).says("b.dat");
    generate(&[("d/a.csv", board), ("d/b.key.csv", board)]).exits(2).says("b.key.csv");
    let notes = [("d/README.md", "# Boards\nOur set.\n"), ("d/a.key.csv", "id,answer\n1,1\n")];
    generate(&[("d/a.csv", board), notes[0], notes[1]]).exits(0);
    for unread in ["board\n.O./OOO/.O.\n", "x,y\n33/30,33/30\n"] {
        let message = generate(&[("d/a.csv", unread)]).exits(2).says("a.csv").err;
        assert!(!message.contains("--cells") && !message.contains("--board-field"), "{message}");
    }
}

fn grade(boards: &str, answers: &str, flags: &str) -> Run {
    let sandbox = with_files(&[("b.csv", boards), ("r.csv", answers)]);
    sandbox.run(&format!("verify b.csv --answers r.csv --format jsonl {flags}"))
}

#[test]
fn answers_are_joined_by_position_only_if_that_is_sure() {
    let boards = "board\n33/30\n22/20\nABBA/\n";
    let unsure = ["answer\n1\n\nBA\n", "answer\n1\n2\nBA\n1\n", "task,answer\n3,BA\n1,1\n2,2\n"];
    for answers in unsure {
        assert_eq!(grade(boards, answers, "").exits(2).says("--answers-id-field").out, "");
    }
    grade(boards, "task,try,answer\n1,1,1\n2,1,2\n3,1,BA\n", "").exits(0).says("position");
}

#[test]
fn a_board_with_an_earlier_ones_id_is_invalid() {
    let rows = String::from_iter((0..20_000).map(|id| format!("{},33/30\n", id % 19_990)));
    let answers = String::from_iter((0..19_990).map(|id| format!("{id},1\n")));
    let graded = grade(&format!("id,board\n{rows}"), &format!("id,answer\n{answers}"), "-j4");
    let expected = [vec!["correct"; 19_990], vec!["invalid"; 10]].concat();
    assert_eq!(graded.exits(1).column("verdict"), expected);
}

#[test]
fn each_answer_is_named_for_repeats_and_misses_no_board() {
    let boards = "id,board\n1,33/30\n2,22/20\n";
    grade(boards, "id,answer\n1,1\n1,1\n2,2\n", "").says("--each-answer");
    let graded = grade(boards, "id,answer\n1,1\n", "--each-answer").exits(1);
    assert_eq!(graded.column("verdict"), ["correct"]);
}

#[test]
fn a_record_with_too_many_samples_is_one_invalid_row() {
    let many = format!(r#"{{"id": 1, "texts": [{}1]}}"#, "1,".repeat(50_000));
    let answers = format!("{many}\n{}", r#"{"id": 1, "texts": [1, 2]}"#);
    let flags = "--each-answer --answer-field texts.* --keep texts";
    let graded = grade("id,board\n1,33/30\n", &answers, flags).exits(1).says("32 MiB");
    assert_eq!(graded.column("verdict"), ["invalid", "correct", "wrong"]);
}

#[test]
fn a_sets_moves_or_proof_do_not_fill_a_blank_answer() {
    let records = r#"{"board": "33/30", "moves": [[0,0,1]], "answer": ""}
        {"board": "33/30", "moves": [[0,0,1]], "answer": null}
        {"board": "AB/BA", "proof": "AB", "answer": ""}
        {"board": "33/30", "moves": [[0,0,1]]}
        {"board": "../..", "moves": [], "answer": ""}"#;
    let graded = pipe("verify", records).exits(1).says("--moves-field");
    assert_eq!(graded.column("verdict"), ["missing", "missing", "missing", "correct", "correct"]);
    assert_eq!(pipe("verify --moves-field moves", records).column("verdict")[..2], ["correct"; 2]);
}

#[test]
fn any_order_of_names_that_clears_onet_is_correct() {
    let cases = [
        ("onet", "1 1/2 2", "2 1", "correct"),
        ("onet+inside", "1 2 2 1/", "1 2", "wrong"),
        // The first pair of 1 that is free is not the one that lets 2 go.
        ("onet+inside", "1 1 . 2/. . . 1/* * * 1/* * * 2", "1 2 1", "correct"),
        ("onet+inside+fall", "1 2/2 3/1 3", "3 2 1", "correct"),
        ("onet", "1 1/2 2", "2 2", "wrong"),
        ("onet", "1 1/2 2", "2", "wrong"),
    ];
    for (kind, board, answer, verdict) in cases {
        let record = format!("kind,board,answer\n{kind},{board},{answer}\n");
        assert_eq!(pipe("verify --format jsonl", record).column("verdict"), [verdict], "{board}");
    }
}

#[test]
fn a_page_has_every_board_and_the_screen_a_hundred() {
    let sandbox = with_files(&[("a.txt", &"33/30\n".repeat(120))]);
    assert!(!sandbox.run("show a.txt -o a.html").exits(0).says("120 boards").err.contains("only"));
    sandbox.run("show a.txt").exits(0).says("only the first 100");
}

#[test]
fn a_semicolon_starts_no_formula() {
    let rows = pipe("solve", "id,board\n".to_owned() + &"x;=1+1,33/30\n".repeat(50)).exits(0).out;
    assert_eq!(rows.matches("\n\"x;=1+1\",").count(), 50);
}

#[test]
#[cfg(target_os = "linux")]
fn control_characters_do_not_reach_a_terminal() {
    let sandbox = with_files(&[("a.csv", "id,board\n\u{1b}[2J\u{9b}x,33/30\n")]);
    for args in ["solve a.csv", "solve a.csv --format jsonl", "show a.csv -o /dev/tty"] {
        let script = format!("NO_COLOR=1 script -qec \"$PUZZLEKEY {args} -q\" /dev/null");
        let shown = sandbox.shell(&script).exits(0).out;
        assert!(shown.contains("[2J") && !shown.contains(['\u{1b}', '\u{9b}']), "{shown:?}");
    }
    assert!(sandbox.run("solve a.csv").out.contains("\u{1b}[2J"));
    assert!(!run("generate onet --count 1 --like \u{1b}[2J").exits(2).err.contains('\u{1b}'));
}

#[test]
fn the_nightly_script_is_silent_or_fails_with_2() {
    let sandbox = with_files(&[("in/a.csv", "board\n33/30\nAAA/\n")]);
    let night = |setting: &str, flags: &str| {
        sandbox.shell(&format!("{setting} sh {ROOT}/scripts/nightly.sh in keys {flags}"))
    };
    night("", "").exits(1).says("tile A appears 3 times");
    for (setting, flags) in
        [("PUZZLEKEY=/nowhere", ""), ("", "--no-such-flag"), ("KEEP_DAYS=x", "")]
    {
        assert_eq!(night("", "").exits(1).err, "");
        night(setting, flags).exits(2);
        assert!(!sandbox.path("keys/logs/summary.json").exists(), "{setting} {flags}");
    }
    assert_eq!(night("", "--force --time-limit 0").exits(75).err, "");
}
