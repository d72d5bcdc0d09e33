//! Linear algebra modulo a number that need not be prime, and counts of solutions, which can reach
//! 10^64.

use std::fmt;

/// A square matrix of residues, as rows.
pub type Matrix = Vec<Vec<u8>>;

/// `left · M · right` is diagonal, and both factors are invertible.
pub struct Diagonal {
    pub left: Matrix,
    /// Each divides the modulus; a zero on the diagonal is written as the modulus itself.
    pub divisors: Vec<u8>,
    /// The right factor, as columns.
    pub right_columns: Matrix,
}

/// Diagonalises by Euclid's algorithm on rows and columns, which never divides by a non-unit.
pub fn diagonalise(mut matrix: Matrix, modulus: u8) -> Diagonal {
    let size = matrix.len();
    let identity: Matrix =
        (0..size).map(|r| (0..size).map(|c| u8::from(r == c)).collect()).collect();
    let mut left = identity.clone();
    let mut right_columns = identity;
    let mut divisors = Vec::with_capacity(size);
    for step in 0..size {
        // A remainder that survives a pass is smaller than the pivot, so the loop ends.
        while let Some((row, col)) = smallest_entry(&matrix, step) {
            matrix.swap(step, row);
            left.swap(step, row);
            for row in &mut matrix {
                row.swap(step, col);
            }
            right_columns.swap(step, col);
            let pivot = matrix[step][step];
            for other in step + 1..size {
                let times = matrix[other][step] / pivot;
                subtract_row(&mut matrix, other, step, times, modulus);
                subtract_row(&mut left, other, step, times, modulus);
            }
            for other in step + 1..size {
                let times = matrix[step][other] / pivot;
                for row in matrix.iter_mut().filter(|row| row[step] != 0) {
                    row[other] = (row[other] + (modulus - times) * row[step]) % modulus;
                }
                subtract_row(&mut right_columns, other, step, times, modulus);
            }
            if (step + 1..size).all(|other| matrix[step][other] == 0 && matrix[other][step] == 0) {
                break;
            }
        }
        // Every residue is a unit times its greatest common divisor with the modulus.
        let entry = matrix[step][step];
        let divisor = gcd(entry, modulus);
        let is_scale = |&unit: &u8| gcd(unit, modulus) == 1 && unit * entry % modulus == divisor;
        let unit = (1..modulus).find(is_scale).unwrap_or(1);
        for value in &mut left[step] {
            *value = *value * unit % modulus;
        }
        divisors.push(divisor);
    }
    Diagonal { left, divisors, right_columns }
}

/// The place of the smallest entry above zero, among rows and columns from `from` on.
fn smallest_entry(matrix: &Matrix, from: usize) -> Option<(usize, usize)> {
    (1..10).find_map(|value| {
        (from..matrix.len()).find_map(|row| {
            matrix[row][from..].iter().position(|&entry| entry == value).map(|c| (row, from + c))
        })
    })
}

fn subtract_row(matrix: &mut Matrix, target: usize, source: usize, times: u8, modulus: u8) {
    if times != 0 {
        let (above, below) = matrix.split_at_mut(target);
        add_multiple(&mut below[0], &above[source], modulus - times, modulus);
    }
}

/// `target += times · source`.
pub fn add_multiple(target: &mut [u8], source: &[u8], times: u8, modulus: u8) {
    // Sums stay below 100, where this multiplication divides exactly, and it vectorises.
    let reciprocal = 4096u32.div_ceil(modulus.into());
    for (target, source) in target.iter_mut().zip(source) {
        let sum = *target + times * source;
        *target = sum - ((u32::from(sum) * reciprocal) >> 12) as u8 * modulus;
    }
}

pub fn dot(a: &[u8], b: &[u8], modulus: u8) -> u8 {
    let sum: u32 = a.iter().zip(b).map(|(&a, &b)| u32::from(a) * u32::from(b)).sum();
    (sum % u32::from(modulus)) as u8
}

pub fn gcd(a: u8, b: u8) -> u8 {
    if b == 0 { a } else { gcd(b, a % b) }
}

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

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn add_multiple_is_exact_for_every_operand() {
        for modulus in 2..=10 {
            for times in 0..modulus {
                for (a, b) in (0..modulus).flat_map(|a| (0..modulus).map(move |b| (a, b))) {
                    let mut target = [a];
                    add_multiple(&mut target, &[b], times, modulus);
                    assert_eq!(target[0], (a + times * b) % modulus);
                }
            }
        }
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn the_factors_make_the_matrix_diagonal(
            (modulus, matrix) in (2..=10u8, 1..7usize)
                .prop_flat_map(|(k, size)| (Just(k), vec(vec(0..k, size), size)))
        ) {
            let diagonal = diagonalise(matrix.clone(), modulus);
            for (c, column) in diagonal.right_columns.iter().enumerate() {
                let image: Vec<u8> = matrix.iter().map(|row| dot(row, column, modulus)).collect();
                for (r, row) in diagonal.left.iter().enumerate() {
                    let expected = if r == c { diagonal.divisors[r] % modulus } else { 0 };
                    prop_assert_eq!(dot(row, &image, modulus), expected);
                }
            }
        }
    }
}
