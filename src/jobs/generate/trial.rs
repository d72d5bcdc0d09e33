//! Makes a quick sample of a request's boards, to find the faults that show only in many of them.
//! The sample has a seed of its own, so a request is judged alike under every `--seed`.

use std::collections::{BTreeMap, HashSet};

use super::options::Generate;
use super::plan::class_of;
use crate::base::Failure;
use crate::engine::Context;
use crate::puzzles::{Generator, Grid, PATIENCE, Random, equal_around};

const SAMPLED_BOARDS: u64 = 256;
/// A smaller sample could seem to leak by chance.
const FEWEST_SAMPLED: usize = 32;
/// A larger board has room for a twin with the same counts, and is slow to sample.
const MOST_TRIED_CELLS: usize = 100;
/// A request is refused if counting gives the right label to a larger share of its boards.
const MOST_GUESSED: f64 = 0.8;
/// A request with no more boards than this may be worth a warning.
const FEW_BOARDS: u64 = 64;

/// Refuses a request whose impossible boards are told by their number of equal neighbours. Tiny
/// boards have too few arrangements for a twin to match its original in that.
pub fn check_labels_are_hidden(job: &Generate, context: &Context) -> Result<(), Failure> {
    let (rows, cols) = job.recipe.real_size();
    if job.quota() == 0 || rows * cols > MOST_TRIED_CELLS {
        return Ok(());
    }
    let mut generator = job.generator(context.interrupt())?;
    let mut counts_of = |impossible| {
        Vec::from_iter(sample(&mut *generator, impossible).map(|grid| equal_neighbours(&grid)))
    };
    let (solvable, impossible) = (counts_of(false), counts_of(true));
    let guessed = best_guess(&solvable, &impossible);
    if solvable.len().min(impossible.len()) < FEWEST_SAMPLED || guessed <= MOST_GUESSED {
        return Ok(());
    }
    Err(Failure::Options(format!(
        "the impossible boards of this request cannot be hidden: counting equal neighbours tells \
         {:.0}% of the labels; give a larger --size, or a wider --difficulty",
        100.0 * guessed
    )))
}

/// Warns if the usual way of making these boards reaches far fewer of them than `--unique` would.
pub fn warn_of_few_boards(job: &Generate, context: &Context) -> Result<(), Failure> {
    let mut wide = job.generator(context.interrupt())?;
    if job.unique || !wide.widen() {
        return Ok(());
    }
    // `None` if there are over `most`, or if the sample is cut short.
    let count_classes = |generator: &mut dyn Generator, most: u64| {
        let mut classes = HashSet::new();
        let classified = sample(generator, false).take_while(|grid| {
            classes.insert(class_of(job.recipe.variant, grid, 0));
            classes.len() as u64 <= most
        });
        (classified.count() as u64 == SAMPLED_BOARDS).then_some(classes.len() as u64)
    };
    let mut usual = job.generator(context.interrupt())?;
    if let Some(reached) = count_classes(&mut *usual, FEW_BOARDS.min(job.count / 2))
        && count_classes(&mut *wide, 2 * reached).is_none()
    {
        context.log.warn(format!(
            "this set has only about {reached} different boards; give --unique to reach the others"
        ));
    }
    Ok(())
}

/// Draws sample boards. The sample ends early where boards are slow to make, or cannot be made.
fn sample(generator: &mut dyn Generator, impossible: bool) -> impl Iterator<Item = Grid> {
    let limit = generator.work() + PATIENCE / 10;
    (1..=SAMPLED_BOARDS).map_while(move |board| {
        let mut grid = Grid::default();
        let random = &mut Random::new(0, board, impossible.into());
        (generator.work() <= limit && generator.make(random, impossible, &mut grid).is_ok())
            .then_some(grid)
    })
}

fn equal_neighbours(grid: &Grid) -> i32 {
    let words = Vec::from_iter((0..grid.len()).map(|cell| grid.view().word(cell)));
    (0..words.len()).map(|cell| equal_around(&words, grid.cols(), cell)).sum()
}

/// The share of a balanced set that the best threshold on the counts would label rightly.
fn best_guess(solvable: &[i32], impossible: &[i32]) -> f64 {
    let mut surplus_by_count = BTreeMap::<i32, f64>::new();
    for (counts, sign) in [(solvable, 1.0), (impossible, -1.0)] {
        for &count in counts {
            *surplus_by_count.entry(count).or_default() += sign / counts.len() as f64;
        }
    }
    let (mut below, mut widest_gap) = (0.0, 0.0);
    for surplus in surplus_by_count.values() {
        below += surplus;
        widest_gap = f64::max(widest_gap, below.abs());
    }
    0.5 + widest_gap / 2.0
}
