//! Orders with more columns, a given layout or a win rate, and those that are hard to fill.

use std::collections::HashSet;

use crate::common::{Run, Sandbox, pipe, run};
use crate::rules::order_of;

#[test]
fn more_columns_are_the_keys_and_leave_the_boards_as_they_are() {
    let with = "--with moves,difficulty,proof,size,fingerprint,prompt,hints,win-rate,board";
    let mut headers = HashSet::new();
    for kind in ["clock", "shisen", "onet", "clock+holes", "onet+fall"] {
        let order = format!("{} --count 12 --impossible 0.25 --unique", order_of(kind));
        let plain = run(&order).exits(0);
        let wide = run(&format!("{order} {with}")).exits(0).rows();
        let key = pipe(&format!("solve {with}"), plain.out).exits(0).rows();
        assert_eq!(wide.len(), 12);
        for (wide, key) in wide.iter().zip(&key) {
            assert_eq!(wide.as_object().unwrap().len(), 13);
            assert!(
                wide.as_object().unwrap().iter().all(|(name, value)| *value == key[name]),
                "{wide}"
            );
        }
        let table = run(&format!("{order} --with board --format csv")).exits(0).out;
        headers.insert(table.lines().next().unwrap().to_string());
    }
    assert_eq!(Vec::from_iter(headers), ["id,kind,board,states"]);
}

fn like(order: &str, board: &str) -> Run {
    Sandbox::new().shell(&format!("\"$PUZZLEKEY\" generate {order} --seed 1 --like '{board}'"))
}

#[test]
fn a_layout_is_dealt_anew_with_its_very_tiles() {
    let words = |board: &str| {
        let spaced = if board.contains(' ') { board.into() } else { board.replace("", " ") };
        Vec::from_iter(spaced.replace('/', " / ").split_whitespace().map(String::from))
    };
    let layout = |board: &str| {
        Vec::from_iter(
            words(board).into_iter().map(|word| Some(word).filter(|word| ".*/".contains(word))),
        )
    };
    let stock = |board: &str| {
        let mut words = words(board);
        words.sort();
        words
    };
    let onet = ". a a b b ./a a * * cat cat/a a d d e e/f f g g h h/. i i j j .";
    for (kind, model) in [
        ("onet", onet),
        ("onet+fall", onet),
        ("shisen", ".AABB./QQ**ZZ/CCDDEE/.FFGG."),
        ("clock+holes", "*000*/00000/00*00/00000/*000*"),
    ] {
        let set = like(&format!("{kind} --count 40 --unique --impossible 0.25"), model).exits(0);
        for board in set.column("board") {
            assert_eq!(layout(&board), layout(model));
            assert!(kind.starts_with("clock") || stock(&board) == stock(model), "{board}");
        }
        pipe("solve", set.out).exits(0).says("30 solved").says("10 impossible");
    }
    let set = like("onet --count 1 --empty 0 --wall X", "0 7 7/X 7 7").exits(0);
    assert_eq!(set.column("board"), [". 7 7/* 7 7"]);
}

#[test]
fn a_layout_that_cannot_be_dealt_is_refused() {
    like("onet --count 1", "1 1 1/2 2 2").exits(2).says("--like");
    like("onet --count 1", ". ./. .").exits(2).says("no tiles");
    like("shisen --count 1", "../..").exits(2).says("no tiles");
    like("clock --count 1", "0*/00").exits(2).says("clock+holes");
    like("onet --count 1 --walls 0.2", "1 1/2 2").exits(2).says("--walls");
    like("onet+inside --count 1", "1 * 1/* * *").exits(2).says("solvable");
}

#[test]
fn a_band_of_win_rates_holds() {
    for kind in ["onet", "onet+inside+fall"] {
        let order = format!("generate {kind} --size 6x8 --count 5 --seed 1 --win-rate 0.1..0.7");
        let key = pipe("solve --with win-rate", run(&order).exits(0).out).exits(0).says("5 solved");
        assert!(
            key.rows().iter().all(|row| (0.1..=0.7).contains(&row["win_rate"].as_f64().unwrap()))
        );
    }
    run("generate clock --count 1 --win-rate ..0.5").exits(2).says("--win-rate");
    run("generate onet --count 1 --win-rate 20..50").exits(2).says("0..1");
    run("generate onet --size 2 --count 1 --win-rate ..0.5").exits(2).says("change --win-rate");
}

/// For a deal: the distances within all pairs of equal tiles, and from each tile to its nearest equal.
fn distances(board: &str) -> [usize; 2] {
    let rows = board.split('/').enumerate();
    let tiles = Vec::from_iter(rows.flat_map(|(row, text)| {
        text.split(' ').enumerate().map(move |(col, name)| (name, row, col))
    }));
    let mut sums = [0; 2];
    for a in tiles.iter().filter(|tile| !".*".contains(tile.0)) {
        let equals = tiles.iter().filter(|&b| b.0 == a.0 && b != a);
        let steps = equals.map(|b| a.1.abs_diff(b.1) + a.2.abs_diff(b.2));
        sums = [sums[0] + steps.clone().sum::<usize>(), sums[1] + steps.min().unwrap()];
    }
    sums
}

/// The chance that an impossible deal has larger distances than a solvable one.
fn leaks(order: &str) -> [f64; 2] {
    let set = run(&format!("generate {order} --impossible 0.5 --seed 1")).exits(0);
    let key = pipe("solve --with board", set.out).exits(0).rows();
    let of_status = |status: &str| {
        let rows = key.iter().filter(|row| row["status"] == status);
        Vec::from_iter(rows.map(|row| distances(row["board"].as_str().unwrap())))
    };
    let (solved, impossible) = (of_status("solved"), of_status("impossible"));
    [0, 1].map(|which| {
        let pairs =
            impossible.iter().flat_map(|a| solved.iter().map(move |b| a[which].cmp(&b[which])));
        pairs.map(|order| f64::from(order as i8 + 1) / 2.0).sum::<f64>()
            / (solved.len() * impossible.len()) as f64
    })
}

#[test]
fn the_distances_between_equal_tiles_do_not_tell_the_impossible_deals() {
    let leaks = leaks("onet --size 6x8 --count 1200");
    assert!(leaks.iter().all(|leak| (0.45..0.55).contains(leak)), "{leaks:?}");
}

#[test]
#[ignore = "takes a minute"]
fn a_larger_order_is_filled_if_a_small_one_is() {
    let order = "generate onet --size 5x6 --impossible 0.5 --seed 1 --count 200";
    pipe("solve", run(order).exits(0).out).exits(0).says("100 impossible");
}

#[test]
fn unique_reaches_the_shisen_boards_that_the_usual_way_does_not() {
    let order = "generate shisen --size 3x3 --walls 0.22 --pairs 2 --seed 1";
    let set = run(&format!("{order} --count 320 --unique")).exits(0);
    let key = pipe("solve --with fingerprint", set.out).exits(0).says("320 solved");
    assert_eq!(HashSet::<String>::from_iter(key.column("fingerprint")).len(), 320);
    run(&format!("{order} --count 100")).exits(0).says("different boards; give --unique");
    assert_eq!(run("generate shisen --seed 1 --count 100 -q").exits(0).err, "");
}
