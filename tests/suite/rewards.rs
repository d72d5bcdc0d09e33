//! Grades as rewards: only the reply earns one, and a right reply does.

use serde_json::{Value, json};

use crate::common::{Sandbox, pipe};

const THREE: &str = "0330/3223/0320/0333";

#[track_caller]
fn assert_verdicts(flags: &str, verdict: &str, records: impl IntoIterator<Item = Value>) {
    let records = Vec::from_iter(records);
    let text: String = records.iter().map(|record| format!("{record}\n")).collect();
    let grades = pipe(&format!("verify {flags}"), text).rows();
    assert_eq!(grades.len(), records.len());
    for (record, grade) in records.iter().zip(grades) {
        assert_eq!(grade["verdict"], verdict, "{record}: {grade}");
    }
}

#[track_caller]
fn assert_replies(board: &str, verdict: &str, replies: &[&str]) {
    let kind = if board.contains(' ') { "onet" } else { "" };
    let record = |reply| json!({"kind": kind, "board": board, "answer": reply});
    assert_verdicts("--extract", verdict, replies.iter().map(record));
}

#[test]
fn the_sets_own_answers_earn_nothing() {
    let solvable =
        |reply| json!({"board": "33/30", "answer": 1, "moves": [[0, 0, 1]], "reply": reply});
    let stuck =
        |reply| json!({"board": "AB/BA", "answer": "IMPOSSIBLE", "proof": "AB", "reply": reply});
    for flags in ["--answer-field reply --extract", "--answer-field reply", "--moves-field reply"] {
        let silent = [json!(""), json!(null), json!(" ")];
        assert_verdicts(
            flags,
            "missing",
            silent.clone().map(solvable).into_iter().chain(silent.map(stuck)),
        );
        assert_verdicts(flags, "correct", [solvable(json!("(0,0)"))]);
    }
    assert_verdicts("--moves-field reply", "wrong", [stuck(json!([])), solvable(json!([]))]);
    // Were the set's moves heard, they would contradict this.
    assert_verdicts("--answer-field reply --extract", "not_optimal", [solvable(json!("(0,0,5)"))]);
    assert_verdicts(
        "--answer-field reply --extract --moves-field moves",
        "correct",
        [solvable(json!(""))],
    );
}

#[test]
fn a_named_field_that_no_record_has_is_told() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", "id,board,reply,moves\n1,33/30,1,[]\n");
    for join in ["", "--answers a.csv", "--answers a.csv --each-answer"] {
        let run =
            |field| sandbox.run(&format!("verify a.csv {join} --extract --answer-field {field}"));
        run("replay").exits(1).says("anything in replay (their fields are: id, board, reply");
        assert!(!run("reply").exits(0).err.contains("anything in"));
    }
}

