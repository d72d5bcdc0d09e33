//! Sets that are shaped as a game's levels: ramps, labels and outlines.

use std::collections::HashSet;

use serde_json::Value;

use crate::common::{Sandbox, pipe, run};

fn solvable(rows: &[Value], column: &str) -> Vec<f64> {
    let solved = rows.iter().filter(|row| row["status"] == "solved");
    solved.map(|row| row[column].as_f64().unwrap()).collect()
}

#[test]
fn a_ramp_has_as_many_boards_of_each_difficulty_in_order() {
    let sandbox = Sandbox::new();
    for (request, low, high) in
        [("clock --size 4", 3, 14), ("shisen --size 6", 2, 8), ("onet --size 4x6 --copies 2", 3, 6)]
    {
        let request =
            format!("generate {request} --difficulty {low}..{high} --ramp --seed 1 --count 101");
        sandbox.run(&format!("{request} -o old.csv")).exits(0);
        let old =
            sandbox.run("solve old.csv --with fingerprint --format jsonl").column("fingerprint");
        for flags in ["", "--exclude old.csv", "--unique --exclude old.csv --impossible 0.2"] {
            let set = |jobs| {
                sandbox
                    .run(&format!(
                        "{request} {flags} --with answer,difficulty,fingerprint -j {jobs}"
                    ))
                    .exits(0)
            };
            let made = set(1);
            assert_eq!(made.out, set(3).out);
            let difficulties = solvable(&made.rows(), "difficulty");
            let impossible = if flags.contains("--impossible") { 20 } else { 0 };
            assert!(
                difficulties.is_sorted() && difficulties.len() == 101 - impossible,
                "{difficulties:?}"
            );
            let fewest = difficulties.len() / (high + 1 - low);
            for value in low..=high {
                let count = difficulties.iter().filter(|&&other| other == value as f64).count();
                assert!(
                    count == fewest || count == fewest + 1,
                    "{request} {flags}: {difficulties:?}"
                );
            }
            let prints = HashSet::<String>::from_iter(made.column("fingerprint"));
            assert!(!flags.contains("--unique") || prints.len() == 101);
            assert!(flags.is_empty() || old.iter().all(|print| !prints.contains(print)));
        }
    }
}

#[test]
fn a_short_ramp_reaches_both_ends() {
    let set = run(
        "generate clock --size 5 --difficulty 2..10 --ramp --count 3 --seed 1 --with difficulty",
    );
    assert_eq!(set.column("difficulty"), ["2", "6", "10"]);
}

#[test]
fn a_ramp_falls_through_five_bands_of_win_rates() {
    let set = run(
        "generate onet+inside --size 4x6 --win-rate 0.2..1 --ramp --count 10 --seed 1 --with answer,win_rate",
    );
    let rates = solvable(&set.exits(0).rows(), "win_rate");
    assert_eq!(rates.len(), 10);
    for (index, rate) in rates.iter().enumerate() {
        let top = 1.0 - 0.16 * (index / 2) as f64;
        assert!((top - 0.1601..top + 0.0001).contains(rate), "{rates:?}");
    }
}

#[test]
fn a_ramp_that_cannot_be_filled_is_refused_and_writes_nothing() {
    for (request, cause) in [
        ("clock", "one range"),
        ("clock --difficulty 3..", "one range"),
        ("onet --difficulty 3..5 --win-rate ..0.5", "one range"),
        ("clock --size 2 --difficulty 1..400", "difficulty above"),
        ("shisen --difficulty 0..3", "difficulty below"),
        ("clock --size 3 --difficulty 1..6 --unique", "new boards ran out"),
    ] {
        assert_eq!(
            run(&format!("generate {request} --ramp --count 60 --seed 1")).exits(2).says(cause).out,
            ""
        );
    }
}

#[test]
fn a_set_can_carry_the_answers_of_its_key() {
    let set = run("generate shisen --count 20 --impossible 0.5 --seed 1 --with answer").exits(0);
    let key = pipe("solve --with answer", set.out.clone()).exits(0);
    assert_eq!(key.rows()[0].as_object().unwrap().len(), 5);
    for column in ["status", "answer"] {
        assert_eq!(set.column(column), key.column(column));
    }
    pipe("verify", set.out).exits(0);
}

#[test]
fn an_outline_is_filled_with_new_names() {
    let like = |copies| {
        run(&format!(
            "generate onet --count 5 --seed 1 --like .xxxx./xx**xx/.xxxx. --copies {copies}"
        ))
    };
    for board in like(4).exits(0).column("board") {
        assert_eq!(board.replace(' ', "").replace(['1', '2', '3'], "x"), ".xxxx./xx**xx/.xxxx.");
        assert!(["1", "2", "3"].iter().all(|name| board.matches(name).count() == 4));
    }
    like(8).exits(2).says("12 tiles");
    like(3).exits(2).says("pairs");
}
