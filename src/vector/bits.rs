//! Masks with a bit for each of 64 things.

/// The bits of a 64-cell block that are cells, when `left` cells remain.
#[inline(always)]
pub fn live_lanes(left: usize) -> u64 {
    if left >= 64 { u64::MAX } else { (1 << left) - 1 }
}

/// The places of the set bits, lowest first.
#[inline(always)]
pub fn bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        // Clears the lowest set bit: 101100 & 101011 = 101000.
        mask &= mask - 1;
        Some(bit)
    })
}
