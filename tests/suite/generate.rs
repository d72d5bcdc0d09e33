use std::collections::{HashMap, HashSet};

use crate::common::{ROOT, Run, Sandbox, pipe, run};

pub fn key_of(order: &str) -> Run {
    pipe("solve --with difficulty,board", run(&format!("generate {order} --seed 1")).exits(0).out)
        .exits(0)
}

/// The least of a board's rotations and reflections.
fn class_of(board: &str) -> Vec<Vec<u8>> {
    let mut grid: Vec<Vec<u8>> = board.split_terminator('/').map(|row| row.into()).collect();
    let mut images = Vec::new();
    for _ in 0..4 {
        grid =
            (0..grid[0].len()).map(|col| grid.iter().rev().map(|row| row[col]).collect()).collect();
        images.extend([grid.clone(), grid.iter().rev().cloned().collect()]);
    }
    images.into_iter().min().unwrap()
}

/// Each line is an order and the hash of its set. Users' seeds depend on them: never change one.
#[test]
fn seeds_give_the_same_sets_for_ever_at_any_jobs() {
    let golden = std::fs::read_to_string(format!("{ROOT}/tests/fixtures/generated.txt")).unwrap();
    assert!(golden.lines().count() > 10);
    for (hash, order) in golden.lines().map(|line| line.split_once(' ').unwrap()) {
        for (jobs, chunk) in [(1, 1 << 18), (8, 700)] {
            let set = Sandbox::new()
                .with_env("PUZZLEKEY_CHUNK_BYTES", chunk)
                .run(&format!("generate {order} -j {jobs}"))
                .exits(0)
                .out;
            assert_eq!(
                format!("{:032x}", twox_hash::XxHash3_128::oneshot(set.as_bytes())),
                hash,
                "{order}"
            );
        }
    }
}

#[test]
fn a_drawn_seed_is_printed_and_neighbouring_seeds_are_unrelated() {
    let drawn = run("generate clock --count 3 -q").exits(0).says("makes this set again");
    let seed = drawn.err.split(' ').nth(2).unwrap();
    assert_eq!(run(&format!("generate clock --count 3 --seed {seed}")).out, drawn.out);
    let boards: HashSet<_> = (0..5)
        .flat_map(|seed| run(&format!("generate clock --count 200 --seed {seed}")).column("board"))
        .collect();
    assert_eq!(boards.len(), 1000);
}

#[test]
fn clock_boards_are_uniform_over_the_solvable_ones() {
    for (flags, solvable) in
        [("--size 2x3 --states 2", 16), ("--size 1x2 --states 6", 6), ("--size 2", 256)]
    {
        let mut counts = HashMap::<_, f64>::new();
        let key = key_of(&format!("clock --count {} {flags}", 100 * solvable));
        assert!(key.column("status").iter().all(|status| status == "solved"));
        key.column("board").into_iter().for_each(|board| *counts.entry(board).or_default() += 1.0);
        let chi_squared: f64 = counts.values().map(|count| (count - 100.0).powi(2) / 100.0).sum();
        assert_eq!(counts.len(), solvable);
        assert!(
            chi_squared < solvable as f64 + 5.0 * (2.0 * solvable as f64).sqrt(),
            "{flags}: {chi_squared}"
        );
    }
}

#[test]
fn difficulty_is_what_the_solver_measures() {
    let orders = [
        ("clock", 3, 3),
        ("clock", 185, 192),
        ("clock --size 4", 15, 17),
        ("clock --size 5 --states 2", 15, 15),
        ("clock --size 9 --states 3", 20, 22),
        ("shisen", 26, 26),
        ("shisen --size 6", 1, 1),
        ("shisen --size 60x90 --walls 0.1", 18, 20),
        ("shisen --size 1x30", 14, 15),
    ];
    for (order, low, high) in orders {
        for row in key_of(&format!("{order} --count 20 --difficulty {low}..{high}")).rows() {
            assert!(
                row["status"] == "solved"
                    && (low..=high).contains(&row["difficulty"].as_u64().unwrap()),
                "{order}: {row}"
            );
        }
    }
}

