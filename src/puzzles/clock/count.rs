//! Counts of first rows, which can reach 10^64.

use std::fmt;

const PRIMES: [u8; 4] = [2, 3, 5, 7];

/// A product of numbers from 1 to 10, held as the exponents of its primes.
#[derive(Clone, Copy, Debug, Default)]
pub struct BigCount([u32; 4]);

impl BigCount {
    pub fn product(factors: impl IntoIterator<Item = u8>) -> Self {
        let mut count = Self::default();
        for mut factor in factors {
            for (prime, exponent) in PRIMES.into_iter().zip(&mut count.0) {
                while factor % prime == 0 {
                    factor /= prime;
                    *exponent += 1;
                }
            }
        }
        count
    }

    /// The count, if it is at most `limit`.
    pub fn within(self, limit: u64) -> Option<u64> {
        let product = self.powers().try_fold(1u64, |product, (prime, exponent)| {
            product.checked_mul(u64::from(prime).checked_pow(exponent)?)
        });
        product.filter(|&product| product <= limit)
    }

    fn powers(self) -> impl Iterator<Item = (u8, u32)> {
        PRIMES.into_iter().zip(self.0).filter(|&(_, exponent)| exponent > 0)
    }
}

impl fmt::Display for BigCount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let powers: Vec<_> =
            self.powers().map(|(prime, power)| format!("{prime}^{power}")).collect();
        match self.within(u64::MAX) {
            Some(exact) if exact < 1000 => write!(f, "{exact}"),
            Some(exact) => write!(f, "{exact} ({})", powers.join(" * ")),
            None => f.write_str(&powers.join(" * ")),
        }
    }
}
