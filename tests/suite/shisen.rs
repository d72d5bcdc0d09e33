use proptest::prelude::*;
use puzzlekey::{Board, Status};

use crate::common::{filled, seeded};
use crate::reference::{Grid, shisen_play, spell};

#[test]
fn the_official_examples() {
    let examples = [
        ("DBA/C*A/CDB", "ABCD"),
        ("NRYN/ARYA", "RYAN"),
        (".ZI./M.**/MZU./.IU.", "MUZI"),
        ("AB/BA", "IMPOSSIBLE"),
    ];
    for (board, answer) in examples {
        assert_eq!(board.parse::<Board>().unwrap().solve().answer(), answer);
    }
}

#[test]
fn a_board_without_tiles_is_solved_with_an_empty_answer() {
    let solution = ".*/..".parse::<Board>().unwrap().solve();
    assert_eq!(
        (solution.status(), solution.answer(), solution.difficulty()),
        (Status::Solved, "", 0)
    );
}

#[test]
fn the_largest_board_is_solved_and_a_larger_one_names_the_limit() {
    let row = |first: char, last: char| format!("{first}{}{last}/", ".".repeat(998));
    let board = format!("{}{}{}", row('B', 'A'), filled('.', 998, 1000), row('*', '.'))
        .replacen("./.", "B/.", 1);
    let board = format!("{}A/", &board[..board.len() - 2]);
    assert_eq!(board.parse::<Board>().unwrap().solve().answer(), "BA");
    assert!(filled('.', 1, 1001).parse::<Board>().unwrap_err().to_string().contains("1000x1000"));
}

fn boards(most_rows: usize, most_cols: usize) -> impl Strategy<Value = Grid> {
    let letters = Just(Vec::from_iter(b'A'..=b'Z')).prop_shuffle();
    (1..=most_rows, 1..=most_cols, 0..=26usize, 0..12usize, letters).prop_flat_map(
        |(rows, cols, pairs, percent, letters)| {
            let mut cells: Vec<u8> = letters
                .iter()
                .take(pairs.min(rows * cols / 2))
                .flat_map(|&letter| [letter; 2])
                .collect();
            cells.resize(cells.len() + (rows * cols - cells.len()) * percent * percent / 400, b'*');
            cells.resize(rows * cols, b'.');
            Just(cells)
                .prop_shuffle()
                .prop_map(move |cells| cells.chunks(cols).map(<[u8]>::to_vec).collect())
        },
    )
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn boards_match_a_search_over_the_grid(grid in prop_oneof![4 => boards(9, 9), 2 => boards(2, 70), 2 => boards(70, 2), 1 => boards(12, 150)]) {
        let board: Board = spell(&grid, char::from).parse().unwrap();
        let (solution, (order, stuck)) = (board.solve(), shisen_play(&grid, 1));
        prop_assert_eq!(solution.proof(), &stuck);
        if stuck.is_empty() {
            prop_assert_eq!(solution.answer(), order.concat());
            prop_assert_eq!(board.replay(solution.moves()).unwrap(), order.concat());
            prop_assert_eq!(solution.difficulty() as usize, shisen_play(&grid, 26).0.len());
        } else {
            prop_assert_eq!((solution.answer(), solution.moves().len()), ("IMPOSSIBLE", 0));
        }
    }
}
