//! What a dataset holds, as JSON and on the screen.

use std::collections::{BTreeMap, HashSet};

use serde_json::{Value, json};

use crate::common::{Sandbox, pipe};

#[test]
fn the_counts_are_those_of_a_key() {
    let sandbox = Sandbox::new().with_env("PUZZLEKEY_CHUNK_BYTES", 2000);
    let set = |request: &str| sandbox.run(&format!("generate {request} --with board")).exits(0).out;
    let small = |seed| {
        set(&format!(
            "clock --size 4 --states 2 --difficulty 1..3 --impossible 0.2 --count 400 --seed {seed}"
        ))
    };
    sandbox.write("a.jsonl", small(1) + &set("shisen --size 4 --count 50 --seed 1"));
    sandbox.write("empty.csv", "");
    sandbox.write("b.jsonl", set("onet+inside --size 4 --count 9 --seed 1") + &small(2));
    let names = ["a.jsonl", "empty.csv", "b.jsonl", "b.jsonl"];
    let census = &sandbox.run(&format!("stats {} --json", names.join(" "))).exits(0).rows()[0];

    let mut earlier = HashSet::new();
    let mut groups = BTreeMap::<String, Vec<Value>>::new();
    for (index, name) in names.into_iter().enumerate() {
        let key =
            sandbox.run(&format!("solve {name} --with fingerprint,difficulty --format jsonl"));
        let prints = key.column("fingerprint");
        let own = HashSet::<String>::from_iter(prints.clone());
        let seen_before = prints.iter().filter(|print| earlier.contains(*print)).count();
        let counts = json!({"input": name, "records": prints.len(), "duplicates": prints.len() - own.len(), "seen_before": seen_before});
        assert_eq!(census["inputs"][index], counts);
        earlier.extend(own);
        key.rows()
            .into_iter()
            .for_each(|row| groups.entry(row["kind"].to_string()).or_default().push(row));
    }
    assert!(census["inputs"][2]["seen_before"].as_u64() > Some(0));
    let found = census["groups"].as_array().unwrap();
    assert_eq!(Vec::from_iter(found.iter().map(|group| &group["records"])), [1200, 50, 18]);
    assert_eq!(
        [&found[0]["rows"], &found[0]["cols"], &found[0]["states"], &found[0]["impossible"]],
        [4, 4, 2, 240]
    );
    for group in found {
        let mut difficulty = BTreeMap::<String, u64>::new();
        for row in groups[&group["kind"].to_string()].iter().filter(|row| row["status"] == "solved")
        {
            *difficulty.entry(row["difficulty"].to_string()).or_default() += 1;
        }
        assert_eq!(
            (&group["solved"], &group["difficulty"]),
            (&json!(difficulty.values().sum::<u64>()), &json!(difficulty))
        );
    }
}

#[test]
fn causes_that_differ_in_numbers_or_cells_are_one() {
    let causes: [&[(&str, &str)]; 5] = [
        &[("", "3?/30"), ("", "33/3!"), ("", "AA/B;"), ("", "33/3'"), ("", "33/3\"")],
        &[("", "AAA/..."), ("", "B./.."), ("", "CCCC/...."), ("", "Z/")],
        &[("", "33/3"), ("", "3/33"), ("", "AA/BB/CCC")],
        &[("onet", "cat cat cat/. . ."), ("onet", "7 ./. .")],
        &[("", "39/30"), ("", "33/35")],
    ];
    let records = causes
        .concat()
        .into_iter()
        .map(|(kind, board)| format!("{}\n", json!({"kind": kind, "board": board})));
    let census = &pipe("stats --json", String::from_iter(records)).exits(1).rows()[0];
    let found = census["invalid"].as_array().unwrap().iter();
    let found = Vec::from_iter(
        found.map(|cause| (cause["records"].as_u64().unwrap(), cause["first"].as_str().unwrap())),
    );
    assert_eq!(
        found,
        [
            (5, "<stdin>:1"),
            (4, "<stdin>:6"),
            (3, "<stdin>:10"),
            (2, "<stdin>:13"),
            (2, "<stdin>:15")
        ],
        "{census}"
    );
}

#[test]
fn the_screen_fits_80_columns_whatever_the_dataset_holds() {
    let sandbox = Sandbox::new();
    let kind = "clock+holes+wrap+press=0001000/0000000/0000000/1001001/0000000/0000000/0001000";
    let mut records = format!("kind,board\n{kind},33/30\n,\u{1b}[2J{}\n", "가".repeat(90));
    records.extend((1..=30).map(|cols| format!(",{}/\n", "3".repeat(cols))));
    records += &sandbox
        .run("generate clock --count 300 --seed 1 --difficulty 1..150")
        .column("board")
        .iter()
        .map(|board| format!(",{board}\n"))
        .collect::<String>();
    let name = format!("{}\u{1b}.csv", "가".repeat(60));
    sandbox.write(&name, records);
    let screen = sandbox.run(&format!("stats {name}")).exits(1).out;
    let width = |line: &str| line.chars().count() + line.matches('가').count();
    assert!(screen.lines().all(|line| width(line) <= 80) && !screen.contains('\u{1b}'), "{screen}");
    assert!(screen.lines().any(|line| line.starts_with("12 more ")), "{screen}");
    let chart = screen
        .split("difficulty of clock 8×8, 4 states\n")
        .nth(1)
        .unwrap()
        .split("\n\n")
        .next()
        .unwrap();
    assert!(
        chart.lines().count() == 12
            && chart.lines().all(|line| line.contains('–') && line.contains('█')),
        "{chart}"
    );
}

#[test]
fn the_exit_codes_are_those_of_solve() {
    assert_eq!(pipe("stats", "").exits(0).out.lines().next(), Some("0 records"));
    let undecided = pipe("stats --json --max-search 1", "0330/3223/0320/0333\n").exits(1);
    assert_eq!(undecided.rows()[0]["groups"][0]["undecided"], 1);
    assert_eq!(pipe("stats", "board\n11/10\n").exits(2).says("--states").out, "");
}
