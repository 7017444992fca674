//! Which rows attend to which, in a form that lets attention skip the rest.
//!
//! Sequences lie end to end in one matrix, without padding. Its rows are cut into tiles, and each
//! tile lists only the keys that some row of it can see.

use std::ops::Range;

/// Rows in a full tile: the lanes of the attention kernel's vectors.
pub(super) const LANES: usize = 16;

/// What is added to a hidden key's score.
pub(super) const HIDDEN: f32 = -1e9;
/// What is taken from a damped key's score.
const DAMPING: f32 = 2.0;

/// What a run of rows can see.
pub(crate) struct View {
    pub rows: Range<usize>,
    /// Rows of the same matrix.
    pub own: Vec<Range<usize>>,
    /// Rows of the cached keys and values.
    pub cached: Vec<Range<usize>>,
    /// Whether the cached keys' scores are lowered by [`DAMPING`].
    pub is_damped: bool,
}

impl View {
    /// Rows that see only each other.
    pub fn alone(rows: Range<usize>) -> Self {
        Self { own: vec![rows.clone()], rows, cached: Vec::new(), is_damped: false }
    }

    /// A bit for each row of a tile that is in the view.
    fn lanes(&self, tile: &Range<usize>) -> u16 {
        let rows = self.rows.start.max(tile.start)..self.rows.end.min(tile.end);
        rows.fold(0, |lanes, row| lanes | 1 << (row - tile.start))
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Key {
    pub row: usize,
    /// A bit for each row of the tile that sees the key.
    pub lanes: u16,
}

#[derive(Clone, Debug)]
pub(super) struct Tile {
    pub rows: Range<usize>,
    pub own: Vec<Key>,
    pub cached: Vec<Key>,
    /// A bit for each row whose view is damped.
    damped: u16,
}

impl Tile {
    /// For each key, own and then cached, what to add to each row's score for it.
    pub fn biases(&self) -> impl Iterator<Item = [f32; LANES]> {
        let own = self.own.iter().map(|key| (key.lanes, 0));
        own.chain(self.cached.iter().map(|key| (key.lanes, self.damped))).map(|(seeing, damped)| {
            std::array::from_fn(|lane| match (seeing >> lane & 1, damped >> lane & 1) {
                (0, _) => HIDDEN,
                (_, 0) => 0.0,
                _ => -DAMPING,
            })
        })
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Plan {
    pub(super) tiles: Vec<Tile>,
}

impl Plan {
    /// Adds views that cover the next rows in order, each of which sees at least one key.
    pub fn add(&mut self, views: &[View]) {
        let (Some(first), Some(last)) = (views.first(), views.last()) else { return };
        for start in (first.rows.start..last.rows.end).step_by(LANES) {
            let rows = start..last.rows.end.min(start + LANES);
            let from = views.partition_point(|view| view.rows.end <= rows.start);
            let to = views.partition_point(|view| view.rows.start < rows.end);
            let views = &views[from..to];
            self.tiles.push(Tile {
                own: keys(&rows, views, |view| &view.own),
                cached: keys(&rows, views, |view| &view.cached),
                damped: views
                    .iter()
                    .filter(|view| view.is_damped)
                    .fold(0, |all, view| all | view.lanes(&rows)),
                rows,
            });
        }
    }
}

fn keys(tile: &Range<usize>, views: &[View], seen: fn(&View) -> &Vec<Range<usize>>) -> Vec<Key> {
    let ranges = || views.iter().flat_map(seen).filter(|range| !range.is_empty());
    let low = ranges().map(|range| range.start).min().unwrap_or(0);
    let high = ranges().map(|range| range.end).max().unwrap_or(0);
    let mut masks = vec![0u16; high - low];
    for view in views {
        let lanes = view.lanes(tile);
        for row in seen(view).iter().cloned().flatten() {
            masks[row - low] |= lanes;
        }
    }
    let visible = (low..).zip(masks).filter(|&(_, lanes)| lanes != 0);
    visible.map(|(row, lanes)| Key { row, lanes }).collect()
}
