//! The rows of a set, before their boards are made.

use super::options::Generate;
use crate::puzzles::common::generator::Generator;
use crate::puzzles::common::grid::Grid;
use crate::puzzles::common::random::Random;
use crate::report::failure::Failure;
use crate::work::tuning::CHUNK_BYTES;

/// One row of the set, and its board if that had to be made ahead.
pub struct PlannedRow {
    pub id: u64,
    pub impossible: bool,
    pub grid: Option<Box<Grid>>,
}

impl PlannedRow {
    pub fn make(
        &self,
        generator: &mut dyn Generator,
        job: &Generate,
        attempt: u64,
        grid: &mut Grid,
    ) -> Result<(), Failure> {
        // One search in many runs out by bad luck, so the larger the request, the more it must have.
        let searches = 1 + u64::from(job.count >= 10) + u64::from(self.id.ilog10());
        let mut made = Ok(());
        for search in 0..searches {
            let random = &mut Random::new(job.seed, self.id, attempt + (search << 48));
            made = generator.make(random, self.impossible, grid);
            if made.is_ok() {
                break;
            }
        }
        made.map_err(Failure::Options)
    }
}

/// The rows of the set, in batches, of which `quota` in all are for impossible boards.
pub fn batches_of(job: &Generate, mut quota: u64) -> impl Iterator<Item = Vec<PlannedRow>> + use<> {
    let count = job.count;
    let (rows, cols) = job.recipe.real_size();
    let largest = (*CHUNK_BYTES / (rows * cols + 64)).max(1) as u64;
    // Boards have the streams from 1 on, so stream 0 is free to mix them.
    let mut random = Random::new(job.seed, 0, 0);
    let mut done = 0;
    std::iter::from_fn(move || {
        // Batches start small, in case boards are slow.
        let batch = done..done + largest.min(done + 4).min(count - done);
        done = batch.end;
        let planned = |before| PlannedRow {
            id: before + 1,
            impossible: random.takes(&mut quota, count - before),
            grid: None,
        };
        (!batch.is_empty()).then(|| batch.map(planned).collect())
    })
}
