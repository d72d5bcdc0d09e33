//! Keeps the free pairs of tiles that do not fall up to date, as one pair after another is removed.
//!
//! A path between two tiles runs along the row of each to some column, and along that column between
//! them; or likewise with rows and columns swapped. So each pair keeps three sets of columns:
//!
//! ```text
//! # . a . . #     a sees       0 1 1 1 1 0
//! . # # . . .     free between 1 0 0 1 1 1
//! . . . b # .     b sees       1 1 1 1 0 0     The pair is free if some column is in all three.
//! ```
//!
//! A removal only adds to the sets, by the same few steps for every pair. So sixteen pairs lie side by
//! side in a vector, and none takes a branch.

use fearless_simd::{prelude::*, u32x16};

use super::deal::{Deal, Name, Pair};
use super::paths::{Lines, Occupancy, Spot, between, reach};
use crate::base::bits;

/// A lane has a bit for each place on a line, and for one more beyond each end.
pub const LONGEST_SIDE: usize = u32::BITS as usize - 2;
const LANES: usize = 16;
type Lanes = [u32; LANES];

/// What is known of the paths of sixteen pairs that start along rows, or else along columns.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Paths {
    /// For each of the two tiles: its line, and the places that it sees on that. A tile that has gone sees none.
    line: [Lanes; 2],
    sees: [Lanes; 2],
    /// The lines between the two, and the places at which those are all free.
    between: Lanes,
    free: Lanes,
}

#[derive(Clone)]
pub struct FreePairs {
    field: Occupancy,
    /// Every pair, in the order in which moves compare.
    pairs: Vec<Pair>,
    paths: Vec<[Paths; 2]>,
    /// A bit for each pair that is free.
    are_free: Vec<u16>,
}

/// For rows and then columns: the lines, those that cross them, and a cell's line and place.
fn axes(field: &Occupancy, Spot { row, col }: Spot) -> [(&Lines, &Lines, u8, u8); 2] {
    [(&field.by_row, &field.by_col, row, col), (&field.by_col, &field.by_row, col, row)]
}

impl FreePairs {
    pub fn new(deal: &Deal) -> Self {
        let (field, pairs) =
            (deal.field.clone(), Vec::from_iter(deal.names.iter().flat_map(Name::pairs)));
        let mut paths = vec![[Paths::default(); 2]; pairs.len().div_ceil(LANES)];
        let mut are_free = vec![0; paths.len()];
        for (index, &pair) in pairs.iter().enumerate() {
            let ([a, b], lane) = (deal.ends(pair), index % LANES);
            are_free[index / LANES] |= u16::from(field.joins(a, b)) << lane;
            for (axis, paths) in paths[index / LANES].iter_mut().enumerate() {
                let ends = [a, b].map(|end| axes(&field, end)[axis]);
                for (end, (along, _, line, place)) in ends.into_iter().enumerate() {
                    paths.line[end][lane] = line.into();
                    paths.sees[end][lane] = reach(along.0[usize::from(line)], place) as u32;
                }
                let [(_, across, first, _), (_, _, second, _)] = ends;
                paths.between[lane] = between(first, second) as u32;
                paths.free[lane] = across
                    .free(u32::MAX.into(), between(first, second))
                    .map(|place| 1 << place)
                    .sum();
            }
        }
        Self { field, pairs, paths, are_free }
    }

    /// The free pairs in order. `choose` is given their number, and picks one.
    #[inline(always)]
    pub fn pick(&self, choose: impl FnOnce(usize) -> Option<usize>) -> Option<Pair> {
        let count_of = |group: &u16| group.count_ones() as usize;
        let mut left = choose(self.are_free.iter().map(count_of).sum())?;
        let mut is_here =
            |group: &u16| left.checked_sub(count_of(group)).map(|rest| left = rest).is_none();
        let group = self.are_free.iter().position(&mut is_here)?;
        Some(self.pairs[group * LANES + bits(self.are_free[group].into()).nth(left)?])
    }

