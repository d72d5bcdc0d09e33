//! What the unit tests share.

use fearless_simd::Level;

pub mod plain_onet;
mod seeded;

pub use seeded::seeded;

/// Every instruction set that this machine can run, the portable one first.
pub fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![
        #[cfg(feature = "test-every-level")]
        Level::fallback(),
        Level::baseline(),
    ];
    #[cfg(target_arch = "x86_64")]
    {
        levels.extend(best.as_sse4_2().map(Level::Sse4_2));
        levels.extend(best.as_avx2().map(Level::Avx2));
    }
    levels.push(best);
    levels.dedup_by_key(|level| std::mem::discriminant(level));
    levels
}

impl crate::puzzles::SetRequest {
    /// With every default.
    pub fn of_size(size: (usize, usize)) -> Self {
        Self {
            has_impossible: false,
            size,
            difficulty: None,
            states: None,
            pairs: None,
            walls: None,
            copies: None,
            like: None,
            win_rate: None,
            stop: Default::default(),
        }
    }
}
