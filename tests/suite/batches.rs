//! The batch outputs of providers, graded as they are, and the table of scores.

use serde_json::{Value, json};

use crate::common::{Run, Sandbox};

const RIGHT: &str = "<answer>[[0,0,2]]</answer>";
const MUSING: &str = "Maybe <answer>[[0,0,2]]</answer>, but let me look again at";

fn chat(id: &str, model: &str, choices: &[(&str, &str)]) -> Value {
    let choice = |&(text, end): &(&str, &str)| {
        let message = json!({"role": "assistant", "content": text, "reasoning_content": MUSING});
        json!({"message": message, "finish_reason": end, "stop_reason": null})
    };
    let body = json!({"model": model, "choices": Vec::from_iter(choices.iter().map(choice))});
    json!({"id": "req", "custom_id": id, "response": {"status_code": 200, "body": body}, "error": null})
}

fn responses(id: &str, status: &str, texts: &[&str]) -> Value {
    let parts =
        Vec::from_iter(texts.iter().map(|text| json!({"type": "output_text", "text": text})));
    let output = json!([
        {"type": "reasoning", "content": [{"type": "reasoning_text", "text": MUSING}]},
        {"type": "message", "status": "completed", "content": parts},
    ]);
    let body = json!({"model": "o", "status": status, "error": null, "text": {"format": {}}, "output": output});
    json!({"custom_id": id, "response": {"status_code": 200, "body": body}})
}

fn anthropic(id: &str, end: &str, texts: &[&str]) -> Value {
    let mut content = vec![json!({"type": "thinking", "thinking": MUSING})];
    content.extend(texts.iter().map(|text| json!({"type": "text", "text": text})));
    let message = json!({"type": "message", "model": "a", "content": content, "stop_reason": end});
    json!({"custom_id": id, "result": {"type": "succeeded", "message": message}})
}

fn gemini(id: &str, end: &str, texts: &[&str]) -> Value {
    let mut parts = vec![json!({"text": MUSING, "thought": true})];
    parts.extend(texts.iter().map(|text| json!({"text": text})));
    let candidates = json!([{"content": {"role": "model", "parts": parts}, "finishReason": end}]);
    json!({"key": id, "response": {"candidates": candidates, "modelVersion": "g"}})
}

fn failures(id: &str) -> [Value; 6] {
    [
        json!({"custom_id": id, "response": null, "error": {"code": "batch_expired"}}),
        json!({"custom_id": id, "response": {"status_code": 400, "body": {"error": {"message": "bad"}}}}),
        json!({"custom_id": id, "response": {"status_code": 500, "body": {}}, "error": null}),
        json!({"custom_id": id, "result": {"type": "errored", "error": {"type": "error"}}}),
        json!({"custom_id": id, "result": {"type": "canceled"}}),
        json!({"key": id, "error": {"code": 8}}),
    ]
}

fn sandbox_with(records: impl IntoIterator<Item = impl std::fmt::Display>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("q.csv", "id,board,level\na,22/20,2\nb,22/20,10\n");
    sandbox
        .write("r.jsonl", String::from_iter(records.into_iter().map(|line| format!("{line}\n"))));
    sandbox
}

fn verify(sandbox: &Sandbox, flags: &str) -> Run {
    sandbox.run(&format!("verify q.csv --answers r.jsonl --with reward --format jsonl {flags}"))
}

#[test]
fn every_provider_is_read_with_no_flag_and_only_a_finished_reply_counts() {
    let halves = [&RIGHT[..12], &RIGHT[12..]];
    let cases = [
        (chat("a", "c", &[(RIGHT, "stop")]), "c", ""),
        (chat("a", "c", &[(RIGHT, "length")]), "c", "cut_off"),
        (chat("b", "c", &[("", "stop")]), "c", "no_answer"),
        (responses("a", "completed", &halves), "o", ""),
        (responses("a", "incomplete", &halves), "o", "cut_off"),
        (responses("a", "completed", &[]), "o", "no_answer"),
        (anthropic("a", "end_turn", &halves), "a", ""),
        (anthropic("a", "max_tokens", &halves), "a", "cut_off"),
        (anthropic("a", "end_turn", &[]), "a", "no_answer"),
        (gemini("a", "STOP", &halves), "g", ""),
        (gemini("a", "MAX_TOKENS", &halves), "g", "cut_off"),
        (gemini("a", "STOP", &[]), "g", "no_answer"),
    ];
    let cases = [&cases[..], &failures("a").map(|record| (record, "", "request_failed"))].concat();
    let grades = verify(&sandbox_with(cases.iter().map(|case| &case.0)), "--keep model").exits(1);
    assert_eq!(grades.rows().len(), cases.len());
    for ((record, model, cause), row) in cases.iter().zip(grades.rows()) {
        let verdict = if cause.is_empty() { "correct" } else { "missing" };
        assert_eq!(
            [&row["verdict"], &row["cause"], &row["model"]],
            [verdict, cause, model],
            "{record}"
        );
    }
}

