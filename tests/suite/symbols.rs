//! Flags that say what a board's cells mean: `--cells`, `--puzzle` and `--states-field`.

use crate::common::{pipe, run};

#[test]
fn two_symbols_are_read_in_every_spelling() {
    let spellings = [
        r#"".O./OOO/.O.""#,
        r#"".O.OOO.O.""#,
        r#"". O .\nO O O\n. O .""#,
        r#"[".O.", "OOO", ".O."]"#,
        r#"[[".","O","."], ["O","O","O"], [".","O","."]]"#,
        r#"[".","O",".", "O","O","O", ".","O","."]"#,
        r#""[.O., OOO, .O.]""#,
    ];
    for [off, on] in
        [[".", "O"], ["○", "●"], ["⬛\u{fe0f}", "🟨"], ["x", "X"], ["-", "+"], ["1", "0"]]
    {
        let record = |board: &str| {
            let board = board.replace('.', off).replace('O', on);
            format!("{{\"board\": {board}}}\n").repeat(40)
        };
        let key =
            pipe(&format!("solve --cells {off}{on} --with board"), spellings.map(record).concat());
        let key = key.exits(0);
        assert_eq!(key.column("board"), ["010/111/010"; 280]);
        assert_eq!(key.column("states"), ["2"; 280]);
        assert_eq!(key.column("answer"), ["1"; 280]);
    }
}

#[test]
fn a_stray_symbol_is_invalid_even_in_the_midst_of_a_series() {
    let good = "OO./.../...\n".repeat(50);
    let key = pipe(
        "solve --cells .O --format jsonl",
        format!("board\n{good}O1./.../...\nOo./.../...\n{good}"),
    );
    let errors = key.exits(1).column("error");
    assert_eq!(errors.iter().filter(|error| !error.is_empty()).count(), 2);
    assert!(errors[50].contains("'1' in row 0 is not among --cells .O"));
}

#[test]
fn a_refused_board_of_two_symbols_suggests_the_flag() {
    for (board, symbols) in
        [("O#O/###/O#O", "#O"), (".X./XXX/.X.", ".X"), ("●○/○○", "○●"), (".1/11", ".1")]
    {
        run(&format!("solve --board {board}")).exits(1).says(&format!("--cells '{symbols}'"));
    }
    for board in ["05/55", "AAB/B.A"] {
        assert!(!run(&format!("solve --board {board}")).exits(1).err.contains("--cells"));
    }
}

#[test]
fn symbols_that_cannot_work_are_refused() {
    for (flags, cause) in
        [("O", "2 to 10"), ("OO", "twice"), ("O/", "sets cells"), (".O --states 3", "2 symbols")]
    {
        run(&format!("solve --board 0/ --cells {flags}")).exits(2).says(cause);
    }
    pipe("solve --cells .O", "board,states\n.O/OO,3\n").exits(1).says("not the number of --cells");
}

#[test]
fn a_records_own_kind_beats_the_flags_if_it_names_a_puzzle() {
    let boards = "kind,board\nShisen,OO/..\neasy,OO/O.\n".to_owned()
        + &"clock,33/30\n".repeat(20)
        + ",33/30\n";
    let key = pipe("solve --cells .O --format jsonl", boards.clone());
    assert_eq!(key.column("answer")[..3], ["O", "1", ""]);
    let key = pipe("solve --puzzle shisen --format jsonl", boards);
    assert_eq!(key.column("answer")[21..], ["1", ""]);
    assert!(key.column("error")[22].contains("given as shisen"));
}

#[test]
fn the_states_may_have_another_name() {
    let boards = "n,m,board\n2,7,111/111/111\n3,7,22/20\n";
    assert_eq!(
        pipe("solve --states-field n --format jsonl", boards).exits(0).column("answer"),
        ["5", "1"]
    );
    pipe("solve --states-field colours", boards).exits(2).says("no field is named colours");
}
