//! The settings of every property test. `tests/suite` includes this file too.

use proptest::test_runner::{Config, RngSeed};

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