#[test]
fn shisen_boards_are_tangled_and_hold_what_was_asked() {
    for (flags, tiles, walls) in [
        ("", 52, 0),
        ("--size 30 --walls 0.5", 52, 450),
        ("--size 5x6 --pairs 9 --walls 0.2", 18, 6),
        ("--size 30 --walls 0.3", 52, 270),
        ("--size 20 --walls 0.8", 52, 320),
        ("--size 2x90", 52, 0),
    ] {
        let mut untangled = 0;
        for row in key_of(&format!("shisen --count 100 {flags}")).rows() {
            let (board, answer) = (row["board"].as_str().unwrap(), row["answer"].as_str().unwrap());
            assert_eq!(
                (board.matches(char::is_uppercase).count(), board.matches('*').count()),
                (tiles, walls)
            );
            assert_eq!(row["status"], "solved", "{row}");
            untangled += usize::from(answer.as_bytes().is_sorted());
        }
        assert!(untangled <= 100 / tiles, "{flags}: {untangled}");
    }
}

#[test]
fn the_impossible_quota_is_exact_and_mixed_through_the_set() {
    for order in [
        "clock --size 5",
        "shisen",
        "shisen --size 40 --pairs 3 --walls 0.1",
        "clock --size 4 --unique --difficulty 6..8",
    ] {
        let statuses = key_of(&format!("{order} --count 400 --impossible 0.3")).column("status");
        let quarters: Vec<_> = statuses
            .chunks(100)
            .map(|quarter| quarter.iter().filter(|status| *status == "impossible").count())
            .collect();
        assert!(
            quarters.iter().sum::<usize>() == 120 && quarters.iter().all(|&count| count > 10),
            "{order}: {quarters:?}"
        );
    }
}

#[test]
fn unique_and_exclude_see_through_rotations_and_reflections() {
    let classes = |set: Run| {
        set.exits(0).column("board").iter().map(|board| class_of(board)).collect::<HashSet<_>>()
    };
    assert_eq!(classes(run("generate clock --size 2 --count 55 --unique --seed 1")).len(), 55);
    let sandbox = Sandbox::new();
    let train = sandbox.run("generate clock --size 2x3 --count 40 --unique --seed 1");
    sandbox.write("train.jsonl", &train.out);
    let (train, test) = (
        classes(train),
        classes(
            sandbox.run("generate clock --size 3x2 --count 500 --exclude train.jsonl --seed 1"),
        ),
    );
    assert!(train.len() == 40 && test.len() > 20 && train.is_disjoint(&test));
    sandbox
        .run("generate clock --count 1 --exclude train.jsonl -o train.jsonl")
        .exits(2)
        .says("both an input");
}

#[test]
fn an_order_that_cannot_be_filled_delivers_nothing() {
    let orders = [
        ("clock --count 9 --impossible 0.5", "every 8x8 clock board"),
        ("clock --count 500 --size 2 --unique", "ran out"),
        ("clock --count 6000 --difficulty 3 --unique", "ran out"),
        ("clock --count 1 --size 5 --states 2 --difficulty 16..", "above 15"),
        ("clock --count 1 --size 39 --difficulty 900", "cannot be measured"),
        ("clock --count 1 --size 65", "64x64"),
        ("clock --count 1 --pairs 3", "for shisen"),
        ("clock --count 1 --difficulty 5..3", "empty"),
        ("shisen --count 1 --size 3 --pairs 5", "need 10 cells"),
        ("shisen --count 1 --pairs 4 --difficulty 5", "above 4"),
        ("shisen --count 5 --size 2 --unique", "ran out"),
        ("shisen --count 3 --size 2 --unique", "ran out after 1 of 3"),
        ("shisen --count 1 --size 2 --pairs 1 --walls 0.25 --impossible 1", "found no impossible"),
    ];
    for (order, reason) in orders {
        assert_eq!(
            run(&format!("generate {order} --seed 1 --format csv")).exits(2).says(reason).out,
            "",
            "{order}"
        );
    }
}

#[test]
fn excluding_a_folder_whose_data_would_be_passed_over_is_refused() {
    for names in [&["part-0.parquet"][..], &["day=1/a.csv", "b.csv"], &["a.key.csv"], &["part-0"]] {
        let sandbox = Sandbox::new();
        names.iter().for_each(|name| sandbox.write(&format!("train/{name}"), "board\nAA\n"));
        let run = sandbox.run("generate clock --count 1 --seed 1 --exclude train");
        assert_eq!(run.exits(2).says(names[0].split('/').next().unwrap()).out, "");
    }
    let sandbox = Sandbox::new();
    sandbox.write("train/a.csv", "board\nAA/\n");
    sandbox.write("train/README.md", "");
    sandbox.run("generate clock --count 1 --exclude train").exits(0).says("README.md");
}
