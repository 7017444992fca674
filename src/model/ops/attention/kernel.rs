//! Attention on the CPU. A tile's rows are the lanes of each vector, so keys are read where they
//! lie, and the softmax needs no sums across lanes.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use rten_simd::SimdUnaryOp;

use crate::model::ops::fused::{Kernel, Rows, vectorized};
use crate::model::ops::plan::{LANES, Plan, Tile};

/// A number for each row of a tile.
type Lanes = [f32; LANES];

/// How many sums are kept in registers at once. A head's size is a multiple of it.
const BLOCK: usize = 4;

#[derive(Clone, Debug)]
pub(super) struct Attention {
    pub plan: Arc<Plan>,
    pub heads: usize,
}

/// Some heads of a tile.
struct Task<'a> {
    tile: &'a Tile,
    columns: Range<usize>,
    /// Those columns of each of the tile's rows of the result.
    out: Vec<&'a mut [f32]>,
}

/// One tile's keys, and room for one head's work on them.
struct Workspace<'a> {
    tile: &'a Tile,
    qkv: Rows<'a>,
    /// For each key, its row from the keys' columns on: keys, then values.
    keys: Vec<&'a [f32]>,
    /// For each key, what to add to its scores.
    masks: Vec<Lanes>,
    /// For each key, its share of each row's attention.
    weights: Vec<Lanes>,
    /// For each dimension of a head, the tile's column.
    columns: Vec<Lanes>,
}

impl<'a> Workspace<'a> {
    fn new(tile: &'a Tile, qkv: Rows<'a>, cached: Rows<'a>, size: usize) -> Self {
        let width = qkv.width / 3;
        let own = tile.own.iter().map(|key| &qkv.row(key.row)[width..]);
        let others = tile.cached.iter().map(|key| &cached.row(key.row)[cached.width - 2 * width..]);
        let keys: Vec<&[f32]> = own.chain(others).collect();
        Self {
            tile,
            qkv,
            masks: tile.biases().collect(),
            weights: vec![[0.0; LANES]; keys.len()],
            columns: vec![[0.0; LANES]; size],
            keys,
        }
    }

    fn scale(&self) -> f32 {
        (self.columns.len() as f32).sqrt().recip()
    }

    /// Fills `columns` with the tile's rows of `x`, from column `at` on.
    #[inline(always)]
    fn load(&mut self, x: Rows<'_>, at: usize, scale: f32) {
        self.columns.fill([0.0; LANES]);
        for (lane, row) in self.tile.rows.clone().enumerate() {
            for (column, x) in self.columns.iter_mut().zip(&x.row(row)[at..]) {
                column[lane] = x * scale;
            }
        }
    }

    /// Writes `columns` to the rows of `out`, from column `at` on.
    #[inline(always)]
    fn store<'b>(&self, out: impl Iterator<Item = &'b mut [f32]>, at: usize) {
        for (lane, row) in out.take(LANES).enumerate() {
            for (out, column) in row[at..].iter_mut().zip(&self.columns) {
                *out = column[lane];
            }
        }
    }

    /// Fills `weights` for the head at column `at`.
    #[inline(always)]
    fn attend(&mut self, at: usize) {
        self.load(self.qkv, at, self.scale());
        dot(&self.keys, at, &self.columns, &mut self.weights);
        let mut highest = [f32::MIN; LANES];
        for (scores, mask) in self.weights.iter_mut().zip(&self.masks) {
            *scores = lanes(|l| scores[l] + mask[l]);
            highest = lanes(|l| if scores[l] > highest[l] { scores[l] } else { highest[l] });
        }
        // The floor keeps weights clear of subnormal numbers, which are slow.
        for scores in &mut self.weights {
            *scores = lanes(|l| scores[l] - highest[l]);
            *scores = lanes(|l| if scores[l] > -30.0 { scores[l] } else { -30.0 });
        }
        rten_vecmath::Exp {}.map_mut(self.weights.as_flattened_mut());
        let mut total = [0.0; LANES];
        for weights in &self.weights {
            total = lanes(|l| total[l] + weights[l]);
        }
        let inverse = lanes(|l| total[l].recip());
        for weights in &mut self.weights {
            *weights = lanes(|l| weights[l] * inverse[l]);
        }
    }
}

#[inline(always)]
fn lanes(f: impl Fn(usize) -> f32) -> Lanes {
    let mut out = [0.0; LANES];
    for (lane, out) in out.iter_mut().enumerate() {
        *out = f(lane);
    }
    out
}

#[inline(always)]
fn accumulate(sum: &mut Lanes, factor: f32, x: &Lanes) {
    for lane in 0..LANES {
        sum[lane] = factor.mul_add(x[lane], sum[lane]);
    }
}

/// `out[key] = Σ_d keys[key][at + d] × columns[d]`
#[inline(always)]
fn dot(keys: &[&[f32]], at: usize, columns: &[Lanes], out: &mut [Lanes]) {
    let size = columns.len();
    for (keys, out) in keys.chunks(BLOCK).zip(out.chunks_mut(BLOCK)) {
        let key = |i: usize| &keys[i.min(keys.len() - 1)][at..][..size];
        let block: [&[f32]; BLOCK] = [key(0), key(1), key(2), key(3)];
        let mut sums = [[0.0; LANES]; BLOCK];
        for (d, column) in columns.iter().enumerate() {
            for i in 0..BLOCK {
                accumulate(&mut sums[i], block[i][d], column);
            }
        }
        out.iter_mut().zip(sums).for_each(|(out, sum)| *out = sum);
    }
}

