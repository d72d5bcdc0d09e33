//! The difficulties of uniform boards, which tell when a band is not worth waiting for.

use std::ops::RangeInclusive;

/// A band that holds one board in 200 is missed by so many less than once in 10^10 times.
const MOST_DRAWS: f64 = 5000.0;
const FEWEST_DRAWS: f64 = 12.0;

/// Seeds depend on this, so it uses only arithmetic that is the same on every platform.
#[derive(Default)]
pub struct Difficulties {
    count: f64,
    sum: f64,
    sum_of_squares: f64,
}

impl Difficulties {
    pub fn add(&mut self, difficulty: usize) {
        self.count += 1.0;
        self.sum += difficulty as f64;
        self.sum_of_squares += (difficulty * difficulty) as f64;
    }

    /// Whether `band` could still hold a fair share of them.
    pub fn may_reach(&self, band: &RangeInclusive<usize>) -> bool {
        if self.count < FEWEST_DRAWS {
            return true;
        }
        let mean = self.sum / self.count;
        let deviation = (self.sum_of_squares / self.count - mean * mean).max(0.0).sqrt();
        // A small sample may understate the deviation, so it gets a wider margin.
        let reach = 1.0 + (4.0 + 64.0 / self.count) * deviation;
        let distance = (*band.start() as f64 - mean).max(mean - *band.end() as f64);
        self.count < MOST_DRAWS && distance <= reach
    }
}
