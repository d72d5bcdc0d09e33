//! Swaps cells, and follows how many neighbours are equal.
//!
//! An impossible board is made from a solvable one by swaps, which keep the count of each kind of
//! cell. If they keep this count too, no simple one tells the two apart.

/// How many of the up to four neighbours of `cell` are equal to it.
#[inline]
pub fn equal_around<T: PartialEq>(cells: &[T], cols: usize, cell: usize) -> i32 {
    let col = (cell as u32 % cols as u32) as usize;
    let is_equal = |other: usize| i32::from(cells.get(other) == Some(&cells[cell]));
    let left = if col > 0 { is_equal(cell - 1) } else { 0 };
    let right = if col + 1 < cols { is_equal(cell + 1) } else { 0 };
    left + right + is_equal(cell.wrapping_sub(cols)) + is_equal(cell + cols)
}

/// Swaps two cells, and returns how many more pairs of neighbours are then equal.
#[inline]
pub fn swap_counting<T: PartialEq>(cells: &mut [T], cols: usize, a: usize, b: usize) -> i32 {
    let before = equal_around(cells, cols, a) + equal_around(cells, cols, b);
    cells.swap(a, b);
    equal_around(cells, cols, a) + equal_around(cells, cols, b) - before
}