/// `out[d] = Σ_key keys[key][at + d] × weights[key]`
#[inline(always)]
fn mix(keys: &[&[f32]], at: usize, weights: &[Lanes], out: &mut [Lanes]) {
    for (block, out) in out.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
        let mut sums = [[0.0; LANES]; BLOCK];
        let at = at + block * BLOCK;
        for (key, weight) in keys.iter().zip(weights) {
            let factors = &key[at..at + BLOCK];
            for i in 0..BLOCK {
                accumulate(&mut sums[i], factors[i], weight);
            }
        }
        *out = sums;
    }
}

/// `out[d] += Σ_lane weights[lane] × rows[lane][d]`, for a head whose size is a multiple of
/// [`LANES`].
#[cfg(feature = "train")]
#[inline(always)]
fn spread(weights: &Lanes, rows: &[[Lanes; LANES]], out: &mut [f32]) {
    for (out, rows) in out.as_chunks_mut::<LANES>().0.iter_mut().zip(rows) {
        let [mut even, mut odd] = [*out, [0.0; LANES]];
        for lane in 0..LANES / 2 {
            accumulate(&mut even, weights[2 * lane], &rows[2 * lane]);
            accumulate(&mut odd, weights[2 * lane + 1], &rows[2 * lane + 1]);
        }
        *out = lanes(|l| even[l] + odd[l]);
    }
}

/// A head's part of a tile's rows of `x`, cut for [`spread`].
#[cfg(feature = "train")]
#[inline(always)]
fn blocks(x: Rows<'_>, tile: &Tile, at: usize, out: &mut [[Lanes; LANES]]) {
    for (lane, row) in tile.rows.clone().enumerate() {
        for (out, part) in out.iter_mut().zip(x.row(row)[at..].as_chunks().0) {
            out[lane] = *part;
        }
    }
}

impl Kernel<2> for Attention {
    fn forward(&self, [qkv, cached]: [Rows<'_>; 2]) -> Vec<f32> {
        let width = qkv.width / 3;
        let size = width / self.heads;
        let mut y = vec![0.0; qkv.count() * width];
        // A turn has few tiles, so their heads are shared out too.
        let is_few = self.plan.tiles.len() < 8 * (rayon::current_num_threads() - 1);
        let share = if is_few { self.heads.div_ceil(2) * size } else { width };
        let (mut rows, mut tasks) = (y.chunks_mut(width), Vec::new());
        for tile in &self.plan.tiles {
            let mut parts: Vec<_> =
                rows.by_ref().take(tile.rows.len()).map(|row| row.chunks_mut(share)).collect();
            for first in (0..width).step_by(share) {
                let out = parts.iter_mut().filter_map(Iterator::next).collect();
                tasks.push(Task { tile, columns: first..width.min(first + share), out });
            }
        }
        tasks.into_par_iter().with_max_len(1).for_each(|Task { tile, columns, mut out }| {
            let mut work = Workspace::new(tile, qkv, cached, size);
            vectorized(
                #[inline(always)]
                || {
                    for at in columns.clone().step_by(size) {
                        work.attend(at);
                        mix(&work.keys, width + at, &work.weights, &mut work.columns);
                        work.store(out.iter_mut().map(|row| &mut **row), at - columns.start);
                    }
                },
            );
        });
        y
    }

    #[cfg(feature = "train")]
    fn backward(&self, [qkv, cached]: [Rows<'_>; 2], dy: Rows<'_>) -> [Vec<f32>; 2] {
        let width = qkv.width / 3;
        let size = width / self.heads;
        let mut results = [qkv, cached].map(|x| vec![0.0; x.values.len()]);
        for tile in &self.plan.tiles {
            let mut work = Workspace::new(tile, qkv, cached, size);
            let mut d_scores = work.weights.clone();
            // Lanes past the tile's end stay zero, and so add nothing to any key.
            let [mut queries, mut d_rows] =
                [(); 2].map(|()| vec![[[0.0; LANES]; LANES]; size / LANES]);
            let own = tile.own.iter().map(|key| (0, (key.row + 1) * qkv.width));
            let row_ends =
                own.chain(tile.cached.iter().map(|key| (1, (key.row + 1) * cached.width)));
            let row_ends: Vec<(usize, usize)> = row_ends.collect();
            vectorized(
                #[inline(always)]
                || {
                    for at in (0..width).step_by(size) {
                        work.attend(at);
                        work.load(dy, at, 1.0);
                        dot(&work.keys, width + at, &work.columns, &mut d_scores);
                        let mut expected = [0.0; LANES];
                        for (d, p) in d_scores.iter().zip(&work.weights) {
                            expected = lanes(|l| expected[l] + d[l] * p[l]);
                        }
                        let scale = work.scale();
                        for (d, p) in d_scores.iter_mut().zip(&work.weights) {
                            *d = lanes(|l| p[l] * (d[l] - expected[l]) * scale);
                        }
                        mix(&work.keys, at, &d_scores, &mut work.columns);
                        let rows = tile.rows.start * qkv.width..tile.rows.end * qkv.width;
                        work.store(results[0][rows].chunks_mut(qkv.width), at);

                        blocks(qkv, tile, at, &mut queries);
                        blocks(dy, tile, at, &mut d_rows);
                        for (key, &(table, end)) in row_ends.iter().enumerate() {
                            let row = &mut results[table][end - 2 * width..end];
                            spread(&d_scores[key], &queries, &mut row[at..]);
                            spread(&work.weights[key], &d_rows, &mut row[width + at..]);
                        }
                    }
                },
            );
        }
        results
    }
}
