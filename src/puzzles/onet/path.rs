//! The path of a move: the fewest bends, then the shortest, then the smallest list of points.

use super::field::{Occupancy, Spot};
use crate::puzzles::common::solution::Move;
use crate::vector::bits::bits;

/// The move that joins two tiles on `field`, if any does.
pub fn best_move(field: &Occupancy, [from, to]: [Spot; 2]) -> Option<Move> {
    let cols = bits(field.by_row.crossings([from.row, from.col], [to.row, to.col]));
    let rows = bits(field.by_col.crossings([from.col, from.row], [to.col, to.row]));
    let along_rows = cols.map(|col| [from, to].map(|end| Spot { col: col as u8, ..end }));
    let along_cols = rows.map(|row| [from, to].map(|end| Spot { row: row as u8, ..end }));
    let path_of = |[first, second]: [Spot; 2]| {
        let mut path = vec![from, first, second, to];
        path.dedup();
        path
    };
    // Two tiles of one line "cross" anywhere on it. The straight path is among those, and beats them.
    let path = along_rows
        .chain(along_cols)
        .map(path_of)
        .min_by_key(|path| (path.len(), length(path), path.clone()))?;
    let bend = |index: usize| {
        let spot = path[1..path.len() - 1].get(index)?;
        Some((i32::from(spot.row) - 1, i32::from(spot.col) - 1))
    };
    Some(Move::Join { from: from.point(), bends: [bend(0), bend(1)], to: to.point() })
}

fn length(path: &[Spot]) -> usize {
    path.array_windows()
        .map(|[a, b]| usize::from(a.row.abs_diff(b.row) + a.col.abs_diff(b.col)))
        .sum()
}
