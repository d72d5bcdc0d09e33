//! Sets that give nothing away.

use std::collections::{BTreeMap, HashSet};

use crate::common::{Sandbox, pipe, run};
use crate::generate::key_of;

/// Each hand, empty cells, walls, and equal neighbours: all of them, and those that are not blank.
fn simple_counts(board: &str) -> BTreeMap<String, usize> {
    let cells_of = |row: &str| -> Vec<String> {
        if row.contains(' ') {
            row.split(' ').map(String::from).collect()
        } else {
            row.chars().map(String::from).collect()
        }
    };
    let grid: Vec<_> = board.split_terminator('/').map(cells_of).collect();
    let mut counts = BTreeMap::new();
    for (row, cells) in grid.iter().enumerate() {
        for (col, cell) in cells.iter().enumerate() {
            *counts.entry(cell.clone()).or_default() += 1;
            let neighbours = [cells.get(col + 1), grid.get(row + 1).map(|below| &below[col])];
            let equal = neighbours.iter().filter(|&&other| other == Some(cell)).count();
            *counts.entry("equal".into()).or_default() += equal;
            *counts.entry("equal and not blank".into()).or_default() +=
                if "0.*".contains(cell) { 0 } else { equal };
        }
    }
    counts
}

/// The best balanced accuracy with which a threshold on one count finds the impossible half.
pub fn best_guess(order: &str, count: usize) -> f64 {
    let key = key_of(&format!("{order} --count {count} --impossible 0.5"));
    let counts: Vec<_> = key.column("board").iter().map(|board| simple_counts(board)).collect();
    let signs: Vec<i32> = key
        .column("status")
        .iter()
        .map(|status| if status == "impossible" { 1 } else { -1 })
        .collect();
    assert_eq!(signs.iter().sum::<i32>(), 0, "{order}");
    let mut best = 0;
    for name in HashSet::<&String>::from_iter(counts.iter().flat_map(BTreeMap::keys)) {
        let mut by_value = BTreeMap::<usize, i32>::new();
        for (counts, sign) in counts.iter().zip(&signs) {
            *by_value.entry(counts.get(name).copied().unwrap_or(0)).or_default() += sign;
        }
        let mut below = 0;
        for signs in by_value.values() {
            below += signs;
            best = best.max(below.abs());
        }
    }
    0.5 + f64::from(best) / count as f64
}

#[test]
fn no_simple_count_tells_impossible_boards_from_solvable_ones() {
    let orders = [
        "clock --size 9 --difficulty 2..4",
        "clock --size 9 --difficulty 1..3 --unique",
        "clock --size 9 --states 2 --difficulty 10..20",
        "clock --size 5 --states 2 --difficulty 2..3",
        "clock --size 5 --states 2 --difficulty 14..15",
        "clock --size 5 --states 3",
        "clock --size 4 --difficulty 1..3",
        "clock --size 3 --states 7 --difficulty 2..5",
        "shisen",
        "shisen --difficulty 1..2",
        "shisen --size 4 --difficulty 1..2",
        "shisen --size 6 --difficulty 1..2",
        "shisen --size 3",
        "shisen --size 6 --walls 0.3 --difficulty 2..3",
        "shisen --size 20 --difficulty 1..2",
        "shisen --pairs 2",
        "shisen --pairs 1 --walls 0.2",
    ];
    for order in orders {
        let accuracy = best_guess(order, 2000);
        assert!(accuracy <= 0.6, "{order}: {accuracy}");
    }
    // A cleared board shows that it is solvable, and the measure must see that.
    assert!(best_guess("clock --size 4 --difficulty 0..1", 400) > 0.7);
}

