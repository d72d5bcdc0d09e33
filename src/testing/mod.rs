//! What the unit tests share.

mod seeded;

use fearless_simd::Level;
pub use seeded::seeded;

/// Every instruction set that this machine can run, the portable one first.
pub fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![Level::fallback(), Level::baseline(), best];
    #[cfg(target_arch = "x86_64")]
    levels.extend(best.as_avx2().map(Level::Avx2));
    levels.dedup_by_key(|level| std::mem::discriminant(level));
    levels
}
