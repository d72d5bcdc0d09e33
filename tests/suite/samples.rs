//! Many answers to one board, as providers' batch files hold them.

use serde_json::{Value, json};

use crate::common::Sandbox;

const RIGHT: &str = "<answer>[[0, 0, 1]]</answer>";
const WRONG: &str = "<answer>[[1, 1, 1]]</answer>";

fn with_boards() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("set.jsonl", r#"{"id":"q-s1","board":"33/30"}"#);
    sandbox
}

#[test]
fn each_providers_batch_output_can_be_graded_by_a_given_path() {
    type Record = fn(&str, &str) -> Value;
    let providers: [(&str, &str, Record); 4] = [
        ("custom_id", "response.body.choices.0.message.content", |id, text| {
            let choice = json!({"index": 0, "message": {"role": "assistant", "content": text}});
            json!({"id": "batch_req_1", "custom_id": id, "response": {"body": {"choices": [choice]}}})
        }),
        ("custom_id", "response.body.output.-1.content.0.text", |id, text| {
            let output =
                json!([{"type": "reasoning"}, {"type": "message", "content": [{"text": text}]}]);
            json!({"id": "batch_req_1", "custom_id": id, "response": {"body": {"output": output}}})
        }),
        ("custom_id", "result.message.content.-1.text", |id, text| {
            let content =
                json!([{"type": "thinking", "thinking": RIGHT}, {"type": "text", "text": text}]);
            json!({"custom_id": id, "result": {"type": "succeeded", "message": {"content": content}}})
        }),
        ("key", "response.candidates.0.content.parts.-1.text", |id, text| {
            let parts = json!([{"thought": true, "text": RIGHT}, {"text": text}]);
            json!({"key": id, "response": {"candidates": [{"content": {"parts": parts}}]}})
        }),
    ];
    for (id_field, path, record) in providers {
        let failed = json!({id_field: "q-s1-s2", "response": null, "error": {"code": "expired"}});
        let sandbox = with_boards();
        sandbox.write(
            "out.jsonl",
            format!("{}\n{}\n{failed}\n", record("q-s1-s0", RIGHT), record("q-s1-s1", WRONG)),
        );
        let grades = sandbox.run(&format!(
            "verify set.jsonl --answers out.jsonl --each-answer --extract --sample-mark -s \
             --answers-id-field {id_field} --answer-field {path}"
        ));
        assert_eq!(grades.column("verdict"), ["correct", "wrong", "missing"], "{}", grades.err);
        assert_eq!(grades.column("id"), ["q-s1"; 3]);
    }
}

#[test]
fn a_star_gives_each_sample_a_numbered_row() {
    let sandbox = with_boards();
    let choices = json!([{"text": WRONG}, {"refusal": "no"}, {"text": RIGHT}]);
    let records = [json!({"id": "q-s1", "choices": choices}), json!({"id": "q-s1", "choices": []})];
    sandbox.write("out.jsonl", format!("{}\n{}\n", records[0], records[1]));
    let verify = "verify set.jsonl --answers out.jsonl --extract --answer-field choices.*.text";
    let grades = sandbox.run(&format!("{verify} --each-answer")).exits(1);
    assert_eq!(grades.column("verdict"), ["wrong", "missing", "correct", "missing"]);
    assert_eq!(grades.column("sample"), ["0", "1", "2", "0"]);
    sandbox.run(verify).exits(2).says("--each-answer");
}

#[test]
fn the_mark_also_serves_one_answer_a_board() {
    let sandbox = with_boards();
    sandbox.write("out.csv", "id,answer\nq-s1#0,1\n");
    let grades = sandbox.run("verify set.jsonl --answers out.csv --sample-mark #").exits(0);
    assert_eq!(grades.column("verdict"), ["correct"]);
}