#[test]
fn each_choice_has_a_row_and_no_path_reaches_one_that_was_cut_off() {
    let choices = [(RIGHT, "length"), (RIGHT, "stop"), ("Answer: 9", "stop"), (RIGHT, "length")];
    let sandbox = sandbox_with([chat("a", "m", &choices), chat("b", "m", &choices)]);
    let named = |choice: &str, more: &str| {
        let path = format!("response.body.choices.{choice}.message.content");
        verify(
            &sandbox,
            &format!("--answers-id-field custom_id --extract --answer-field {path} {more}"),
        )
    };
    for grades in [verify(&sandbox, ""), named("*", "--each-answer")] {
        assert_eq!(grades.column("cause")[..4], ["cut_off", "", "wrong_answer", "cut_off"]);
        assert_eq!(grades.column("sample")[..5], ["0", "1", "2", "3", "0"]);
    }
    for join in ["", "--each-answer"] {
        for (choice, cause) in [("0", "cut_off"), ("1", ""), ("-1", "cut_off"), ("-3", "")] {
            assert_eq!(named(choice, join).column("cause"), [cause; 2], "{choice} {join}");
        }
    }
}

#[test]
fn a_file_may_start_with_any_number_of_failed_requests() {
    let failed = std::iter::repeat_n(failures("a")[0].clone(), 5000);
    let sandbox = sandbox_with(failed.chain([chat("b", "m", &[(RIGHT, "stop")])]));
    let path = "--answers-id-field custom_id --extract --each-answer --answer-field response.body.choices.0.message.content";
    for flags in ["", path] {
        let grades = verify(&sandbox, &format!("{flags} --keep model")).exits(1);
        assert_eq!(grades.column("cause")[4999..], ["request_failed", ""]);
        assert_eq!(grades.column("model")[4999..], ["", "m"]);
    }
}

#[test]
fn a_stray_or_damaged_record_gets_a_row_that_says_so() {
    let right = chat("a", "m", &[(RIGHT, "stop")]).to_string();
    let lines = [
        r#"{"id": "a", "answer": "2"}"#,
        r#"{"custom_id": "a", "response": "Answer: 2"}"#,
        &right[..right.len() - 9],
        "[]",
        &right,
    ];
    let grades = verify(&sandbox_with(lines), "").exits(1);
    assert_eq!(grades.column("reward"), ["0.0", "0.0", "0.0", "0.0", "1.0"]);
    let causes = ["no batch output", "no batch output", "JSON is broken", "not a JSON object"];
    for (reason, cause) in grades.column("reason").iter().zip(causes) {
        assert!(reason.contains(cause) && reason.contains("r.jsonl:"), "{reason}");
    }
}

#[test]
fn plain_answers_with_such_field_names_are_no_batch_output() {
    let record = |id| json!({"id": id, "key": "2", "answer": "2", "error": "", "result": 1});
    verify(&sandbox_with(["a", "b"].map(record)), "").exits(0);
}

#[test]
fn groups_have_unbiased_scores_and_a_table() {
    let samples = |correct: usize| {
        Vec::from_iter((0..5).map(|at| (if at < correct { RIGHT } else { "Answer: 9" }, "stop")))
    };
    let sandbox = sandbox_with([
        chat("b-s0", "zeta", &samples(1)),
        chat("a-s0", "zeta", &samples(3)),
        chat("a-s1", "al\u{1b}[2J\npha", &[(RIGHT, "length")]),
        chat("unknown-s0", "zeta", &samples(5)),
    ]);
    let run = verify(&sandbox, "--sample-mark=-s --by model,kind --summary s.json -q").exits(1);
    let zeta = &sandbox.json("s.json")["groups"][0];
    assert_eq!(zeta["by"], json!({"model": "zeta", "kind": "clock"}));
    assert_eq!([&zeta["boards"], &zeta["answers"], &zeta["correct"]], [2, 10, 4]);
    assert_eq!(zeta["causes"], json!({"wrong_answer": 6}));
    // The boards score 0.2 and 0.6. Two of five hold a right one 4 and 9 times in 10.
    let figures = [
        &zeta["standard_error"],
        &zeta["pass_at"]["1"],
        &zeta["pass_at"]["2"],
        &zeta["pass_at"]["4"],
    ];
    for (figure, expected) in figures.into_iter().zip([0.2, 0.4, 0.65, 0.9]) {
        assert!((figure.as_f64().unwrap() - expected).abs() < 1e-12, "{zeta}");
    }
    assert_eq!(zeta["pass_at"].as_object().unwrap().len(), 3);
    assert!(run.rows()[0].get("model").is_none());
    let table = Vec::from_iter(run.err.lines().skip_while(|line| !line.starts_with("model")));
    assert_eq!(
        table,
        [
            r"model             kind   boards  answers  correct      ±  pass@k  k         commonest cause",
            r"al\u{1b}[2J\npha  clock       1        1     0.0%           0.0%  1         cut_off 100.0%",
            r"zeta              clock       2       10    40.0%  20.0%   90.0%  4  ████▉  wrong_answer 60.0%",
        ]
    );
}

#[test]
fn groups_come_from_either_file_in_every_join() {
    let sandbox =
        sandbox_with([json!({"id": "b", "answer": "2"}), json!({"id": "a", "answer": "3"})]);
    sandbox.write("own.csv", "board,level,answer\n22/20,10,2\n22/20,2,3\n");
    for inputs in ["q.csv --answers r.jsonl", "q.csv --answers r.jsonl --each-answer", "own.csv"] {
        let table = sandbox.run(&format!("verify {inputs} --by LEVEL")).exits(1).err;
        let rows = Vec::from_iter(table.lines().rev().take(2));
        assert!(
            rows[1].starts_with("2 ") && rows[0].starts_with("10 ") && rows[0].contains("100.0%"),
            "{table}"
        );
        sandbox.run(&format!("verify {inputs} --by nope")).exits(2).says("no input has that field");
    }
}
