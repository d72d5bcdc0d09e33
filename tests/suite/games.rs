//! Boards as games store them.

use crate::common::{Sandbox, pipe, run};

#[test]
fn a_game_has_its_own_words_for_empty_cells_and_walls() {
    let cases = [
        ("--puzzle onet --empty=-1,null", r#"{"board": [[0,-1,0],[1,null,1]]}"#, "0 . 0/1 . 1"),
        ("--puzzle onet --empty -1 --size 1x3", r#"{"board": [0,-1.0,0]}"#, "0 . 0/"),
        ("--puzzle onet --empty None --wall X", "board\n\"[[0, None], ['X', 0]]\"", "0 ./* 0"),
        ("--puzzle onet --wall z --empty 0", "za0/0az", "* a ./. a *"),
        ("--puzzle onet --empty=", r#"{"board": [["a", ""], ["", "a"]]}"#, "a ./. a"),
        ("--puzzle onet", "00 01/01 00", "00 01/01 00"),
        ("--wall # --empty=-", "A#/-A", "A*/.A"),
        ("--wall ■ --empty 0", r#"{"board": [["A", "■"], [0, "A"]]}"#, "A*/.A"),
        ("--wall x --empty 0 --input-format blocks --size 2", "AX\n0A", "A*/.A"),
        ("--empty 0", r#"{"kind": "clock", "board": "33/30"}"#, "33/30"),
    ];
    for (flags, text, board) in cases {
        assert_eq!(
            pipe(&format!("solve --with board --format jsonl {flags}"), text)
                .exits(0)
                .column("board"),
            [board]
        );
    }
    // The fast path must not learn from the first boards that X is a tile.
    let late = pipe("solve --wall X", "AABB/\n".repeat(100) + "AXXA/\n").exits(0);
    assert_eq!(late.column("answer")[100], "IMPOSSIBLE");
    run("solve --board AA --empty x --wall x").exits(2).says("both");
    run("solve --board AA --puzzle onet --cells .O").says("--empty and --wall");
}

#[test]
fn a_tile_called_zero_is_keyed_and_graded() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.jsonl",
        "{\"id\":1,\"board\":[[0,-1,0],[1,-1,1]]}\n{\"id\":2,\"board\":[[0,1],[1,0]]}\n",
    );
    let flags = "a.jsonl --puzzle onet --empty=-1";
    sandbox.run(&format!("solve {flags} --with proof -o key.csv")).exits(0);
    assert!(sandbox.read("key.csv").contains("1,onet,solved,0 1,"));
    sandbox.run(&format!("verify {flags} --answers key.csv")).exits(0);
    sandbox.run(&format!("verify {flags} --answers key.csv --each-answer")).exits(0);
    sandbox.run(&format!("solve {flags} --out-dir keys")).exits(0);
    sandbox
        .run("solve a.jsonl --puzzle onet --empty=-1,0 --out-dir keys")
        .exits(0)
        .says("1 solved");
}

#[test]
fn what_may_be_misread_is_told_once_wherever_it_stands() {
    let cases = [
        (
            r#"{"id":1,"kind":"clock","board":"33/30"}"#,
            r#"{"id":1,"kind":"pikachu","board":"33/30"}"#,
            "pikachu",
        ),
        (r#"{"id":1,"board":"33/30"}"#, r#"{"id":null,"board":"33/30"}"#, "no id"),
    ];
    for (usual, doubtful, word) in cases {
        let usual = format!("{usual}\n").repeat(300);
        assert_eq!(pipe("solve -q", &*usual).exits(0).err, "");
        for command in ["solve -q", "show --limit 0"] {
            let told = pipe(command, format!("{usual}{doubtful}\n").repeat(2))
                .exits(0)
                .says(word)
                .says(":301: ");
            assert_eq!(told.err.lines().count(), 1, "{}", told.err);
        }
    }
    assert_eq!(run("solve -q --board 1100/1000/0000/0000 --states 4").err, "");
}

#[test]
fn booleans_are_lights_and_a_width_cuts_what_it_fits() {
    let lights = pipe(
        "solve --with board --format jsonl",
        "board,states\n\"[[True, True], [True, False]]\",\n\"[true,true,true,false]\",3\n",
    );
    assert_eq!(
        (lights.column("board"), lights.column("states")),
        (vec!["11/10".into(); 2], vec!["2".into(), "3".into()])
    );
    let flat = |width, height| {
        format!("{{\"width\":{width},\"height\":{height},\"board\":\"3300000030000000\"}}\n")
    };
    let text = flat(8, 2).repeat(50) + &flat(2, 8) + &flat(640, 480);
    assert_eq!(pipe("solve --with size", text).exits(0).column("cols")[49..], ["8", "2", "4"]);
}

#[test]
fn a_star_stands_for_every_item_or_value() {
    let cases = [
        ("*", "{\"a\": [[3,3],[3,0]],\n \"b\": {\"board\": \"00/00\"}}", ["a", "b"]),
        (
            "levels.*",
            "{\"v\": 1, \"levels\": {\"a\": \"33/30\",\n \"x\": {\"id\": \"b\", \"board\": \"AA\"}}}",
            ["a", "b"],
        ),
        (
            "w.*.l",
            "{\"w\": [{\"l\": [{\"id\":\"a\",\"board\":\"AA\"}]}, {},\n {\"l\": [{\"id\":\"b\",\"board\":\"AA\"}]}]}",
            ["a", "b"],
        ),
        ("*.l", "[{\"l\": [\"33/30\"]},\n {\"l\": [\"33/30\"]}]", ["1", "2"]),
    ];
    for (path, text, ids) in cases {
        let key = pipe(&format!("solve --records {path} --with source"), text).exits(0);
        assert_eq!(key.column("id"), ids);
        assert_eq!(key.column("source"), ["<stdin>:1", "<stdin>:2"]);
    }
    let own_states = r#"{"w": [{"states": 2, "l": ["01/10"]}]}"#;
    pipe("solve --records w.*.l", own_states).exits(2).says("--states");
}

#[test]
fn a_spreadsheets_error_is_no_header() {
    for error in ["#REF!", "#NAME?", "#DIV/0!", "#WERT!", "Err:502"] {
        let key = pipe("solve --format jsonl", format!("alice,{error}\nbob,33/30\ncarol,ABBA/\n"));
        assert_eq!(key.exits(1).column("answer"), ["", "1", "BA"], "{error}");
    }
}