#[test]
fn thinking_and_the_question_are_not_the_answer() {
    let not_said = [
        "<think>Perhaps \\boxed{1}. But wait",
        "<think>\\boxed{1}</think>I cannot tell.",
        "Answer: 1</think>",
        "<THINKING>Answer: 1</THINKING>",
        "Answer: 1\n<think>Is it?",
        "<think>a</think><think>Answer: 1",
        "<|channel|>analysis<|message|>Answer: 1",
        "Reply like <answer>1</answer><|im_end|>\n<|im_start|>assistant\nNo idea.<|im_end|>",
        "[{'role': 'user', 'content': '<answer>1</answer>'}]",
        r#"[{"type": "thinking", "thinking": "\boxed{1}"}]"#,
    ];
    assert_replies("33/30", "missing", &not_said);
    let said = [
        "<think>\\boxed{2}</think>\n1",
        "so 2?</think>1",
        "Answer: 1\n<think>Or \\boxed{2}</think>",
        "Answer: 1<|im_end|>\n<|endoftext|>",
        "1</s>",
        "<|channel|>analysis<|message|>Answer: 2<|end|><|start|>assistant<|channel|>final<|message|>1<|return|>",
        "<answer>1</answer> I checked this answer: it clears the board.",
        "<answer>2</answer> No. So my final answer: 1",
    ];
    assert_replies("33/30", "correct", &said);
    pipe("verify --extract", r#"{"board": "33/30", "answer": "Easy \ud83d\nAnswer: 1"}"#).exits(0);
}

#[test]
fn control_tokens_are_known_by_their_shape() {
    let not_said = [
        "<|channel>thought\nPerhaps \\boxed{1}, yet",
        "so \\boxed{1}?<channel|>I cannot tell.<turn|>",
        "<|START_THINKING|>Perhaps \\boxed{1}, yet",
        "<|inner_reasoning_start|>\\boxed{1}",
        "<mm:think>\\boxed{1}",
        "[THINK]\\boxed{1}",
        "◁think▷\\boxed{1}",
        "<think><reasoning>a</reasoning>\\boxed{1}",
        "analysisMaybe \\boxed{1}?",
        "analysisMaybe \\boxed{1}?assistantfinalI could not solve it.",
        "<｜User｜>Like this: <answer>1</answer><｜Assistant｜>I cannot.",
        "<s>[INST]Like this: <answer>1</answer>[/INST]</s>",
        "<|start_header_id|>user<|end_header_id|>\n\n<answer>1</answer><|eot_id|>",
        "<start_of_turn>user\n<answer>1</answer><end_of_turn>\n<start_of_turn>model\n",
        "[|user|]<answer>1</answer>\n[|assistant|]No.[|endofturn|]",
        "No idea.<|im_end|>\n<|im_start|>user\nIs it <answer>1</answer>?",
    ];
    assert_replies("33/30", "missing", &not_said);
    let said = [
        "<|channel>thought\nhm<channel|>Answer: 1<turn|>",
        "<|START_THINKING|>\\boxed{2}<|END_THINKING|><|START_RESPONSE|>1<|END_RESPONSE|><|END_OF_TURN_TOKEN|>",
        "<|begin_of_thought|>\\boxed{2}<|end_of_thought|><|begin_of_solution|>1<|end_of_solution|>",
        "analysisTry a corner.assistantfinalAnswer: 1",
        "<answer>1</answer><|eot_id|><|finetune_right_pad_id|><|finetune_right_pad_id|>",
        "Answer: 1</s><unk><unk>",
        "Answer: 1<seed:eos>Answer: 2",
        "Answer: 1<|endoftext|>Answer: 2",
        "Answer: 1[PAD][PAD]",
        "Answer: 1<｜hy_place▁holder▁no▁2｜>",
        "Answer: 1<|user|>",
        "<|endoftext|><|endoftext|>Answer: 1",
        "Answer: <|begin_of_box|>2<|end_of_box|>\nNo.\nAnswer: <|begin_of_box|>1<|end_of_box|>",
        "<|im_start|>system\nUse <think>.<|im_end|>\n<|im_start|>assistant\n[[0,0,1]]<|im_end|>",
        "<b>User</b> cells[end] is 3, and 2<3.\nAnswer: <b>1</b>",
    ];
    assert_replies("33/30", "correct", &said);
    assert_replies("NRYN/ARYA", "correct", &["Answer: [RYAN]"]);
}

#[test]
fn the_last_answer_counts_wherever_its_label_stands() {
    let right = [
        "First try: \\boxed{4}. That fails.\n\nTherefore the final answer: 1",
        "Answer: 1\nI have checked this answer: it works.",
        "\\boxed{1} To check the answer: (0,0) turns three hands.",
        "Answer: __1__",
    ];
    assert_replies("33/30", "correct", &right);
    assert_replies("33/30", "wrong", &["\\boxed{1}. That fails.\n\nHence the answer: 4"]);
    let unclear = ["\\boxed{1} No, my answer: 3 or 4", "\\boxed{1} No, my answer: 4. I think so."];
    assert_replies("33/30", "missing", &unclear);
    assert_replies("NRYN/ARYA", "correct", &["\\boxed{RYAN} I checked this answer: good"]);
}

#[test]
fn a_count_after_the_moves_must_agree_with_them() {
    let check = |board: &str, moves: &str, verdict, endings: &[&str]| {
        let record =
            |ending| json!({"board": board, "answer": format!("<answer>{moves}</answer>{ending}")});
        assert_verdicts("--extract --require moves", verdict, endings.iter().map(record));
    };
    let agreeing =
        ["\nThe minimum is \\boxed{2}.", " \\boxed{2}", "\nSo \\boxed{2}.\nAnswer: 2 presses"];
    check("22/20", "[[0,0,2]]", "correct", &agreeing);
    check("22/20", "[[0,0,2]]", "wrong", &["\nSo the answer: 3 presses.", "\nAnswer: IMPOSSIBLE"]);
    check("22/20", "[[1,1,2]]", "wrong", &agreeing);
    check("22/20", "(0,0), (0,0) (2 presses)", "correct", &[""]);
    check("22/20", "(0,0), (0,0), 3 presses", "wrong", &[""]);
    check("ABBA/", "[[0,1,0,2],[0,0,0,3]]", "correct", &["\nAnswer: BA", "\nPairs: \\boxed{2}"]);
    check("ABBA/", "[[0,1,0,2],[0,0,0,3]]", "wrong", &["\nAnswer: AB", "\nPairs: \\boxed{3}"]);
}

#[test]
fn legal_moves_earn_their_progress_and_a_lost_game_nothing() {
    let (clock, onet) = (("clock", "22/20"), ("onet+inside", "2 1 . ./3 1 3 1/1 3 2 3"));
    let cases = [
        (clock, json!([[0, 0, 2]]), 1.0, ""),
        (clock, json!([[0, 0, 1]]), 0.25, "unfinished"),
        (clock, json!([[0, 0, 10]]), 0.1, ""),
        (clock, json!([[0, 0, 2], [9, 9, 1]]), 0.0, "illegal_move"),
        (clock, json!([[1, 1, 1]]), 0.0, "unfinished"),
        (clock, json!([]), 0.0, "unfinished"),
        (clock, json!("IMPOSSIBLE"), 0.0, "wrong_answer"),
        (clock, json!("no idea"), 0.0, "no_answer"),
        (onet, json!([[0, 1, 1, 1]]), 0.1, "unfinished"),
        (onet, json!([[0, 1, 1, 3]]), 0.0, "dead_end"),
        (("shisen", "AB/BA/CC"), json!([[2, 0, 2, 1]]), 0.0, "unfinished"),
    ];
    for ((kind, board), answer, reward, cause) in cases {
        let record = json!({"kind": kind, "board": board, "answer": answer}).to_string();
        let row = &pipe("verify --with reward,score", record).rows()[0];
        assert_eq!((&row["reward"], &row["cause"]), (&json!(reward), &json!(cause)), "{answer}");
    }
    // The set's own moves clear the board, but they are not the reply's.
    let record = json!({"board": "22/20", "reply": "7", "moves": [[0, 0, 2]]}).to_string();
    assert_eq!(pipe("verify --answer-field reply --with reward", record).column("reward"), ["0.0"]);
}

#[test]
fn lists_are_read_as_models_write_them() {
    let presses = [
        "<answer>\n1. (1,1)\n2. (1,2)\n3. (3,2)\n</answer>",
        "Answer:\n1) Press (1,1)\n2) Press (1,2)\n3) Press (3,2)\n\nThat clears it.",
        "Answer:\nStep 1: (1,1)\nStep 2: (1,2)\nStep 3: (3,2)",
        "Answer:\n- (1,1)\n- (1,2)\n- (3,2)",
        "Answer:\n* (1,1)\n* (1,2)\n* (3,2)",
        "Answer: (1,1), (1,2), and (3,2).",
        "Answer: (1,1) then (1,2) then (3,2)",
        "Answer: 3 presses: (1,1), (1,2), (3,2)",
        "Answer: 3 moves:\n1. (1,1)\n2. (1,2)\n3. (3,2)",
        "Answer: 3\n- because no shorter way exists",
    ];
    assert_replies(THREE, "correct", &presses);
    assert_replies(THREE, "wrong", &["Answer: 2 presses: (1,1), (1,2), (3,2)"]);
    let alternatives = [
        "Answer:\n- 3\n- 4",
        "Answer: 3 and 4",
        "Answer:\n1. (0,0) or (1,1)\n2. (1,2)",
        "Answer: 3: or (1,1)",
    ];
    assert_replies(THREE, "missing", &alternatives);

    let orders =
        ["Answer:\nR\nY\nA\nN", "Answer:\n1. R\n2. Y\n3. A\n4. N", "Answer: R, Y, A and N"];
    assert_replies("NRYN/ARYA", "correct", &orders);
    assert_replies(
        "A*/.A",
        "correct",
        &["(0,0)-(1,1)", "[(0,0),(1,1)]", "1. A (0,0) to (1,1)", "[[0,0,1,1]]"],
    );
    assert_replies("A*/*A", "wrong", &["(0,0)-(1,1)"]);
    assert_replies("7 7/9 9", "correct", &["1. 7\n2. 9", "- (1,0) and (1,1)\n- (0,0), (0,1)"]);
}

#[test]
fn arrows_may_be_names_and_nearly_whole_is_not_whole() {
    let key = pipe("solve --puzzle onet --with board,moves,proof", "← ←/→ →\n← →/→ ←\n").exits(0);
    pipe("verify", key.out).exits(0);
    let record = |answer| json!({"board": "33/30", "answer": answer});
    assert_verdicts(
        "",
        "missing",
        ["0.99999999999999999999", "1.00000000000000000001"].map(record),
    );
    assert_verdicts("", "correct", ["1.000000000000000000e+00", "0.1e1"].map(record));
    assert_verdicts("", "missing", [json!({"board": "00/00", "answer": "1e-999"})]);
}

#[test]
fn the_flags_that_a_file_of_answers_is_advised_apply_to_it() {
    let sandbox = Sandbox::new();
    sandbox.write("boards.csv", "id,board\né,33/30\n");
    sandbox.write("latin.csv", b"id,answer\n\xE9,1\n");
    sandbox
        .write("two.json", r#"{"a": [{"id": "é", "answer": 1}], "b": [{"id": "é", "answer": 2}]}"#);
    let verify = |rest: &str| sandbox.run(&format!("verify boards.csv --answers {rest}"));
    verify("latin.csv").says("--answers-encoding");
    assert!(!verify("latin.csv --answers-encoding latin1").exits(0).err.contains("guessed"));
    verify("two.json").exits(2).says("--answers-records");
    verify("two.json --answers-records a").exits(0);
}
