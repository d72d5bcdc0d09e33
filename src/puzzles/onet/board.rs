//! The cells and limits of an onet board.

use hashbrown::HashMap;

use super::solve::paths::MAX_SIDE;
use crate::base::{Flaw, counted};
use crate::puzzles::common::{
    Alphabet, Base, CellCodes, Descriptor, FIRST_NAME, Grid, GridView, Move, NAMED, Step,
};

pub const ONET: Descriptor = Descriptor {
    name: "onet",
    max_side: MAX_SIDE,
    cells: Alphabet {
        ranges: &[],
        words: &[],
        are_words: true,
        kind_with_holes: None,
        risky_runs: &[],
    },
    has_hands: false,
    usual_size: (8, 18),
    quick_search: 1 << 12,
    recipe_flags: &["--copies", "--walls", "--win-rate"],
    cell_codes: |grid| Coded::of(grid).cells,
};

/// A board whose names are numbered in the answer's order: shorter first, and then by bytes.
pub struct Coded<'a> {
    pub cells: CellCodes,
    pub names: Vec<&'a str>,
}

impl<'a> Coded<'a> {
    pub fn of(grid: GridView<'a>) -> Self {
        let tiles = (0..grid.cells.len()).filter(|&cell| grid.cells[cell] == NAMED);
        let mut tiles = Vec::from_iter(tiles.map(|cell| (grid.word(cell), cell)));
        tiles.sort_unstable_by(|(a, _), (b, _)| {
            a.len().cmp(&b.len()).then(a.bytes().cmp(b.bytes()))
        });
        let mut coded = Self { cells: CellCodes::of_cells(grid), names: Vec::new() };
        for (copies, code) in tiles.chunk_by(|a, b| a.0 == b.0).zip(FIRST_NAME..) {
            coded.names.push(copies[0].0);
            for &(_, cell) in copies {
                coded.cells.codes[cell] = code;
            }
        }
        coded
    }
}

pub fn check(grid: &Grid) -> Result<(), Flaw> {
    ONET.check_size(grid.size())?;
    let mut counts = HashMap::<&str, usize>::new();
    for cell in (0..grid.len()).filter(|&cell| grid.cells()[cell] == NAMED) {
        *counts.entry(grid.view().word(cell)).or_default() += 1;
    }
    let odd = counts.into_iter().filter(|(_, count)| count % 2 == 1);
    match odd.min_by_key(|&(name, _)| (name.len(), name)) {
        Some((name, count)) => Err(format!(
            "tile {name} appears {}, which is odd; each name must appear an even number of times",
            counted(count, "time", "times")
        )),
        None => Ok(()),
    }
}

pub fn read_move(numbers: &[i64], base: Base) -> Step {
    if !matches!(numbers.len(), 4 | 6 | 8) {
        let count = counted(numbers.len(), "number", "numbers");
        return Err(format!("it has {count}; a move has two to four places, of two numbers each"));
    }
    let line = |number: i64| {
        i32::try_from(number.saturating_sub(base.0.into()))
            .map_err(|_| format!("{number} is out of range"))
    };
    let place = |pair: &[i64]| Ok((line(pair[0])?, line(pair[1])?));
    let places = numbers.chunks(2).map(place).collect::<Result<Vec<_>, Flaw>>()?;
    let tile = |(row, col): (i32, i32)| match (row.try_into(), col.try_into()) {
        (Ok(row), Ok(col)) => Ok((row, col)),
        _ => Err(format!("there is no tile at {}", base.place((row, col)))),
    };
    let bends = &places[1..places.len() - 1];
    Ok(Move::Join {
        from: tile(places[0])?,
        bends: [bends.first().copied(), bends.get(1).copied()],
        to: tile(places[places.len() - 1])?,
    })
}
