//! Which rows attend to which, in a form that lets attention skip the rest.
//!
//! Sequences lie end to end in one matrix, without padding. Its rows are cut into tiles, and each
//! tile lists only the keys that some row of it can see.

use std::ops::Range;

/// Rows in a full tile: the lanes of the attention kernel's vectors.
pub(super) const LANES: usize = 16;

/// What a run of rows can see.
pub(crate) struct View {
    pub rows: Range<usize>,
    /// Rows of the same matrix.
    pub own: Vec<Range<usize>>,
    /// Rows of the cached keys and values.
    pub cached: Vec<Range<usize>>,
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
        let rows = view.rows.start.max(tile.start)..view.rows.end.min(tile.end);
        let lanes = rows.fold(0, |lanes, row| lanes | 1 << (row - tile.start));
        for row in seen(view).iter().cloned().flatten() {
            masks[row - low] |= lanes;
        }
    }
    let visible = (low..).zip(masks).filter(|&(_, lanes)| lanes != 0);
    visible.map(|(row, lanes)| Key { row, lanes }).collect()
}
