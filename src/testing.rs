//! What the unit tests share.

use fearless_simd::Level;
use proptest::test_runner::{Config, RngSeed};

/// Every instruction set that this machine can run, the portable one first.
pub fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![Level::fallback(), Level::baseline(), best];
    #[cfg(target_arch = "x86_64")]
    levels.extend(best.as_avx2().map(Level::Avx2));
    levels.dedup_by_key(|level| std::mem::discriminant(level));
    levels
}

/// A seeded property test. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` turn it into a long fuzz run.
pub fn seeded(cases: u32) -> Config {
    let given = |name| std::env::var(name).ok().and_then(|text| text.parse::<u32>().ok());
    Config {
        cases: given("PROPTEST_CASES").unwrap_or(cases),
        rng_seed: RngSeed::Fixed(given("PROPTEST_RNG_SEED").unwrap_or(1).into()),
        failure_persistence: None,
        ..Config::default()
    }
}
