use proptest::collection::vec;
use proptest::prelude::*;
use puzzlekey::{Board, Method, Move, Search, Solution, Status};
use rayon::prelude::*;

use crate::common::{Sandbox, filled, hopeless_clock, pipe, run, seeded};
use crate::reference::{self, Grid, digits};

fn search(method: Method, max_search: u64) -> Search {
    let mut search = Search::default();
    (search.method, search.max_search) = (method, Some(max_search));
    search
}

fn press_grid(solution: &Solution, rows: usize, cols: usize) -> Grid {
    let mut grid = vec![vec![0; cols]; rows];
    for step in solution.moves() {
        let &Move::Press { at: (row, col), times } = step else { panic!("{step:?}") };
        grid[row][col] = times as u8;
    }
    grid
}

/// Boards of these sizes: half random, and half scrambled from a cleared one.
fn boards(sizes: impl Strategy<Value = (usize, usize, u8)>) -> impl Strategy<Value = (Grid, u8)> {
    let grids = sizes.prop_flat_map(|(rows, cols, states)| {
        (vec(vec(0..states, cols), rows), Just(states), any::<bool>())
    });
    grids.prop_map(|(grid, states, scrambles)| {
        let cols = grid[0].len();
        let mut hands = vec![vec![0; cols]; grid.len()];
        for (cell, &times) in grid.iter().flatten().enumerate() {
            reference::press(&mut hands, (cell / cols, cell % cols), times, states);
        }
        (if scrambles { hands } else { grid }, states)
    })
}

#[test]
fn the_official_example() {
    let solution = "0330/3223/0320/0333".parse::<Board>().unwrap().solve();
    assert_eq!(solution.answer(), "3");
    assert_eq!(solution.moves(), [(1, 1), (1, 2), (3, 2)].map(|at| Move::Press { at, times: 1 }));
}

#[test]
fn every_small_board_matches_breadth_first_search() {
    for (rows, cols, states) in [(2, 2, 4), (3, 3, 4), (2, 3, 4), (1, 5, 6), (2, 2, 9), (4, 4, 2)] {
        let distances = reference::clock_distances(rows, cols, states);
        (0..u32::from(states).pow((rows * cols) as u32)).into_par_iter().for_each(|number| {
            let hand = |cell: usize| {
                (number / u32::from(states).pow(cell as u32) % u32::from(states)) as u8
            };
            let grid: Grid = (0..rows)
                .map(|row| (0..cols).map(|col| hand(row * cols + col)).collect())
                .collect();
            let expected = distances.get(&grid).map_or("IMPOSSIBLE".into(), u32::to_string);
            assert_eq!(
                Board::parse(&digits(&grid), states).unwrap().solve().answer(),
                expected,
                "{grid:?}"
            );
        });
    }
}

