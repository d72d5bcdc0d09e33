//! Answers as people and language models write them.

use serde_json::{Value, json};

use crate::common::{Sandbox, pipe};

const CORNER: &str = "33/30";
const THREE: &str = "0330/3223/0320/0333";

/// Each case is a board, what its `field` holds, the verdict, and part of the reason.
#[track_caller]
fn check(flags: &str, field: &str, cases: &[(&str, Value, &str, &str)]) {
    let record = |(board, reply, ..): &(&str, Value, &str, &str)| {
        format!("{}\n", json!({"board": board, field: reply}))
    };
    let grades =
        pipe(&format!("verify {flags}"), String::from_iter(cases.iter().map(record))).rows();
    assert_eq!(grades.len(), cases.len());
    for ((_, reply, verdict, reason), grade) in cases.iter().zip(grades) {
        assert!(
            grade["verdict"] == *verdict && grade["reason"].as_str().unwrap().contains(reason),
            "{reply}: {grade}"
        );
    }
}

#[test]
fn short_forms_are_always_read() {
    check(
        "",
        "answer",
        &[
            ("ABBA/", json!("BA."), "correct", ""),
            (CORNER, json!("1 press."), "correct", ""),
            (CORNER, json!("(0,0)"), "correct", ""),
            ("1000/0000/0000/0000", json!(-1), "correct", ""),
            (CORNER, json!("-1"), "wrong", "can be solved"),
            (CORNER, json!("One corner will do.\nAnswer: 1"), "missing", "--extract"),
            ("ABBA/", json!("First B\nthen A"), "missing", "--extract"),
        ],
    );
    check(
        "",
        "moves",
        &[
            (THREE, json!("(1,1), (1,2), (3,2)"), "correct", ""),
            (THREE, json!("[1,1] -> [1,2] -> [3,2]."), "correct", ""),
            (THREE, json!("0000/0110/0000/0010"), "correct", ""),
            (THREE, json!("presses\n· · · ·\n· 1 1 ·\n· · · ·\n· · 1 ·\n"), "correct", ""),
            (THREE, json!("000/011/000"), "wrong", "is 3x3, but the board is 4x4"),
            ("ABBA/", json!("(0,1)→(0,2), (0,0)→(0,3)"), "correct", ""),
            ("ABBA/", json!("((0,1),(0,2)), ((0,0),(0,3))"), "correct", ""),
            (CORNER, json!("0,0\n1,1"), "missing", "cannot be read"),
            (CORNER, json!("(0,0) or (1,1)"), "missing", "cannot be read"),
            (CORNER, json!("(0,0), (1"), "missing", "cannot be read"),
        ],
    );
}

#[test]
fn the_base_and_the_layout_are_given_and_never_guessed() {
    check("", "moves", &[(THREE, json!([[2, 2], [2, 3], [4, 3]]), "wrong", "counting from 0")]);
    check(
        "--base 1",
        "moves",
        &[
            (THREE, json!([[2, 2], [2, 3], [4, 3]]), "correct", ""),
            (THREE, json!("0000/0110/0000/0010"), "correct", ""),
            (THREE, json!([[2, 2], [2, 3]]), "wrong", "(3, 3) is 3"),
            (CORNER, json!([[0, 0]]), "wrong", "places start at 1"),
            (CORNER, json!([[3, 1]]), "wrong", "(3, 1) is outside the 2x2 board, counting from 1"),
            ("ABBA/", json!([[1, 1, 1, 4]]), "wrong", "blocked by B at (1, 2)"),
        ],
    );
    let grid = json!([[0, 0, 0], [0, 1, 0], [0, 0, 0]]);
    check("", "moves", &[("030/333/030", grid.clone(), "wrong", "")]);
    check(
        "--moves-as grid",
        "moves",
        &[
            ("030/333/030", grid, "correct", ""),
            (CORNER, json!([5, 0, 0, 0]), "not_optimal", ""),
            ("AA/", json!([[0, 0, 0, 1]]), "correct", ""),
        ],
    );
}

