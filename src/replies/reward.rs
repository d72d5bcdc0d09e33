//! Partial credit for a reply: how far its moves get, and a reward that a model can be trained on.

use crate::puzzles::{Board, Cause, Claim, Grade, Score, Solution, Solver, Status, Verdict};

/// The most that moves earn if they are not correct.
const MOST_PARTIAL_CREDIT: f64 = 0.5;

/// All that `verify --with score,reward` says of one reply. [`Solver::assess`] has an example.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Assessment {
    /// The verdict, its reason and its cause.
    pub grade: Grade,
    /// The key's answer.
    pub expected: String,
    /// How far the moves get.
    pub score: Score,
    /// 1 if the reply is correct. Legal moves that leave the board solvable earn up to 0.5, for
    /// the share of the way that they cover. Anything else earns 0.
    pub reward: f64,
}

impl Assessment {
    /// `best` is the solution of `board`. The claim's error is the grade of a reply that has none.
    pub(crate) fn new(
        claim: Result<Claim, Grade>,
        (board, best): (&Board, &Solution),
        solver: &mut Solver,
    ) -> Self {
        let steps = claim.as_ref().map(Claim::steps).unwrap_or_default();
        let (score, is_legal) = solver.score_steps(board, steps);
        let can_earn = is_legal && claim.as_ref().is_ok_and(|claim| !claim.has_borrowed_moves);
        let mut grade = board.grade(best, claim);
        let mut reward = f64::from(grade.verdict == Verdict::Correct);

        let falls_short = matches!(grade.verdict, Verdict::Wrong | Verdict::NotOptimal);
        if falls_short && can_earn && score.steps > 0 && best.status() == Status::Solved {
            // Presses can be undone, but a pair that is taken too early can lose the game.
            let has_hands = board.kind().descriptor().has_hands;
            match if has_hands { Status::Solved } else { solver.solve(&score.board_after).status() }
            {
                Status::Solved => {
                    reward = partial_credit(&score, has_hands.then_some(best.answer()))
                }
                Status::Impossible => grade.cause = Some(Cause::DeadEnd),
                Status::Undecided => {}
            }
        }
        Self { grade, expected: best.answer().into(), score, reward }
    }
}

/// Progress over the whole way, or over the steps if those are more, so that waste costs.
fn partial_credit(score: &Score, fewest_presses: Option<&str>) -> f64 {
    let Some(left) = score.left.map(f64::from) else { return 0.0 };
    let steps = score.steps as f64;
    let before = fewest_presses.and_then(|presses| presses.parse().ok()).unwrap_or(steps + left);
    (MOST_PARTIAL_CREDIT * (before - left) / steps.max(before)).max(0.0)
}
