//! Multi-head attention over a [`Plan`].

mod kernel;

use std::sync::Arc;

use burn::tensor::{Tensor, activation};

use super::plan::{HIDDEN, LANES, Plan};
use super::{BUCKET, fused, matrix, take};

/// Attends each row of `qkv`, `[rows, 3 × width]`, to what `plan` lets it see. The last
/// `2 × width` columns of `cached` are further keys and values. Returns `[rows, width]`.
pub(crate) fn attention(
    qkv: Tensor<2>,
    cached: Option<&Tensor<2>>,
    plan: &Arc<Plan>,
    heads: usize,
) -> Tensor<2> {
    let width = qkv.dims()[1] / 3;
    let cached = cached.cloned().unwrap_or_else(|| Tensor::zeros([1, 2 * width], &qkv.device()));
    let kernel = kernel::Attention { plan: plan.clone(), heads };
    fused::run(&kernel, [&qkv, &cached]).unwrap_or_else(|| portable(qkv, cached, plan, heads))
}

pub(super) fn portable(qkv: Tensor<2>, cached: Tensor<2>, plan: &Plan, heads: usize) -> Tensor<2> {
    let [count, width] = [qkv.dims()[0], qkv.dims()[1] / 3];
    let (tiles, size) = (plan.tiles.len(), width / heads);
    let longest = plan.tiles.iter().map(|tile| tile.own.len() + tile.cached.len()).max();
    let keys = longest.unwrap_or(1).next_multiple_of(BUCKET);

    let mut query_rows = vec![0; tiles * LANES];
    let mut key_rows = vec![0; tiles * keys];
    let mut result_rows = Vec::with_capacity(count);
    let mut mask = vec![HIDDEN; tiles * LANES * keys];
    for (t, tile) in plan.tiles.iter().enumerate() {
        for (lane, row) in tile.rows.clone().enumerate() {
            query_rows[t * LANES + lane] = row;
            result_rows.push(t * LANES + lane);
        }
        let cached = tile.cached.iter().map(|key| count + key.row);
        let rows = tile.own.iter().map(|key| key.row).chain(cached);
        for (k, (row, biases)) in rows.zip(tile.biases()).enumerate() {
            key_rows[t * keys + k] = row;
            for (lane, bias) in biases.into_iter().enumerate() {
                mask[(t * LANES + lane) * keys + k] = bias;
            }
        }
    }

    let by_head = |x: Tensor<2>, rows| x.reshape([tiles, rows, heads, size]).swap_dims(1, 2);
    let column = |from_end: usize| {
        let part = |x: &Tensor<2>| x.clone().narrow(1, x.dims()[1] - from_end * width, width);
        let table = Tensor::cat(vec![part(&qkv), part(&cached)], 0);
        by_head(take(table, key_rows.iter().copied()), keys)
    };
    let (k, v) = (column(2), column(1)); // [tiles, heads, keys, size]
    let mask = matrix(mask, keys, &qkv.device()).reshape([tiles, 1, LANES, keys]);
    let q = by_head(take(qkv.narrow(1, 0, width), query_rows), LANES);
    let scores = q.matmul(k.swap_dims(2, 3)) / (size as f32).sqrt() + mask;
    let mixed = activation::softmax(scores, 3).matmul(v); // [tiles, heads, LANES, size]
    take(mixed.swap_dims(1, 2).reshape([tiles * LANES, width]), result_rows)
}