#[test]
fn the_last_marked_answer_is_graded_and_alternatives_never_are() {
    let of_corner = [
        ("One corner will do, so $\\boxed{1}$.", "correct"),
        ("**Answer:** 1", "correct"),
        ("**Final Answer**: \\(1\\text{ press}\\).", "correct"),
        ("<think>Answer: 2? No.</think>\n<answer>1</answer>", "correct"),
        ("<answer>Answer: 1</answer>", "correct"),
        ("Answer: 2\nWait, that is too many.\nFinal answer: `(0,0)`", "correct"),
        ("Not \\boxed{2}, but rather \\boxed{1}", "correct"),
        ("Answer:\n```text\n1 0\n0 0\n```\nDone.", "correct"),
        ("```json\n[[0, 0]]\n```", "correct"),
        ("1", "correct"),
        ("Answer: 2", "wrong"),
        ("Answer: 1 or 2 or 3", "missing"),
        ("Answer: \\boxed{2} or \\boxed{1}", "missing"),
        ("\\boxed{3}, \\boxed{2}, \\boxed{1}", "missing"),
        ("$\\boxed{1}$ or maybe 2", "missing"),
        ("<answer>2</answer><answer>1</answer>", "missing"),
        ("Answer: 2 or\nAnswer: 1", "missing"),
        ("Answer: about 1", "missing"),
        ("\\boxed{\\frac{1}{2}}", "missing"),
        ("I tried 1 press and gave up.", "missing"),
        ("Answer: 1\nNo, wait.\nAnswer:", "missing"),
        ("\\boxed{1} No: \\boxed{2", "missing"),
    ];
    check(
        "--extract",
        "answer",
        &of_corner.map(|(text, verdict)| (CORNER, json!(text), verdict, "")),
    );
    check(
        "--extract",
        "answer",
        &[
            ("ABBA/", json!("B goes first.\n\nANSWER: \\boxed{\\text{BA}}"), "correct", ""),
            ("ABBA/", json!("Answer: B, A\nOK"), "correct", ""),
            ("AB/BA", json!("Answer: impossible."), "correct", ""),
        ],
    );
}

#[test]
fn a_text_of_nothing_but_marks_is_got_through() {
    let marks =
        ["\\boxed{", "<answer>", "answer ", "Answer:", "an answer: ", "answer****", "\\text{", "("];
    for mark in marks.into_iter().chain(["<", "<|a", "</s> ", "<think>", "[INST]"]) {
        check("--extract", "answer", &[(CORNER, json!(mark.repeat(200_000)), "missing", "")]);
    }
}

#[test]
fn each_sample_gets_a_row_with_fields_of_both_files() {
    let sandbox = Sandbox::new();
    sandbox.write("b.csv", "id,board,band,model\n1,33/30,easy,-\n2,ABBA/,hard,-\n3,AA/,easy,-\n4,A,bad,-\n5,AA/,,\n5,BB/,,\n");
    sandbox.write(
        "r.csv",
        "task,model,answer\n2,m1,BA\n1,m1,1\n1,m2,2\n9,m1,1\n4,m1,A\n,m2,1\n5,m1,A\n",
    );
    let flags =
        "--answers-id-field task --each-answer --keep model,band --summary s.json --format jsonl";
    let grades = sandbox
        .run(&format!("verify b.csv --answers r.csv {flags}"))
        .exits(1)
        .says("1 unanswered id: 3");
    assert_eq!(grades.column("id")[..5], ["2", "1", "1", "9", "4"]);
    assert_eq!(
        grades.column("verdict"),
        ["correct", "correct", "wrong", "invalid", "invalid", "invalid", "invalid"]
    );
    assert_eq!(grades.column("model"), ["m1", "m1", "m2", "m1", "m1", "m2", "m1"]);
    assert_eq!(grades.column("band")[..5], ["hard", "easy", "easy", "", "bad"]);
    assert_eq!(sandbox.json("s.json")["unanswered"], 1);
    sandbox
        .run("verify b.csv --answers r.csv --answers-id-field nope")
        .exits(2)
        .says("no field is named nope");
}

#[test]
fn a_batch_output_is_graded_in_one_command() {
    let sandbox = Sandbox::new();
    sandbox.write("b.csv", "id,board\np1,33/30\np2,ABBA/\n");
    let body = json!({"model": "m", "choices": [{"message": {"content": "Answer: BA"}}]});
    let replies = [
        json!({"id": "req_8", "custom_id": "p1", "response": null}),
        json!({"id": "req_9", "custom_id": "p2", "response": {"body": body}}),
    ];
    sandbox.write("r.jsonl", replies.map(|reply| format!("{reply}\n")).concat());
    let call = "verify b.csv --answers r.jsonl --answers-id-field custom_id --extract --format jsonl \
                --answer-field response.body.choices.0.message.content";
    assert_eq!(sandbox.run(call).exits(1).column("verdict"), ["missing", "correct"]);
    let each = sandbox.run(&format!("{call} --each-answer --keep response.body.model")).exits(1);
    assert_eq!(each.column("response.body.model"), ["", "m"]);
}
