use crate::common::{Sandbox, pipe, run};

#[test]
fn a_clock_shows_arrows_or_digits_beside_its_presses() {
    assert_eq!(
        run("show --board 33/30").exits(0).out,
        "clock 2×2: 1 press\n\nboard      presses\n← ←        1 ·\n← ↑        · ·\n"
    );
    assert!(run("show --board 22/20 --states 3").out.contains("2 2        1 ·\n2 0"));
}

#[test]
fn shisen_shows_each_path() {
    let shown = run("show --board A../*.A").exits(0).out;
    assert!(shown.contains("A───┐\n") && shown.contains("1. A (0,0)→(0,2)→(1,2)"), "{shown}");
}

#[test]
fn an_impossible_board_says_why() {
    assert!(
        run("show --board ABAB/")
            .exits(0)
            .out
            .contains("A is blocked by B at (0, 1).\nB is blocked by A at (0, 2).")
    );
    assert!(
        run("show --board 10/ --states 4").exits(0).out.contains("No press changes that remainder")
    );
}

#[test]
fn records_are_picked_limited_and_kept_harmless() {
    let input = "id,board\n\x1b[31m,AA\nb,A\nc,CC\n";
    let all = pipe("show", input).exits(1).out;
    assert!(!all.contains('\x1b') && all.contains("b  invalid: <stdin>:3: tile A"), "{all}");
    assert!(pipe("show --id c", input).exits(0).out.starts_with("c  shisen 1×2: C\n"));
    pipe("show --id c --id z", input).exits(1).says("no record has the id z");
    assert_eq!(
        pipe("show", "AA/\n".repeat(500))
            .exits(0)
            .says("only the first 100")
            .out
            .matches("shisen")
            .count(),
        100
    );
    assert_eq!(pipe("show --limit 2", "AA/\nAA/\n").err, "");
}

#[test]
fn the_page_stands_alone_escapes_its_text_and_keeps_answers_apart() {
    let sandbox = Sandbox::new();
    let input = "id,board\n<script>사천성,NRYN/ARYA\n2,33/30\n3,<b>\n";
    sandbox.pipe("show --title <i>&퍼즐 -o key.html", input).exits(1);
    let page = sandbox.read("key.html");
    for markup in ["<script", "<i>", "http", "src=", "url("] {
        assert!(!page.contains(markup), "{markup}");
    }
    let (puzzles, answers) = page.split_once("<section class=\"answers\">").unwrap();
    for text in [
        "&lt;i&gt;&amp;퍼즐",
        "&lt;script&gt;사천성",
        "Invalid record",
        "one bend",
        "twelve o'clock",
    ] {
        assert!(puzzles.contains(text), "{text}");
    }
    assert!(
        !puzzles.contains("RYAN") && !puzzles.contains("<polyline") && answers.contains("RYAN")
    );
    assert_eq!(answers.matches("<polyline").count(), 4);
    assert!(answers.contains("Difficulty 2") && !puzzles.contains("Difficulty"));
    sandbox.pipe("show -o key.pdf", input).exits(2).says("print the page");
}

#[test]
fn a_long_page_keeps_its_cards_in_order() {
    let sandbox = Sandbox::new();
    let input = "AA/\n".repeat(2500) + "22/20\n";
    sandbox.pipe("show --limit 0 --states 3 -o key.html", input).exits(0);
    let page = sandbox.read("key.html");
    let number = |rest: &str| rest.split('<').next().unwrap().parse::<usize>().unwrap();
    let numbers = page.split("<span class=\"count\">").skip(1).map(number);
    assert!(numbers.eq((1..=2501).chain(1..=2501)));
    assert!(page.contains("id=\"hand3-2\"") && page.ends_with("</html>"));
}

