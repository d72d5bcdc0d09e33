//! Boards up to rotation and reflection.

/// The cells of a `rows` by `cols` board, in the reading order of one of its eight images.
///
/// Bit 0 of `which` flips the rows, bit 1 flips the columns, and bit 2 transposes.
pub fn image(rows: usize, cols: usize, which: u8) -> impl Iterator<Item = usize> {
    let flipped = |at: usize, len: usize, flip: bool| if flip { len - 1 - at } else { at };
    let transposes = transposes(which);
    let (lines, width) = if transposes { (cols, rows) } else { (rows, cols) };
    (0..lines).flat_map(move |line| {
        (0..width).map(move |lane| {
            let (row, col) = if transposes { (lane, line) } else { (line, lane) };
            flipped(row, rows, which & 1 != 0) * cols + flipped(col, cols, which & 2 != 0)
        })
    })
}

pub fn transposes(which: u8) -> bool {
    which & 4 != 0
}

/// How many classes a set of boards falls into, by Burnside's lemma. `fixed` is given the cycles
/// of cells of each symmetry, and counts the boards of the set that are constant on every cycle.
pub fn count_classes(rows: usize, cols: usize, fixed: impl Fn(&[Vec<usize>]) -> f64) -> f64 {
    let symmetries = if rows == cols { 8 } else { 4 };
    let cycles = |which| {
        let next: Vec<usize> = image(rows, cols, which).collect();
        let cycle = |start: usize| {
            std::iter::successors(Some(start), |&cell| Some(next[cell]).filter(|&c| c != start))
                .collect::<Vec<_>>()
        };
        (0..next.len())
            .map(cycle)
            .filter(|cycle| cycle.iter().all(|&cell| cell >= cycle[0]))
            .collect::<Vec<_>>()
    };
    (0..symmetries).map(|which| fixed(&cycles(which))).sum::<f64>() / f64::from(symmetries)
}
