//! A reward may train a model, so no way of replying that does not solve may earn much of it.
//! docs/grading.md has the figures, which `--nocapture` prints.

use puzzlekey::{Board, Boards, Grading, Move, Solver};

use crate::common::run;

const SETS: [&str; 3] = [
    "clock --size 5 --difficulty 4..12",
    "shisen --size 6",
    "onet+inside --size 4x8 --win-rate ..0.3",
];

/// Draws a number below the given one.
type Dice<'a> = &'a mut dyn FnMut(usize) -> usize;
type Policy = fn(&Board, Dice<'_>) -> String;

/// Each with the most that it may earn.
const POLICIES: [(&str, Policy, f64); 6] = [
    ("nothing", |_, _| String::new(), 0.0),
    ("a constant count", |_, _| "Answer: 8".into(), 0.0),
    ("IMPOSSIBLE always", |_, _| "Answer: IMPOSSIBLE".into(), 0.1),
    ("every press or pair", |board, _| written(&all_moves(board)), 0.02),
    ("a right start, then junk", right_start, 0.1),
    ("random legal moves", random_play, 0.5),
];

fn all_moves(board: &Board) -> Vec<Move> {
    let cells =
        Vec::from_iter((0..board.cells().len()).map(|at| (at / board.cols(), at % board.cols())));
    if board.states() > 0 {
        return cells.iter().map(|&at| Move::Press { at, times: 1 }).collect();
    }
    let pairs = cells.iter().flat_map(|&from| cells.iter().map(move |&to| (from, to)));
    let pairs = pairs.filter(|&(from, to)| from < to && board.cell(from) == board.cell(to));
    let join = |(from, to)| match board.kind() {
        puzzlekey::Kind::Onet => Move::Join { from, bends: [None; 2], to },
        _ => Move::Remove { from, bend: None, to },
    };
    pairs.filter(|&(from, _)| board.cell(from) != Some(".")).map(join).collect()
}

fn written(moves: &[Move]) -> String {
    let numbers = |step: &Move| match *step {
        Move::Press { at, times } => vec![at.0, at.1, times as usize],
        Move::Remove { from, to, .. } | Move::Join { from, to, .. } => {
            vec![from.0, from.1, to.0, to.1]
        }
        _ => unreachable!(),
    };
    format!("<answer>{:?}</answer>", Vec::from_iter(moves.iter().map(numbers)))
}

/// Half of the solution, and as many moves again that are drawn blindly.
fn right_start(board: &Board, dice: Dice<'_>) -> String {
    let (solution, all) = (board.solve(), all_moves(board));
    let start = &solution.moves()[..solution.moves().len() / 2];
    let junk = Vec::from_iter(start.iter().map(|_| all[dice(all.len())]));
    written(&[start, &junk].concat())
}

/// Eight presses, or pairs until none is free.
fn random_play(board: &Board, dice: Dice<'_>) -> String {
    let (mut solver, mut now, mut moves) = (Solver::default(), board.clone(), Vec::new());
    while board.states() == 0 || moves.len() < 8 {
        let mut free = all_moves(&now);
        free.retain(|&step| solver.score(&now, &[step]).steps > 0);
        if free.is_empty() {
            break;
        }
        moves.push(free[dice(free.len())]);
        now = solver.score(&now, &moves[moves.len() - 1..]).board_after;
    }
    written(&moves)
}

#[test]
fn no_policy_that_does_not_solve_comes_near_a_solver() {
    let mut grading = Grading::default();
    (grading.extract, grading.require_moves) = (true, true);
    let mut state = 1u64;
    let mut dice = |below: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % below
    };
    for request in SETS {
        let set =
            run(&format!("generate {request} --count 200 --impossible 0.1 --seed 1")).exits(0).out;
        let records = Boards::from_reader(std::io::Cursor::new(set), &Default::default()).unwrap();
        let boards = Vec::from_iter(records.map(|record| record.unwrap().board.unwrap()));
        let mut mean_of = |policy: Policy| {
            let reward =
                |board| Solver::default().assess(board, &policy(board, &mut dice), &grading).reward;
            boards.iter().map(reward).sum::<f64>() / boards.len() as f64
        };
        let solver: Policy = |board, _| match board.solve().moves() {
            [] => "Answer: IMPOSSIBLE".into(),
            moves => written(moves),
        };
        assert_eq!(mean_of(solver), 1.0, "{request}");
        for (name, policy, most) in POLICIES {
            let mean = mean_of(policy);
            println!("{request}: {name}: {mean:.2}");
            assert!(mean <= most, "{request}: {name} earns {mean}");
        }
    }
}
