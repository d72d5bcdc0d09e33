//! A search of onet that shares nothing with the solver. `tests/suite` includes this file too.

/// Onet by trying every move in order. Cells are 0 for empty, -1 for a wall, and else a name.
pub struct PlainOnet {
    pub cells: Vec<Vec<i32>>,
    pub is_inside: bool,
    pub hopeless: std::collections::HashSet<Vec<Vec<i32>>>,
}

pub type Path = Vec<(i32, i32)>;

impl PlainOnet {
    fn is_open(&self, (row, col): (i32, i32)) -> bool {
        let (rows, cols) = (self.cells.len() as i32, self.cells[0].len() as i32);
        if (0..rows).contains(&row) && (0..cols).contains(&col) {
            return self.cells[row as usize][col as usize] == 0;
        }
        !self.is_inside && (-1..=rows).contains(&row) && (-1..=cols).contains(&col)
    }

    /// Every way to go on from `path`, whose last segment was not along a row if `along_row`.
    fn paths_on(&self, path: &Path, along_row: bool, to: (i32, i32), found: &mut Vec<Path>) {
        for sign in [-1, 1] {
            let step = |(row, col): (i32, i32)| {
                if along_row { (row, col + sign) } else { (row + sign, col) }
            };
            let mut at = step(path[path.len() - 1]);
            while at != to && self.is_open(at) {
                if path.len() < 3 {
                    self.paths_on(&[&path[..], &[at]].concat(), !along_row, to, found);
                }
                at = step(at);
            }
            if at == to {
                found.push([&path[..], &[to]].concat());
            }
        }
    }

    pub fn best_path(&self, from: (i32, i32), to: (i32, i32)) -> Option<Path> {
        let mut found = Vec::new();
        for along_row in [false, true] {
            self.paths_on(&vec![from], along_row, to, &mut found);
        }
        let length = |path: &Path| {
            path.windows(2).map(|p| (p[0].0 - p[1].0).abs() + (p[0].1 - p[1].1).abs()).sum::<i32>()
        };
        found.into_iter().min_by_key(|path| (path.len(), length(path), path.clone()))
    }

    pub fn set(&mut self, path: &Path, name: i32) {
        for (row, col) in [path[0], path[path.len() - 1]] {
            self.cells[row as usize][col as usize] = name;
        }
    }

    /// The first clearing sequence, as names and paths.
    pub fn solve(&mut self) -> Option<Vec<(i32, Path)>> {
        let mut tiles = Vec::new();
        for (cells, row) in self.cells.iter().zip(0..) {
            tiles.extend(
                cells
                    .iter()
                    .zip(0..)
                    .filter(|(name, _)| **name > 0)
                    .map(|(&name, col)| (name, (row, col))),
            );
        }
        tiles.sort();
        if tiles.is_empty() {
            return Some(Vec::new());
        }
        if self.hopeless.contains(&self.cells) {
            return None;
        }
        for (index, &(name, from)) in tiles.iter().enumerate() {
            for &(_, to) in tiles[index + 1..].iter().take_while(|other| other.0 == name) {
                let Some(path) = self.best_path(from, to) else { continue };
                self.set(&path, 0);
                let rest = self.solve();
                self.set(&path, name);
                if let Some(rest) = rest {
                    return Some([vec![(name, path)], rest].concat());
                }
            }
        }
        self.hopeless.insert(self.cells.clone());
        None
    }
}
