use serde_json::json;

use crate::common::{Sandbox, pipe, run};

#[test]
fn verdicts_and_their_reasons() {
    let (clock, stuck, tiles) = ("0330/3223/0320/0333", "1000/0000/0000/0000", "DBA/C*A/CDB");
    let cases = [
        (json!({"board": clock, "answer": 3.0}), "correct", ""),
        (
            json!({"board": clock, "answer": " 3 ", "moves": "[(3, 2), (1, 1, 1), (1, 2)]"}),
            "correct",
            "",
        ),
        (json!({"board": "33/", "moves": [[0, 0, 1]]}), "correct", ""),
        (json!({"board": "33/", "moves": [[0, 1, 1]]}), "correct", ""),
        (json!({"board": "00/00", "moves": []}), "correct", ""),
        (
            json!({"board": clock, "moves": [[1, 1, 5], [1, 2, 1], [3, 2, 1]]}),
            "not_optimal",
            "4 presses too many",
        ),
        (json!({"board": clock, "answer": 5}), "wrong", "2 presses too many"),
        (
            json!({"board": clock, "answer": 4, "moves": [[1, 1, 1], [1, 2, 1], [3, 2, 1]]}),
            "wrong",
            "must agree",
        ),
        (
            json!({"board": clock, "moves": [[1, 1, 1], [1, 2, 1]]}),
            "wrong",
            "4 hands not at 0: (2, 2) is 3",
        ),
        (
            json!({"board": clock, "moves": [[1, 1, 1], [4, 0, 1], [0, 0, -1]]}),
            "wrong",
            "step 2: (4, 0) is outside",
        ),
        (json!({"board": clock, "answer": "impossible"}), "wrong", "can be solved"),
        (
            json!({"board": stuck, "answer": "Impossible", "proof": "2020/2022/0020/2200"}),
            "correct",
            "",
        ),
        (
            json!({"board": stuck, "answer": "IMPOSSIBLE", "proof": "1000/0000/0000/0000"}),
            "wrong",
            "a press at (0, 0)",
        ),
        (
            json!({"board": stuck, "answer": "IMPOSSIBLE", "proof": "0000/0000/0000/0000"}),
            "wrong",
            "sum is 0",
        ),
        (json!({"board": stuck, "answer": 3}), "wrong", "no presses can clear"),
        (json!({"board": tiles, "answer": " abcd "}), "correct", ""),
        (
            json!({"board": tiles, "answer": ["A", "C", "B", "D"]}),
            "not_optimal",
            "step 2 takes C when B is free",
        ),
        (
            json!({"board": tiles, "answer": "BACD"}),
            "wrong",
            "step 1: B is blocked by A at (0, 2) one way, and the wall",
        ),
        (json!({"board": tiles, "answer": "AB"}), "wrong", "left on the board: CD"),
        (json!({"board": tiles, "answer": "AA"}), "wrong", "step 2: A is not on the board"),
        (json!({"board": "A./.A", "moves": [[[1, 1], [1, 0], [0, 0]]]}), "correct", ""),
        (json!({"board": "A./.A", "moves": [[0, 0, 1, 1]]}), "correct", ""),
        (
            json!({"board": "A../..A", "moves": [[0, 0, 1, 1, 1, 2]]}),
            "wrong",
            "not a straight line",
        ),
        (json!({"board": "A*/.A", "moves": [[0, 0, 0, 1, 1, 1]]}), "wrong", "the wall at (0, 1)"),
        (json!({"board": "A*A/...", "moves": [[0, 0, 1, 0, 1, 2, 0, 2]]}), "wrong", "one bend"),
        (json!({"board": "AA./", "moves": [[0, 0, 0, 2, 0, 1]]}), "wrong", "turns back"),
        (
            json!({"board": "CAB/CBA", "answer": "IMPOSSIBLE", "proof": "ABC"}),
            "wrong",
            "never be removed are AB",
        ),
        (json!({"board": "../", "answer": ""}), "correct", ""),
        (json!({"board": clock, "answer": ""}), "missing", "blank"),
        (json!({"board": clock, "answer": "three"}), "missing", "cannot be read"),
        (json!({"board": tiles, "answer": "no idea"}), "missing", "cannot be read"),
        (json!({"board": clock, "moves": "[[1, 1"}), "missing", "cannot be read"),
        (json!({"board": clock, "answer": null}), "missing", "nothing in answer or moves"),
        (json!({"board": "AAA", "answer": "A"}), "invalid", "tile A appears 3 times"),
        (json!({"board": "0".repeat(81), "answer": 0}), "undecided", "--max-search"),
    ];
    let input: String = cases.iter().map(|(record, ..)| format!("{record}\n")).collect();
    let grades = pipe("verify --max-search 100", input).exits(1).rows();
    assert_eq!(grades.len(), cases.len());
    for ((record, verdict, reason), grade) in cases.iter().zip(grades) {
        let given = grade["reason"].as_str().unwrap();
        assert!(
            grade["verdict"] == *verdict
                && given.contains(reason)
                && given.is_empty() == reason.is_empty(),
            "{record}: {grade}"
        );
    }
}