#[test]
fn the_sheet_that_is_handed_out_says_nothing_of_the_solution() {
    let sheet = |flags: &str, board: &str| {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("show --board {board} {flags} -o key.html"));
        let page = sandbox.read("key.html");
        let (puzzles, answers) = page.split_once("<section class=\"answers\">").unwrap();
        // Only the hands may differ.
        (puzzles.replace("#hand4-3", "#hand4-0"), answers.contains("1 press"))
    };
    let (solved, has_answer) = sheet("", "3300/3000/0000/0000");
    assert!(has_answer);
    assert_eq!(sheet("", "3000/0000/0000/0000").0, solved);
    assert_eq!(sheet("--max-search 0", "3300/3000/0000/0000").0, solved);
}

#[test]
fn a_part_has_only_its_own_sheets() {
    let sandbox = Sandbox::new();
    let page = |flags: &str| {
        sandbox.run(&format!("show --board NRYN/ARYA {flags} -o key.html")).exits(0);
        let page = sandbox.read("key.html");
        ["class=\"puzzles\"", "class=\"answers\"", "RYAN"].map(|text| page.contains(text))
    };
    assert_eq!(page("--part puzzles"), [true, false, false]);
    assert_eq!(page("--part answers"), [false, true, true]);
    let shown = run("show --board NRYN/ARYA --part puzzles").exits(0).out;
    assert!(shown.contains("N R Y N") && !shown.contains("RYAN"), "{shown}");
}

#[test]
fn a_sheet_has_lamps_numbered_lines_one_label_and_a_word_on_walls() {
    let sandbox = Sandbox::new();
    let page = |input: &str| {
        sandbox.pipe("show --states 2 --part puzzles -o key.html", input).exits(0);
        sandbox.read("key.html")
    };
    let lamps = page("id,board\nfirst,110/100\n");
    assert!(lamps.contains("lamp") && !lamps.contains("o'clock") && !lamps.contains("is a wall"));
    assert_eq!(lamps.matches("href=\"#hand2-1\"").count(), 3);
    assert_eq!(lamps.matches("first").count(), 1);
    let axes = lamps.split("<g class=\"axis\">").nth(1).unwrap().split("</g>").next().unwrap();
    let numbers = axes.split_terminator("</text>").map(|text| text.rsplit('>').next().unwrap());
    assert!(numbers.eq(["0", "1", "2", "0", "1"]), "{axes}");
    assert!(page("A../*.A\n").contains("is a wall"));
}

#[test]
fn a_large_onet_answer_is_one_picture_or_a_list_on_paper() {
    let sandbox = Sandbox::new();
    for (kind, steps) in [("onet", 0), ("onet+fall=up-down", 72)] {
        sandbox.run(&format!("generate {kind} --count 1 --seed 1 -o set.csv")).exits(0);
        sandbox.run("show set.csv -o key.html").exits(0);
        let page = sandbox.read("key.html");
        let (puzzles, answers) = page.split_once("<section class=\"answers\">").unwrap();
        assert!(puzzles.contains("along rows and columns") && puzzles.contains("Write the name"));
        assert_eq!(
            ["<figure", "<li>", "Difficulty"].map(|text| answers.matches(text).count()),
            [1, steps, 0]
        );
    }
}

#[test]
fn an_answer_that_may_go_over_the_page_has_its_id_in_a_table_head() {
    let sandbox = Sandbox::new();
    sandbox.run("generate shisen --size 60 --count 1 --seed 1 --id-prefix far -o set.csv").exits(0);
    sandbox.run("show set.csv --part answers -o key.html").exits(0);
    assert!(sandbox.read("key.html").contains("<thead><tr><td><h2><span class=\"count\">far1<"));
}

#[test]
fn the_puzzles_alone_take_no_search() {
    let board = crate::common::hopeless_clock();
    Sandbox::new()
        .run(&format!("show --board {board} --max-search 2^62 --part puzzles -o key.html"))
        .exits(0);
    pipe("show --part puzzles", "board\n33/30\nAAA\n").exits(1);
}