    #[inline(always)]
    pub fn remove<S: Simd>(&mut self, simd: S, deal: &Deal, pair: Pair) {
        let name = deal.name(pair[0]);
        let first = self.pairs.partition_point(|other| other[0] < name.tiles.start);
        for (other, index) in name.pairs().zip(first..) {
            let stays = u32::from(!pair.contains(&other[0]) & !pair.contains(&other[1]));
            self.paths[index / LANES]
                .iter_mut()
                .for_each(|paths| paths.sees[0][index % LANES] *= stays);
        }
        let cells = deal.ends(pair);
        self.field.clear(cells);
        let openings = [0, 1].map(|axis| {
            cells.map(|cell| {
                let (along, across, line, place) = axes(&self.field, cell)[axis];
                [
                    line.into(),
                    reach(along.0[usize::from(line)], place) as u32,
                    across.0[usize::from(place)] as u32,
                    1 << place,
                ]
            })
        });
        for (paths, are_free) in self.paths.iter_mut().zip(&mut self.are_free) {
            let mut open = u32x16::splat(simd, 0);
            for (paths, openings) in paths.iter_mut().zip(&openings) {
                let load = |lanes: &Lanes| u32x16::load_array_ref(simd, lanes);
                let (mut sees, mut free) =
                    ([load(&paths.sees[0]), load(&paths.sees[1])], load(&paths.free));
                for &[line, run, crossing, place] in openings {
                    for (sees, own_line) in sees.iter_mut().zip(&paths.line) {
                        // A tile at an end of the cell's free run now sees all of that.
                        let touches = load(own_line).simd_eq(line)
                            & (*sees & (run << 1 | run >> 1)).simd_ne(0);
                        *sees = touches.select(*sees | run, *sees);
                    }
                    free = (load(&paths.between) & crossing).simd_eq(0).select(free | place, free);
                }
                (paths.sees, paths.free) =
                    ([sees[0].to_array(), sees[1].to_array()], free.to_array());
                open |= sees[0] & sees[1] & free;
            }
            *are_free = open.simd_ne(0).to_bitmask() as u16;
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;
    use proptest::prelude::*;

    use super::*;
    use crate::puzzles::common::{CellCodes, EMPTY, FIRST_NAME, Random, WALL};
    use crate::puzzles::onet::solve::game::Game;
    use crate::testing::{levels, seeded};

    /// A shuffle in which about `gaps` cells in ten are walls or empty.
    fn shuffle(size: (usize, usize), copies: usize, gaps: usize, seed: u64) -> CellCodes {
        let cells = size.0 * size.1;
        let tiles = (cells - cells * gaps / 10) / 2 * 2;
        let mut codes = Vec::from_iter((0..tiles).map(|tile| FIRST_NAME + (tile / copies) as u16));
        codes.extend([EMPTY, EMPTY, WALL].map(u16::from).into_iter().cycle().take(cells - tiles));
        Random::new(seed, 0, 0).shuffle(&mut codes);
        CellCodes { codes, cols: size.1 }
    }

    proptest! {
        #![proptest_config(seeded(150))]

        #[test]
        fn the_pairs_are_those_that_a_game_finds_anew(
            size in prop_oneof![(1..9usize, 2..9usize), Just((3, LONGEST_SIDE)), Just((LONGEST_SIDE, 3))],
            copies in prop::sample::select(&[2, 4, 6, 12][..]), gaps in 0..5usize, is_inside: bool, seed: u64,
        ) {
            let deal = Deal::new(&shuffle(size, copies, gaps, seed), is_inside);
            for level in levels() {
                let (mut game, mut tracked) = (Game::new(&deal, None), FreePairs::new(&deal));
                let (mut random, mut expected) = (Random::new(seed, 1, 0), Vec::new());
                loop {
                    game.free_pairs(&mut expected);
                    let nth = |index: usize| tracked.pick(|count| (index < count).then_some(index));
                    prop_assert_eq!(&Vec::from_iter((0..).map_while(nth)), &expected);
                    if expected.is_empty() {
                        break;
                    }
                    let pair = expected[random.index(expected.len())];
                    game.remove(pair);
                    dispatch!(level, simd => tracked.remove(simd, &deal, pair));
                }
            }
        }
    }
}