fn check_against_chasing(grid: &Grid, states: u8) {
    let board = Board::parse(&digits(grid), states).unwrap();
    let (solution, exhaustive) =
        (board.solve(), board.solve_with(search(Method::Exhaustive, 1 << 32)));
    assert_eq!(format!("{solution:?}"), format!("{exhaustive:?}"));
    match reference::clock_by_chasing(grid, states) {
        Some((total, presses)) => {
            assert_eq!((solution.answer(), solution.difficulty()), (&*total.to_string(), total));
            assert_eq!(press_grid(&solution, grid.len(), grid[0].len()), presses);
            assert_eq!(board.replay(solution.moves()).unwrap(), solution.answer());
        }
        None => {
            assert_eq!(solution.status(), Status::Impossible);
            assert!(reference::proves_impossible(grid, solution.proof(), states));
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_sizes_with_many_solutions_match_the_plain_chase((grid, states) in boards((4..=5usize).prop_map(|n| (n, n, 4)))) {
        check_against_chasing(&grid, states);
    }

    #[test]
    fn every_number_of_states_matches_the_plain_chase((grid, states) in boards((1..=9usize, 1..=4usize, 2..=10u8))) {
        check_against_chasing(&grid, states);
    }

    #[test]
    fn both_methods_agree_on_wide_boards((grid, states) in boards((1..=4usize, 5..=24usize, 2..=10u8))) {
        let board = Board::parse(&digits(&grid), states).unwrap();
        prop_assert_eq!(format!("{:?}", board.solve()), format!("{:?}", board.solve_with(search(Method::Exhaustive, 1 << 32))));
    }

    #[test]
    fn large_boards_replay_or_are_proved_impossible((grid, states) in boards((1..=64usize, 1..=64usize, 2..=10u8))) {
        let board = Board::parse(&digits(&grid), states).unwrap();
        let solution = board.solve_with(search(Method::Auto, 1 << 12));
        match solution.status() {
            Status::Solved => prop_assert_eq!(board.replay(solution.moves()).unwrap(), solution.answer()),
            Status::Impossible => prop_assert!(reference::proves_impossible(&grid, solution.proof(), states)),
            _ => prop_assert_eq!(solution.answer(), ""),
        }
    }
}

/// This shape has 2^22 solutions, which is too many for one walk, and yet only 2^23 first rows. The
/// symmetric board has ties that cross the parts. A unit test sees to it that there are several.
#[test]
fn a_split_search_agrees_with_the_exhaustive_method() {
    let boards = run("generate clock --count 6 --seed 1 --size 47x23 --states 2").exits(0).out;
    let symmetric = format!("{{\"board\":\"{}\",\"states\":2}}", filled('1', 47, 23));
    let key = |flags| {
        pipe(&format!("solve --with moves {flags}"), format!("{boards}{symmetric}")).exits(0).out
    };
    let expected = key("--method exhaustive -j 2");
    assert_eq!([key("-j 1"), key("-j 8")], [expected.clone(), expected]);
}

/// How many first rows work, as a cleared board's row says under a limit that is too low.
fn assert_solutions(side: usize, states: u8, exponent: u32) {
    let flags = format!("--states {states} --max-search {}", (1u64 << exponent.min(10)) - 1);
    let undecided = run(&format!("solve --board {} {flags}", filled('0', side, side))).exits(1);
    assert_eq!(undecided.column("status"), ["undecided"]);
    undecided.says(&format!("trying {} ", 1u64 << exponent)).says("--max-search");
}

#[test]
fn kernel_sizes_match_the_published_ones() {
    // OEIS A159257: the dimension of the kernel for n×n Lights Out.
    for (side, dimension) in
        (1..).zip([0, 0, 0, 4, 2, 0, 0, 0, 8, 0, 6, 0, 0, 4, 0, 8, 2, 0, 16, 0])
    {
        assert_solutions(side, 2, dimension);
    }
    for (side, exponent) in
        [(4, 6), (5, 4), (8, 0), (9, 12), (16, 12), (19, 24), (23, 28), (32, 30), (39, 48)]
    {
        assert_solutions(side, 4, exponent);
    }
}

#[test]
fn all_ones_boards_match_the_published_presses() {
    // OEIS A075464: the fewest presses for the n×n board with every light on.
    for (side, presses) in (1..)
        .zip([1, 4, 5, 4, 15, 28, 33, 40, 25, 44, 55, 72, 105, 56, 117, 104, 147, 188, 141, 224])
    {
        assert_eq!(
            Board::parse(&filled('1', side, side), 2).unwrap().solve().difficulty(),
            presses,
            "{side}"
        );
    }
}

#[test]
#[ignore = "solves 2^25 boards; CI runs it"]
fn every_5x5_board_matches_the_published_distribution() {
    // OEIS A079873: 5×5 Lights Out boards by their fewest presses.
    let published = [
        1, 25, 300, 2300, 12650, 53130, 176176, 467104, 982335, 1596279, 1935294, 1684446, 1004934,
        383670, 82614, 7350,
    ];
    let count = |mut counts: [u32; 16], lights: u32| {
        let solution = Board::parse(&format!("{lights:025b}"), 2).unwrap().solve();
        counts[solution.difficulty() as usize] += u32::from(solution.status() == Status::Solved);
        counts
    };
    let add = |a: [u32; 16], b: [u32; 16]| std::array::from_fn(|presses| a[presses] + b[presses]);
    assert_eq!(
        (0..1 << 25).into_par_iter().fold(|| [0; 16], count).reduce(|| [0; 16], add),
        published
    );
}

#[test]
fn an_impossible_board_is_impossible_at_any_size_and_the_limit_binds_both_methods() {
    let lone_hand = format!("1{}", &filled('0', 39, 39)[1..]);
    assert_eq!(
        run(&format!("solve --board {lone_hand} --states 4 --max-search 1"))
            .exits(0)
            .column("status"),
        ["impossible"]
    );
    let exhaustive = |limit| {
        run(&format!(
            "solve --board {} --method exhaustive --max-search {limit}",
            filled('0', 9, 3)
        ))
    };
    exhaustive(64).exits(0);
    exhaustive(63).exits(1).says("trying 64 first rows");
}

#[test]
fn the_states_of_each_input_are_judged_apart() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.txt", "33/30\n".repeat(10));
    sandbox.write("in/b.txt", "12/20\n".repeat(10));
    for command in ["solve", "solve --out-dir keys", "verify", "show"] {
        let refused = sandbox.run(&format!("{command} in")).exits(2);
        refused.says("in/b.txt: no hand").says("--states 3");
    }
    assert!(
        sandbox.path("keys/a.key.jsonl").exists() && !sandbox.path("keys/b.key.jsonl").exists()
    );
}

#[test]
fn easy_boards_of_hard_shapes_are_made_and_solved_and_a_hard_one_is_given_up() {
    for (shape, presses) in [("39 --states 4", 60), ("23 --states 8", 30), ("61 --states 2", 100)] {
        let set = run(&format!(
            "generate clock --size {shape} --difficulty {presses} --count 2 --seed 1"
        ));
        let key = pipe("solve --with board,moves", set.exits(0).out).exits(0);
        assert_eq!(key.column("answer"), vec![presses.to_string(); 2]);
        pipe("verify", key.out).exits(0);
    }
    let solve = |board: String| run(&format!("solve --board {board}"));
    assert_eq!(solve(filled('0', 39, 39)).exits(0).column("answer"), ["0"]);
    assert_eq!(solve(hopeless_clock()).exits(1).column("status"), ["undecided"]);
}