#[test]
fn answers_join_by_id_in_any_order_and_across_formats() {
    let sandbox = Sandbox::new();
    let ids = [json!(7), json!("=x"), json!("007"), json!("twice"), json!("torn"), json!("absent")];
    sandbox.write(
        "boards.jsonl",
        ids.map(|id| format!("{}\n", json!({"id": id, "board": "AA"}))).concat(),
    );
    sandbox.write(
        "answers.csv",
        "ID;Reply\ntorn;A\n007;B\ntwice;A\n'=x;a\nstray;A\n7;A\ntwice;A\ntorn;B\n",
    );
    let graded = sandbox
        .run("verify boards.jsonl --answers answers.csv --answer-field reply --summary run.json")
        .exits(1);
    assert_eq!(
        graded.column("verdict"),
        ["correct", "correct", "wrong", "correct", "wrong", "missing"]
    );
    graded
        .says("1 unknown id: stray")
        .says("2 repeated ids: torn, twice")
        .says("shisen: 3 of 6 correct (50.0%)");
    let summary = sandbox.json("run.json");
    assert_eq!(
        [
            &summary["correct"],
            &summary["shisen"]["wrong"],
            &summary["unknown_ids"],
            &summary["repeated_ids"]
        ],
        [3, 2, 1, 2]
    );
    sandbox
        .run("verify boards.jsonl --answers answers.csv")
        .exits(2)
        .says("no field is named answer or moves");
}

#[test]
fn a_key_answers_its_boards_whatever_they_call_their_ids() {
    let sandbox = Sandbox::new();
    sandbox.write("boards.csv", "name,board\n-x,AA\ny,AB/BA\n");
    sandbox.run("solve boards.csv --id-field name -o key.tsv").exits(0);
    sandbox.run("verify boards.csv --id-field name --answers key.tsv").exits(0);
}

#[test]
fn our_own_keys_are_all_correct() {
    let orders = [
        "clock",
        "clock --size 4 --states 6 --impossible 0.2",
        "clock --size 5 --impossible 0.5",
        "shisen --walls 0.1 --impossible 0.2",
        "shisen --pairs 0",
        "shisen --size 1x9",
    ];
    let boards: String = orders
        .iter()
        .map(|order| run(&format!("generate {order} --count 1000 --seed 2")).exits(0).out)
        .collect();
    for format in ["csv", "tsv", "jsonl"] {
        let key = pipe(&format!("solve --with board,moves,proof --format {format}"), &*boards)
            .exits(0)
            .out;
        pipe("verify", key)
            .exits(0)
            .says("clock: 3,000 of 3,000 correct")
            .says("shisen: 3,000 of 3,000 correct");
    }
}

#[test]
fn answers_without_ids_join_by_position_only_where_that_is_safe() {
    let sandbox = Sandbox::new();
    sandbox.write("replies.csv", "task_id,answer\n1,B\n3,A\n");
    let verify = |boards| sandbox.pipe("verify -q --answers replies.csv", boards);
    verify("board\nBB\nAA\n").exits(0).says("by position");
    verify("id,board\n1,BB\n2,AA\n").exits(0).says("by position");
    for boards in ["id,board\n3,AA\n1,BB\n", "id,board\n1,BB\nx,AA\n"] {
        verify(boards).exits(2).says("task_id");
    }
}

#[test]
fn the_moves_may_have_another_name() {
    let record = r#"{"board":"33/30","moves":[[1,1]],"reply":{"steps":[[0,0]]}}"#;
    assert_eq!(pipe("verify", record).column("verdict"), ["wrong"]);
    assert_eq!(pipe("verify --moves-field reply.steps", record).column("verdict"), ["correct"]);
}