#[test]
fn different_orders_with_one_seed_are_unrelated() {
    let orders = [
        "--size 8",
        "--size 12",
        "--size 13",
        "--size 12 --impossible 0.1",
        "--size 12 --difficulty 9..13",
    ];
    let answers = |order| key_of(&format!("shisen --count 200 {order}")).column("answer");
    let mut all = orders.map(answers).concat();
    all.extend(key_of("shisen --count 20").column("answer"));
    all.retain(|answer| answer != "IMPOSSIBLE");
    assert_eq!(HashSet::<&String>::from_iter(&all).len(), all.len());

    let set = |flags| run(&format!("generate clock --count 5 --seed 1 {flags}")).column("board");
    assert_eq!(set(""), set("--states 4 --size 8 --id-prefix x"));
}

#[test]
fn large_shisen_boards_use_their_area() {
    for flags in ["", "--difficulty 2..4", "--difficulty 20..26", "--walls 0.2 --impossible 0.5"] {
        let boards = key_of(&format!("shisen --count 100 --size 20 {flags}")).column("board");
        let rows = boards.iter().flat_map(|board| board.split('/'));
        assert!(rows.filter(|row| row.contains(char::is_uppercase)).count() >= 1100, "{flags}");
    }
}

#[test]
fn renamed_boards_do_not_leak() {
    let sandbox = Sandbox::new();
    let order = "generate shisen --size 4 --count 1500 --unique";
    sandbox.run(&format!("{order} --seed 1 -o train.csv")).exits(0);
    sandbox
        .run(&format!("{order} --seed 2 --exclude train.csv --id-prefix test- -o test.csv"))
        .exits(0);
    let key = sandbox.run("solve train.csv test.csv --with fingerprint --format jsonl");
    assert_eq!(HashSet::<String>::from_iter(key.column("fingerprint")).len(), 3000);
    assert_eq!(key.column("id")[1499..1502], ["1500", "test-1", "test-2"]);
}

#[test]
fn a_prefix_stays_text() {
    let set = run("generate clock --count 1 --seed 1 --id-prefix =a,\" --format csv").exits(0).out;
    assert!(set.contains("\n\"'=a,\"\"1\",clock"), "{set}");
}

#[test]
fn the_median_of_a_costly_size_is_filled() {
    let set = run("generate clock --size 19 --difficulty 430 --count 30 --seed 1").exits(0);
    assert_eq!(pipe("solve", set.out).column("answer"), ["430"; 30]);
    run("generate clock --size 19 --difficulty 520 --count 1")
        .exits(2)
        .says("giving up at the search limit");
}

#[test]
fn a_size_without_impossible_boards_names_some_that_have_them() {
    for states in [2, 4, 7] {
        let order = format!("generate clock --count 2 --impossible 0.5 --states {states}");
        let refusal = run(&format!("{order} --size 6")).exits(2).err;
        let sizes = refusal.split("try --size ").nth(1).unwrap().trim().replace(" or", ",");
        for size in sizes.split(", ") {
            run(&format!("{order} --size {size}")).exits(0);
        }
    }
}

#[test]
fn an_order_whose_impossible_boards_would_show_is_refused() {
    let orders = [
        ("shisen --size 4 --difficulty 1", "side by side"),
        ("shisen --size 5 --difficulty 1", "side by side"),
        ("shisen --size 2", "cannot be hidden"),
        ("shisen --size 1x8", "cannot be hidden"),
        ("clock --size 1x2", "cannot be hidden"),
        ("clock --size 9 --difficulty 0", "cannot be hidden"),
    ];
    for (order, cause) in orders {
        let refused = run(&format!("generate {order} --impossible 0.5 --count 20 --seed 1"));
        assert_eq!(refused.exits(2).says(cause).says("--difficulty").out, "", "{order}");
    }
}

#[test]
fn there_is_one_generator() {
    let set = |flag: &str| run(&format!("generate shisen --count 9 --seed 1 -q {flag}"));
    let plain = set("").exits(0);
    assert_eq!((plain.out, plain.err), (set("--edition 2").out, String::new()));
    set("--edition 1").exits(2).says("leave --edition out");
}
