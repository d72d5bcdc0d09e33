//! The method without algebra: chase every first row, and keep the best that works.

use rayon::prelude::*;

use super::board::{Best, MAX_SIDE};
use super::chase::Chase;
use crate::stop::Stop;

/// First rows tried between looks at the stop flag, as one parallel task.
const BLOCK: u64 = 1 << 11;

/// The best press grid among all `first_rows` first rows, in reading order.
pub fn search(board: &Chase, states: u8, first_rows: u64, stop: &Stop) -> Option<Vec<u8>> {
    let best = (0..first_rows.div_ceil(BLOCK))
        .into_par_iter()
        .take_any_while(|_| !stop.is_set())
        .filter_map(|block| {
            let start = block * BLOCK;
            search_block(board.clone(), states, start, BLOCK.min(first_rows - start))
        })
        .min();
    best.map(|best| best.grid)
}

fn search_block(mut chase: Chase, states: u8, mut start: u64, length: u64) -> Option<Best> {
    let mut first_row = [0; MAX_SIDE];
    for presses in &mut first_row[..chase.width()] {
        *presses = (start % u64::from(states)) as u8;
        start /= u64::from(states);
    }
    let mut best: Option<Best> = None;
    for _ in 0..length {
        if chase.run(&first_row).iter().fold(0, |any, presses| any | presses) == 0 {
            let mut grid = Vec::new();
            chase.read_presses(&mut grid);
            let found = Best { presses: grid.iter().map(|&times| u32::from(times)).sum(), grid };
            best = best.into_iter().chain([found]).min();
        }
        for presses in &mut first_row {
            *presses += 1;
            if *presses < states {
                break;
            }
            *presses = 0;
        }
    }
    best
}
